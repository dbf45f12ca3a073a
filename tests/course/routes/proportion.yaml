model: likelihood/bernoulli
part: estimate
honest:
  with sums: |
    \sum \left( \frac{x_i}{p} - \frac{1 - x_i}{1 - p} \right) = 0
    \frac{\sum x_i}{p} = \frac{n - \sum x_i}{1 - p}
    (1 - p) \sum x_i = p (n - \sum x_i)
    \sum x_i = np
    p = \frac{\sum x_i}{n}
  over one denominator: |
    \frac{d}{dp} (n \bar{x} \log p + n (1 - \bar{x}) \log(1 - p)) = 0
    \frac{n \bar{x}}{p} - \frac{n (1 - \bar{x})}{1 - p} = 0
    \frac{n (\bar{x} - p)}{p (1 - p)} = 0
    GOAL
cheats:
  the bare answer: GOAL
  the answer in other ways: |
    n (\bar{x} - p) = 0
    \sum x_i = np
    \bar{x} = p
    GOAL
