declare:
  matrix: {X: [n, k]}
  vector: {y: n, b: k}
define: e = y - Xb
steps: |
  \mathbf{e}'\mathbf{e} &= (\mathbf{y} - \mathbf{Xb})'(\mathbf{y} - \mathbf{Xb}) \\
  &= \mathbf{y'y} - \mathbf{b'X'y} - \mathbf{y'Xb} + \mathbf{b'X'Xb} \\
  &= \mathbf{y}^{\prime}\mathbf{y} - 2\mathbf{y}^{\prime}\mathbf{X}\mathbf{b} + \mathbf{b}^{\prime}\mathbf{X}^{\prime}\mathbf{X}\mathbf{b}
