title: Maximum likelihood for waiting times
text: The rate of an exponential distribution is estimated by one over the mean wait.
define: \ell = \log \prod_{i=1}^{n} \lambda e^{-\lambda t_i}
assume: [\lambda > 0, t_i > 0]
parts:
  - name: estimate
    solve_for: \lambda
    steps:
      - \frac{d\ell}{d\lambda} = 0
      - \frac{d}{d\lambda} \left( n \log \lambda - \lambda \sum t_i \right) = 0
      - \frac{n}{\lambda} - \sum t_i = 0
      - \lambda = \frac{1}{\bar{t}}
  - name: curvature
    text: The log-likelihood bends down everywhere, so that point is its maximum.
    steps:
      - \frac{d^2 \ell}{d\lambda^2}
      - = -\frac{n}{\lambda^2}
      - < 0
