declare:
  random: \hat{\theta}
define:
  - \operatorname{Bias}(\hat\theta) = \operatorname{E}[\hat\theta] - \theta
  - \operatorname{MSE}(\hat\theta) = \operatorname{E}\bigl[(\hat\theta - \theta)^2\bigr]
steps: |
  \operatorname{MSE}(\hat\theta) &= \operatorname{E}\bigl[\hat\theta^2\bigr] - 2\theta\operatorname{E}[\hat\theta] + \theta^2 \\
  &= \operatorname{Var}(\hat\theta) + \operatorname{Bias}^2(\hat\theta) \qquad \blacksquare
