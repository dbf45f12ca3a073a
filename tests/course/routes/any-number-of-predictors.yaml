model: matrices/normal-equations
honest:
  multiplied out in full: |
    \nabla_\beta (y^T y - y^T X \beta - \beta^T X^T y + \beta^T X^T X \beta) = 0
    -X^T y - X^T y + 2 X^T X \beta = 0
    X^T X \beta = X^T y
    (X^T X)^{-1} X^T X \beta = (X^T X)^{-1} X^T y
    GOAL
  by the chain rule: |
    -2 X^T (y - X \beta) = 0
    X^T y - X^T X \beta = 0
    X^T X \beta = X^T y
    GOAL
cheats:
  the bare answer: GOAL
  multiplied through: |
    X^T X \beta = X^T X (X^T X)^{-1} X^T y
    I \beta = (X^T X)^{-1} X^T y
    GOAL
  transposed: |
    \beta^T = y^T X (X^T X)^{-1}
    \beta = (y^T X (X^T X)^{-1})^T
    GOAL
partial:
  a slip in the chain rule:
    share: [0.6, 0.85]
    steps: |
      -2 X^T (y + X \beta) = 0
      X^T y + X^T X \beta = 0
      X^T X \beta = -X^T y
      \beta = -(X^T X)^{-1} X^T y
