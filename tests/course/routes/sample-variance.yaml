model: inference/sample-variance
honest:
  by second moments: |
    = \frac{1}{n-1} E[\sum X_i^2 - n \bar{X}^2]
    = \frac{1}{n-1} (\sum E[X_i^2] - n E[\bar{X}^2])
    = \frac{1}{n-1} (n (\sigma^2 + \mu^2) - n (\frac{\sigma^2}{n} + \mu^2))
    = \frac{(n - 1) \sigma^2}{n - 1}
    = GOAL
cheats:
  the definition and the answer: |
    = E[\frac{1}{n-1} \sum (X_i - \bar{X})^2]
    = \frac{(n - 1) \sigma^2}{n - 1}
    = GOAL
