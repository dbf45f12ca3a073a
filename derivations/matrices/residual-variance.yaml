title: Why the residual variance divides by n − p
text: The residuals are the errors projected onto $n - p$ dimensions.
declare:
  matrix: {X: [n, p]}
  vector: {\varepsilon: n}
  random: \varepsilon
  constant: X
define: M = I - X (X^T X)^{-1} X^T
assume:
  - E[\varepsilon] = 0
  - Var(\varepsilon) = \sigma^2 I
steps:
  - E[\| M \varepsilon \|^2]
  - math: = E[\varepsilon^T M \varepsilon]
    why: $M$ is a projection
  - = tr(M \, E[\varepsilon \varepsilon^T])
  - = \sigma^2 tr(M)
  - = \sigma^2 (n - p)
