title: Least squares with any number of predictors
text: One gradient takes the place of all the partial derivatives.
declare:
  matrix: {X: [n, p]}
  vector: {y: n, \beta: p}
solve_for: \beta
steps:
  - \nabla_\beta \| y - X\beta \|^2 = 0
  - \nabla_\beta [(y - X\beta)^T (y - X\beta)] = 0
  - math: \nabla_\beta (y^T y - 2 \beta^T X^T y + \beta^T X^T X \beta) = 0
    why: a 1×1 product equals its transpose
  - -2 X^T y + 2 X^T X \beta = 0
  - X^T X \beta = X^T y
  - \beta = (X^T X)^{-1} X^T y
