title: The mean and variance of the coefficients
text: The estimate is the truth plus a fixed matrix times the errors, and both results follow from that.
declare:
  matrix: {X: [n, p]}
  vector: {\beta: p, \varepsilon: n}
  random: \varepsilon
  constant: X
define:
  - y = X\beta + \varepsilon
  - \hat\beta = (X^T X)^{-1} X^T y
assume:
  - E[\varepsilon] = 0
  - Var(\varepsilon) = \sigma^2 I
parts:
  - name: mean
    steps:
      - E[\hat\beta]
      - = E[(X^T X)^{-1} X^T (X\beta + \varepsilon)]
      - = \beta + (X^T X)^{-1} X^T E[\varepsilon]
      - = \beta
  - name: variance
    steps:
      - Var(\hat\beta)
      - = Var\left( (X^T X)^{-1} X^T \varepsilon \right)
      - = (X^T X)^{-1} X^T \, Var(\varepsilon) \, X (X^T X)^{-1}
      - = \sigma^2 (X^T X)^{-1} X^T X (X^T X)^{-1}
      - = \sigma^2 (X^T X)^{-1}
