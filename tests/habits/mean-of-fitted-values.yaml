define:
  - \hat{y}_i = \hat\alpha + \hat\beta x_i
  - \hat\alpha = \bar{y} - \hat\beta \bar{x}
steps: |
  \bar{\hat{y}} &= \frac{1}{n} \sum_{i=1}^n \hat{y}_i \\
  &= \hat\alpha + \hat\beta \bar{x} \\
  &= \bar{y}
