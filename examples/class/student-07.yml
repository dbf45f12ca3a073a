# Made up: correct work that stops early.
parts:
  - name: intercept
    steps:
      - \frac{\partial RSS}{\partial \hat\beta_0} = 0
      - -2 \sum (y_i - \hat\beta_0 - \hat\beta_1 x_i) = 0
      - \sum y_i - \sum \hat\beta_0 - \hat\beta_1 \sum x_i = 0
      - \sum y_i - n\hat\beta_0 - \hat\beta_1 \sum x_i = 0
      - n\hat\beta_0 = \sum y_i - \hat\beta_1 \sum x_i
      - \hat\beta_0 = \bar{y} - \hat\beta_1 \bar{x}
  - name: slope
    steps:
      - \frac{\partial RSS}{\partial \hat\beta_1} = 0
      - -2 \sum x_i (y_i - \hat\beta_0 - \hat\beta_1 x_i) = 0
      - \sum x_i (y_i - (\bar{y} - \hat\beta_1 \bar{x}) - \hat\beta_1 x_i) = 0
      - \sum x_i ((y_i - \bar{y}) - \hat\beta_1 (x_i - \bar{x})) = 0
