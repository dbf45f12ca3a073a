title: Leverage, and the variance of a residual
text: The diagonal entry $H_{ii}$ of the hat matrix says how far case $i$ pulls the fit towards itself.
declare:
  matrix: {X: [n, p]}
  vector: {y: n}
  random: y
  constant: X
define:
  - H = X (X^T X)^{-1} X^T
  - e = (I - H) y
parts:
  - name: bound
    text: A leverage is at least its own square, so it lies between 0 and 1.
    steps:
      - H_{ii}
      - = (H H^T)_{ii}
      - = H_{ii}^2 + \sum_{j \neq i} H_{ij}^2
      - \ge H_{ii}^2
  - name: total
    steps:
      - \sum_{i=1}^{n} H_{ii}
      - = tr(H)
      - = p
  - name: residual
    text: The greater the leverage, the less the residual varies.
    assume: Var(y) = \sigma^2 I
    steps:
      - Var(e_i)
      - = [(I - H) Var(y) (I - H)^T]_{ii}
      - = \sigma^2 (I - H)_{ii}
      - = \sigma^2 (1 - H_{ii})
