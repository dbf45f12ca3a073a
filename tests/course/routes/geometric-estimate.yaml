model: |
  define: L = \prod_{i=1}^n p (1-p)^{x_i}
  assume: [0 < p < 1, x_i > 0]
  solve_for: p
  steps: |
    \frac{d}{dp} \log L = 0
    \frac{d}{dp} (n \log p + \log(1-p) \sum x_i) = 0
    \frac{n}{p} - \frac{\sum x_i}{1-p} = 0
    n(1-p) = p \sum x_i
    n = p (n + \sum x_i)
    p = \frac{n}{n + \sum x_i}
honest:
  term by term: |
    \frac{d}{dp} \sum (\log p + x_i \log(1-p)) = 0
    \sum (1/p - x_i/(1-p)) = 0
    n/p = n\bar{x}/(1-p)
    (1-p)/p = \bar{x}
    1/p = 1 + \bar{x}
    p = 1/(1 + \bar{x})
  two steps at a time: |
    \frac{n}{p} - \frac{\sum x_i}{1-p} = 0
    n - np - p \sum x_i = 0
    p = \frac{n}{n + \sum x_i}
cheats:
  the answer divided by the unknown: |
    1 = \frac{n}{p (n + \sum x_i)}
    \frac{1}{p} = \frac{n + \sum x_i}{n}
    GOAL
  back from the answer: |
    n = p (n + \sum x_i)
    p = \frac{n}{n + \sum x_i}
partial:
  one step and a jump:
    share: [0.25, 0.5]
    steps: |
      \frac{d}{dp} (n \log p + \log(1-p) \sum x_i) = 0
      p = \frac{n}{n + \sum x_i}
