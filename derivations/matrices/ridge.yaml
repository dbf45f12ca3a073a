title: Ridge regression
text: The penalty makes the matrix invertible, however many predictors there are.
declare:
  matrix: {X: [n, p]}
  vector: {y: n, \beta: p}
define: J = \| y - X\beta \|^2 + \lambda \| \beta \|^2
assume: \lambda > 0
solve_for: \beta
steps:
  - \nabla_\beta J = 0
  - -2 X^T (y - X\beta) + 2 \lambda \beta = 0
  - X^T X \beta + \lambda \beta = X^T y
  - (X^T X + \lambda I) \beta = X^T y
  - \beta = (X^T X + \lambda I)^{-1} X^T y
