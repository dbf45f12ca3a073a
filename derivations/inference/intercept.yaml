title: The variance of the intercept
text: The mean response and the slope are uncorrelated, so their variances simply add.
declare:
  uncorrelated: [y_i]
define:
  - S_{xx} = \sum (x_i - \bar{x})^2
  - \hat\beta_1 = \frac{1}{S_{xx}} \sum (x_i - \bar{x}) y_i
  - \hat\beta_0 = \bar{y} - \hat\beta_1 \bar{x}
assume: Var(y_i) = \sigma^2
parts:
  - name: covariance
    steps:
      - Cov(\bar{y}, \hat\beta_1)
      - = \frac{1}{n S_{xx}} \sum_i \sum_j (x_j - \bar{x}) Cov(y_i, y_j)
      - math: = \frac{\sigma^2}{n S_{xx}} \sum (x_i - \bar{x})
        why: only the diagonal is left
      - = 0
  - name: variance
    steps:
      - Var(\hat\beta_0)
      - = Var(\bar{y}) + \bar{x}^2 Var(\hat\beta_1) - 2 \bar{x} \, Cov(\bar{y}, \hat\beta_1)
      - = \frac{\sigma^2}{n} + \bar{x}^2 \frac{\sigma^2}{S_{xx}}
      - = \sigma^2 \left( \frac{1}{n} + \frac{\bar{x}^2}{S_{xx}} \right)
