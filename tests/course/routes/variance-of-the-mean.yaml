model: inference/variance-of-the-mean
honest:
  terse: |
    = \frac{1}{n^2} Var(\sum X_i)
    = \frac{1}{n^2} \sum Var(X_i)
    = \sigma^2 / n
  the constant inside: |
    = Var(\sum \frac{X_i}{n})
    = \sum Var(X_i / n)
    = \sum \frac{\sigma^2}{n^2}
    = GOAL
  by covariances: |
    = Cov(\frac1n \sum_i X_i, \frac1n \sum_j X_j)
    = \frac{1}{n^2} \sum_i \sum_j Cov(X_i, X_j)
    = \frac{1}{n^2} \sum_i Var(X_i)
    = GOAL
  as equations: |
    Var(\bar X) = Var(\frac1n \sum X_i)
    Var(\bar X) = \frac{1}{n^2} \sum Var(X_i)
    Var(\bar X) = \frac{n \sigma^2}{n^2} = GOAL
cheats:
  the bare answer: GOAL
  rescaled: |
    = \frac{n}{n} Var(\bar X)
    = \frac{n Var(\bar X)}{n}
    = \frac{n \sigma^2}{n^2}
    = \frac1n \sigma \cdot \sigma
    = GOAL
  a blend: |
    = Var(\bar X) / 2 + \frac{\sigma^2}{2n}
    = GOAL
partial:
  the constant not squared:
    share: [0.6, 0.85]
    steps: |
      = Var(\frac1n \sum X_i)
      = \frac1n Var(\sum X_i)
      = \frac1n \sum Var(X_i)
      = \frac1n n \sigma^2
      = \sigma^2
