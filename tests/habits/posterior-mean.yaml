assume: [\lambda_0 > 0, \tau > 0]
define:
  - \lambda_n = \lambda_0 + \tau n
  - \mu_n = \frac{\lambda_0 \mu_0 + \tau n \bar{y}}{\lambda_n}
steps: |
  \tau \sum_{i=1}^n (y_i - \mu)^2 + \lambda_0 (\mu - \mu_0)^2
  &= (\tau n + \lambda_0) \mu^2 - 2 (\tau n \bar{y} + \lambda_0 \mu_0) \mu + \left( \tau \textstyle\sum_{i=1}^n y_i^2 + \lambda_0 \mu_0^2 \right) \\
  &= \lambda_n (\mu - \mu_n)^2 - \lambda_n \mu_n^2 + \tau \sum\nolimits_{i=1}^n y_i^2 + \lambda_0 \mu_0^2
