# Made up: the answers, with no working.
parts:
  - name: intercept
    steps:
      - \frac{\partial RSS}{\partial \hat\beta_0} = 0
      - \hat\beta_0 = \bar{y} - \hat\beta_1 \bar{x}
  - name: slope
    steps:
      - \frac{\partial RSS}{\partial \hat\beta_1} = 0
      - \hat\beta_1 = \frac{\sum (x_i - \bar{x})(y_i - \bar{y})}{\sum (x_i - \bar{x})^2}
