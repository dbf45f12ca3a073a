title: Weighted least squares
text: >
  An observation with variance $\sigma_i^2$ gets the weight $1/\sigma_i^2$.
  The estimates keep their shape, with the weighted means $u$ and $v$ for the plain ones.
define:
  - w_i = \frac{1}{\sigma_i^2}
  - Q = \sum w_i (y_i - a - b x_i)^2
  - u = \frac{\sum w_i x_i}{\sum w_i}
  - v = \frac{\sum w_i y_i}{\sum w_i}
assume: \sigma_i > 0
parts:
  - name: intercept
    solve_for: a
    steps:
      - \frac{\partial Q}{\partial a} = 0
      - -2 \sum \frac{y_i - a - b x_i}{\sigma_i^2} = 0
      - \sum w_i y_i - a \sum w_i - b \sum w_i x_i = 0
      - a = v - b u
  - name: slope
    using: intercept
    solve_for: b
    steps:
      - \frac{\partial Q}{\partial b} = 0
      - -2 \sum w_i x_i (y_i - a - b x_i) = 0
      - \sum w_i x_i [(y_i - v) - b (x_i - u)] = 0
      - math: \sum w_i (x_i - u)(y_i - v) = b \sum w_i (x_i - u)^2
        why: weighted deviations sum to 0
      - b = \frac{\sum w_i (x_i - u)(y_i - v)}{\sum w_i (x_i - u)^2}
