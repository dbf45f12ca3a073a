title: Regression through the origin
text: With no intercept there is one unknown, and no mean appears in the slope.
define: Q(b) = \sum_{i=1}^{n} (y_i - b x_i)^2
solve_for: b
points: 4
hints: The derivative of the bracket by $b$ is $-x_i$.
steps:
  - \frac{dQ}{db} = 0
  - math: \sum_{i=1}^{n} 2 (y_i - b x_i)(-x_i) = 0
    why: chain rule
  - \sum_{i=1}^{n} x_i (y_i - b x_i) = 0
  - \sum_{i=1}^{n} x_i y_i - b \sum_{i=1}^{n} x_i^2 = 0
  - \sum_{i=1}^{n} x_i y_i = b \sum_{i=1}^{n} x_i^2
  - b = \frac{\sum_{i=1}^{n} x_i y_i}{\sum_{i=1}^{n} x_i^2}
