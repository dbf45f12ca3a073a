title: The sample covariance matrix is unbiased
declare:
  vector: {X_i: p, \mu: p}
  matrix: {V: [p, p]}
  independent: X_i
assume:
  - E[X_i] = \mu
  - \operatorname{Var}(X_i) = V
define: S = \frac{1}{n - 1} \sum_{i=1}^{n} (X_i - \bar{X})(X_i - \bar{X})^\top
steps:
  - E[S]
  - \frac{1}{n - 1} E\left[\sum (X_i - \mu)(X_i - \mu)^\top - n (\bar{X} - \mu)(\bar{X} - \mu)^\top\right]
  - \frac{1}{n - 1} \left(\sum \operatorname{Var}(X_i) - n \operatorname{Var}(\bar{X})\right)
  - \frac{1}{n - 1} (n V - V)
  - V
