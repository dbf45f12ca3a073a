title: The hat matrix is a projection
text: It is symmetric, applying it twice changes nothing, and its trace counts the coefficients.
declare:
  matrix: {X: [n, p]}
define: H = X (X^T X)^{-1} X^T
parts:
  - name: symmetric
    steps:
      - H^T
      - = X \left( (X^T X)^{-1} \right)^T X^T
      - = X (X^T X)^{-1} X^T
      - = H
  - name: idempotent
    steps:
      - H H
      - = X (X^T X)^{-1} (X^T X) (X^T X)^{-1} X^T
      - = X (X^T X)^{-1} X^T
      - = H
  - name: trace
    steps:
      - tr(H)
      - math: = tr\left( (X^T X)^{-1} X^T X \right)
        why: factors may go round inside a trace
      - = p
