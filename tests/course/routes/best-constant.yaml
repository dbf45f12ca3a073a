model: |
  define: Q = \sum (y_i - c)^2
  solve_for: c
  steps: |
    dQ/dc = 0
    -2 \sum (y_i - c) = 0
    \sum y_i - nc = 0
    c = \bar{y}
honest:
  long: |
    \sum 2(y_i - c)(-1) = 0
    \sum (y_i - c) = 0
    \sum y_i = \sum c
    \sum y_i = nc
    c = \frac{1}{n} \sum y_i
  multiplied out first: |
    \frac{d}{dc} (\sum y_i^2 - 2c \sum y_i + n c^2) = 0
    -2 \sum y_i + 2nc = 0
    c = \bar{y}
cheats:
  the answer rescaled: |
    nc = n \bar{y}
    c = \bar{y}
  the mean spelled out: |
    c = \frac{\sum y_i}{n}
    c = \bar{y}
  the definition and the answer: |
    \frac{d}{dc} \sum (y_i - c)^2 = 0
    c = \bar{y}
partial:
  one step and a jump:
    share: [0.4, 0.7]
    steps: |
      -2 \sum (y_i - c) = 0
      c = \bar{y}
  a lost n:
    share: [0.85, 0.85]
    steps: |
      -2 \sum (y_i - c) = 0
      \sum y_i - c = 0
      c = n\bar{y}
