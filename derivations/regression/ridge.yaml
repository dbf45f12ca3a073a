title: Ridge regression with one predictor
text: A penalty on the slope adds $\lambda$ to the denominator, which shrinks the slope towards 0.
define: J = \sum (y_i - \beta x_i)^2 + \lambda \beta^2
assume: \lambda > 0
solve_for: \beta
points: 4
hints: The penalty has a derivative too.
steps:
  - \frac{dJ}{d\beta} = 0
  - -2 \sum x_i (y_i - \beta x_i) + 2 \lambda \beta = 0
  - math: -\sum x_i y_i + \beta \sum x_i^2 + \lambda \beta = 0
    hide: true
  - \beta \sum x_i^2 + \lambda \beta = \sum x_i y_i
  - math: \beta \left( \lambda + \sum x_i^2 \right) = \sum x_i y_i
    hide: true
  - math: \beta = \frac{\sum x_i y_i}{\lambda + \sum x_i^2}
    hide: true
