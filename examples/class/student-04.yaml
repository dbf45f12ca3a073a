# Made up: a constant is summed without its n, and the slip is carried through.
parts:
  - name: intercept
    steps:
      - \frac{\partial RSS}{\partial \hat\beta_0} = 0
      - -2 \sum (y_i - \hat\beta_0 - \hat\beta_1 x_i) = 0
      - \sum y_i - \sum \hat\beta_0 - \hat\beta_1 \sum x_i = 0
      - \sum y_i - \hat\beta_0 - \hat\beta_1 \sum x_i = 0
      - \hat\beta_0 = \sum y_i - \hat\beta_1 \sum x_i
      - \hat\beta_0 = n\bar{y} - n\hat\beta_1 \bar{x}
  - name: slope
    steps:
      - \frac{\partial RSS}{\partial \hat\beta_1} = 0
      - -2 \sum x_i (y_i - \hat\beta_0 - \hat\beta_1 x_i) = 0
      - \sum x_i (y_i - (\bar{y} - \hat\beta_1 \bar{x}) - \hat\beta_1 x_i) = 0
      - \sum x_i ((y_i - \bar{y}) - \hat\beta_1 (x_i - \bar{x})) = 0
      - \sum x_i (y_i - \bar{y}) = \hat\beta_1 \sum x_i (x_i - \bar{x})
      - \hat\beta_1 = \frac{\sum x_i (y_i - \bar{y})}{\sum x_i (x_i - \bar{x})}
      - \hat\beta_1 = \frac{\sum (x_i - \bar{x})(y_i - \bar{y})}{\sum (x_i - \bar{x})^2}
