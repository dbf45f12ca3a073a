title: Maximum likelihood for Poisson counts
text: The factorials do not hold the rate, so they drop out of the derivative.
declare:
  integer: [y_i]
define: \ell = \log \prod_{i=1}^{n} \frac{\lambda^{y_i} e^{-\lambda}}{y_i!}
assume: [\lambda > 0, y_i \ge 0]
parts:
  - name: log-likelihood
    points: 3
    hints: The logarithm of a product is the sum of the logarithms.
    steps:
      - \ell
      - = \sum_{i=1}^{n} \log \frac{\lambda^{y_i} e^{-\lambda}}{y_i!}
      - = \sum_{i=1}^{n} [y_i \log \lambda - \lambda - \log(y_i!)]
      - = n \bar{y} \log \lambda - n \lambda - \sum_{i=1}^{n} \log(y_i!)
  - name: rate
    points: 3
    solve_for: \lambda
    steps:
      - \frac{d\ell}{d\lambda} = 0
      - \frac{n \bar{y}}{\lambda} - n = 0
      - n \bar{y} = n \lambda
      - \lambda = \bar{y}
