title: The least-squares line, with its published slips
text: >
  Each part follows a stretch of a published walk-through, symbol for symbol.
  The mended derivation is derivations/regression/least-squares-line.yaml.
define: RSS = \sum_{i=1}^{n}(y_i - \hat{\beta_0} - \hat{\beta_1}x_i)^2
parts:
  - name: hats lost in the chain rule
    steps:
      - \frac{\partial}{\partial \hat{\beta_0}} (y_i - \hat{\beta_0} - \hat{\beta_1}x_i)^2
      - 2(y_i - \beta_0 - \beta_1 x_i) \times -1

  - name: index lost in the chain rule
    steps:
      - \frac{\partial}{\partial \hat{\beta_1}} (y_i - \hat{\beta_0} - \hat{\beta_1}x_i)^2
      - 2(y_i - \hat{\beta_0} - \hat{\beta_1} x_i) \times -x
      - -2x(y_i - \hat{\beta_0} - \hat{\beta_1} x_i)

  - name: each side divided by 0
    steps:
      - -2 \sum_{i=1}^{n}(y_i - \beta_0 - \beta_1 x_i) = 0
      - \frac{-2 \sum_{i=1}^{n}(y_i - \beta_0 - \beta_1 x_i)}{0} = \frac{0}{0}

  - name: intercept
    text: The hats come back halfway.
    steps:
      - -2 \sum_{i=1}^{n}(y_i - \beta_0 - \beta_1 x_i) = 0
      - \sum_{i=1}^{n}(y_i - \beta_0 - \beta_1 x_i) = 0
      - \sum_{i=1}^{n}y_i - \sum_{i=1}^{n}\hat{\beta_0} - \sum_{i=1}^{n}\hat{\beta_1}x_i = 0
      - \sum_{i=1}^{n}y_i - n\hat{\beta_0} - \hat{\beta_1}\sum_{i=1}^{n}x_i = 0
      - \bar{y} - \hat{\beta_1}\bar{x} = \hat{\beta_0}

  - name: slope
    assume: \hat{\beta_0} = \bar{y} - \hat{\beta_1}\bar{x}
    steps:
      - \frac{\partial RSS}{\partial \hat{\beta_1}} = 0
      - -2 \sum_{i=1}^{n}x(y_i - \beta_0 - \beta_1 x_i) = 0
      - \sum_{i=1}^{n}x(y_i - \beta_0 - \beta_1 x_i) = 0
      - \sum_{i=1}^{n}x(y_i - (\bar{y} - \hat{\beta_1}\bar{x}) - \beta_1 x_i) = 0
      - \sum_{i=1}^{n}x(y_i - \bar{y} + \hat{\beta_1}\bar{x} - \bar{\beta_1} x_i) = 0
      - \sum_{i=1}^{n}x_i((y_i - \bar{y}) - \hat{\beta_1}(x_i - \bar{x})) = 0
      - \sum_{i=1}^{n}x_i(y_i - \bar{y}) - \hat{\beta_1}x_i(x_i - \bar{x}) = 0

  - name: numerator without its sum
    steps:
      - x_i(y_i - \hat{y}) = (x_i - \bar{x})(y_i-\bar{y})

  - name: sum lost at the end of the numerator
    steps:
      - \sum x_i(y_i - \bar{y}) - \bar{x}\sum(y_i - \bar{y})
      - x_i(y_i - \bar{y})

  - name: a hat for a bar that does no harm
    text: The stray $\hat{x}$ multiplies a sum of deviations, which is 0, so the line is true as printed.
    steps:
      - \sum_{i}^{n}x_i(x_i-\bar{x}) = \sum_{i}^{n}((x_i-\bar{x}) + \hat{x})(x_i - \bar{x})

  - name: index lost in the denominator
    steps:
      - ((x - \bar{x}) + \bar{x})(x_i - \bar{x}) = (x_i - \bar{x})(x_i - \bar{x}) + \bar{x}(x_i - \bar{x})
