title: The least-squares line is the minimum
text: >
  A point where the derivatives vanish could be a top or a saddle. Here every other line,
  with any intercept $a$ and slope $b$, is shown to do no better.
define:
  - RSS(a, b) = \sum (y_i - a - b x_i)^2
  - \hat\beta_1 = \frac{\sum (x_i - \bar{x})(y_i - \bar{y})}{\sum (x_i - \bar{x})^2}
  - \hat\beta_0 = \bar{y} - \hat\beta_1 \bar{x}
  - e_i = y_i - \hat\beta_0 - \hat\beta_1 x_i
  - d_i = (\hat\beta_0 - a) + (\hat\beta_1 - b) x_i
steps:
  - RSS(a, b)
  - = \sum (y_i - a - b x_i)^2
  - math: = \sum (e_i + d_i)^2
    why: $e_i$ is the residual, and $d_i$ the gap between the two lines
  - = \sum e_i^2 + 2 \sum e_i d_i + \sum d_i^2
  - = \sum e_i^2 + 2 (\hat\beta_0 - a) \sum e_i + 2 (\hat\beta_1 - b) \sum x_i e_i + \sum d_i^2
  - math: = \sum e_i^2 + \sum d_i^2
    why: the two normal equations
  - math: \ge \sum e_i^2
    why: squares are not negative
  - = RSS(\hat\beta_0, \hat\beta_1)
