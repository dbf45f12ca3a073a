title: The least-squares line
text: >
  The residual sum of squares is a bowl over the intercept and the slope. At its bottom both
  partial derivatives are 0, and those two equations give the two estimates.
define:
  - \hat{y_i} = \hat{\beta_0} + \hat{\beta_1} x_i
  - RSS = \sum_{i=1}^{n}(y_i - \hat{y_i})^2
parts:
  - name: rss
    title: The residual sum of squares
    steps:
      - \sum_{i=1}^{n}(y_i - \hat{y_i})^2
      - \sum_{i=1}^{n}(y_i - (\hat{\beta_0} + \hat{\beta_1}x_i))^2
      - \sum_{i=1}^{n}(y_i - \hat{\beta_0} - \hat{\beta_1}x_i)^2

  - name: intercept
    title: The intercept
    points: 4
    solve_for: \hat{\beta_0}
    hints:
      - Differentiate one squared term by the chain rule, then put the sum back.
      - A constant that is added $n$ times gives $n$ times the constant.
    steps:
      - \frac{\partial RSS}{\partial \hat{\beta_0}} = 0
      - math: \sum_{i=1}^{n} 2(y_i - \hat{\beta_0} - \hat{\beta_1} x_i) \times -1 = 0
        why: the derivative of the square, times that of the bracket
      - -2 \sum_{i=1}^{n}(y_i - \hat{\beta_0} - \hat{\beta_1} x_i) = 0
      - \sum_{i=1}^{n}(y_i - \hat{\beta_0} - \hat{\beta_1} x_i) = 0
      - \sum_{i=1}^{n}y_i - \sum_{i=1}^{n}\hat{\beta_0} - \sum_{i=1}^{n}\hat{\beta_1}x_i = 0
      - \sum_{i=1}^{n}y_i - n\hat{\beta_0} - \hat{\beta_1}\sum_{i=1}^{n}x_i = 0
      - \sum_{i=1}^{n}y_i - \hat{\beta_1}\sum_{i=1}^{n}x_i = n\hat{\beta_0}
      - \frac{\sum_{i=1}^{n}y_i - \hat{\beta_1}\sum_{i=1}^{n}x_i}{n} = \hat{\beta_0}
      - \bar{y} - \hat{\beta_1}\bar{x} = \hat{\beta_0}

  - name: slope
    title: The slope
    using: [intercept]
    points: 6
    goal: \hat{\beta_1} = \frac{\sum_{i=1}^{n} (x_i - \bar{x})(y_i - \bar{y})}{\sum_{i=1}^{n} (x_i - \bar{x})^2}
    hints:
      - Put in the intercept, and collect the terms that hold the slope.
      - Deviations from a mean add up to 0, so any multiple of their sum may be taken away.
    steps:
      - \frac{\partial RSS}{\partial \hat{\beta_1}} = 0
      - -2 \sum_{i=1}^{n}x_i(y_i - \hat{\beta_0} - \hat{\beta_1} x_i) = 0
      - \sum_{i=1}^{n}x_i(y_i - \hat{\beta_0} - \hat{\beta_1} x_i) = 0
      - \sum_{i=1}^{n}x_i(y_i - (\bar{y} - \hat{\beta_1}\bar{x}) - \hat{\beta_1} x_i) = 0
      - \sum_{i=1}^{n}x_i(y_i - \bar{y} + \hat{\beta_1}\bar{x} - \hat{\beta_1} x_i) = 0
      - \sum_{i=1}^{n}x_i((y_i - \bar{y}) - \hat{\beta_1}(x_i - \bar{x})) = 0
      - \sum_{i=1}^{n}x_i(y_i - \bar{y}) - \hat{\beta_1}x_i(x_i - \bar{x}) = 0
      - \sum_{i=1}^{n}x_i(y_i - \bar{y}) - \sum_{i=1}^{n}\hat{\beta_1}x_i(x_i - \bar{x}) = 0
      - \sum_{i=1}^{n}x_i(y_i - \bar{y}) - \hat{\beta_1}\sum_{i=1}^{n}x_i(x_i - \bar{x}) = 0
      - \sum_{i=1}^{n}x_i(y_i - \bar{y}) = \hat{\beta_1}\sum_{i=1}^{n}x_i(x_i - \bar{x})
      - \frac{\sum_{i=1}^{n}x_i(y_i - \bar{y})}{\sum_{i=1}^{n}x_i(x_i - \bar{x})} = \hat{\beta_1}
      - math: \frac{\sum_{i=1}^{n}(x_i - \bar{x})(y_i - \bar{y})}{\sum_{i=1}^{n}(x_i - \bar{x})^2} = \hat{\beta_1}
        why: the next two parts spell this out

  - name: numerator
    title: Centring the numerator
    steps:
      - \sum_{i}^{n}(x_i - \bar{x})(y_i - \bar{y})
      - \sum_{i}^{n}x_i(y_i - \bar{y}) - \bar{x}(y_i - \bar{y})
      - \sum x_i(y_i - \bar{y}) - \bar{x}\sum(y_i - \bar{y})
      - \sum x_i(y_i - \bar{y})

  - name: denominator
    title: Centring the denominator
    steps:
      - \sum_{i}^{n}x_i(x_i - \bar{x})
      - math: \sum_{i}^{n}((x_i - \bar{x}) + \bar{x})(x_i - \bar{x})
        why: take away the mean and add it back
      - \sum (x_i - \bar{x})(x_i - \bar{x}) + \bar{x}(x_i - \bar{x})
      - \sum(x_i - \bar{x})^2 + \bar{x}\sum(x_i - \bar{x})
      - \sum(x_i - \bar{x})^2
