define:
  - s_x^2 = \frac{1}{n-1} \sum_{i=1}^n (x_i - \bar{x})^2
  - s_y^2 = \frac{1}{n-1} \sum_{i=1}^n (y_i - \bar{y})^2
  - s_{xy} = \frac{1}{n-1} \sum_{i=1}^n (x_i - \bar{x})(y_i - \bar{y})
  - r_{xy} = \frac{s_{xy}}{s_x s_y}
steps: |
  \hat{\beta}_1^{\text{OLS}} &= \frac{s_{xy}}{s_x^2} \\
  &= \frac{s_y}{s_x} \cdot \frac{s_{xy}}{s_x \, s_y} \\
  &= \frac{s_y}{s_x} \, r_{xy} \; .
