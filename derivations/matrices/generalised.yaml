title: Generalised least squares
text: Errors with covariance $\Omega$ are weighted by its inverse.
declare:
  matrix: {X: [n, p], \Omega: [n, n]}
  vector: {y: n, \beta: p}
  positive_definite: \Omega
define: Q = (y - X\beta)^T \Omega^{-1} (y - X\beta)
solve_for: \beta
steps:
  - \nabla_\beta Q = 0
  - -2 X^T \Omega^{-1} (y - X\beta) = 0
  - X^T \Omega^{-1} X \beta = X^T \Omega^{-1} y
  - \beta = (X^T \Omega^{-1} X)^{-1} X^T \Omega^{-1} y
