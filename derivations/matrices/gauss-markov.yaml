title: The Gauss–Markov theorem
text: >
  Any other linear estimator adds a matrix $D$ to that of least squares. It is unbiased for
  every $\beta$ only if $DX = 0$, and then no combination of its entries has a smaller variance.
declare:
  matrix: {X: [n, p], D: [p, n]}
  vector: {\beta: p, y: n, a: p}
  random: y
  constant: [X, D]
define: C = (X^T X)^{-1} X^T + D
assume:
  - E[y] = X\beta
  - Var(y) = \sigma^2 I
  - D X = 0
parts:
  - name: unbiased
    steps:
      - E[C y]
      - = \left( (X^T X)^{-1} X^T + D \right) X \beta
      - = \beta + D X \beta
      - = \beta
  - name: variance
    steps:
      - Var(C y)
      - = \sigma^2 C C^T
      - = \sigma^2 \left[ (X^T X)^{-1} + (X^T X)^{-1} X^T D^T + D X (X^T X)^{-1} + D D^T \right]
      - = \sigma^2 (X^T X)^{-1} + \sigma^2 D D^T
  - name: no smaller
    steps:
      - Var(a^T C y)
      - = \sigma^2 a^T (X^T X)^{-1} a + \sigma^2 \| D^T a \|^2
      - \ge \sigma^2 a^T (X^T X)^{-1} a
