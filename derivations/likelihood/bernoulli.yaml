title: Maximum likelihood for a proportion
text: The estimate of the chance of success is the share of successes.
define: \ell = \log \prod_{i=1}^{n} p^{x_i} (1 - p)^{1 - x_i}
assume: 0 < p < 1
parts:
  - name: log-likelihood
    steps:
      - \ell
      - = \sum [x_i \log p + (1 - x_i) \log(1 - p)]
      - = n \bar{x} \log p + n (1 - \bar{x}) \log(1 - p)
  - name: estimate
    solve_for: p
    steps:
      - \frac{d\ell}{dp} = 0
      - \frac{n \bar{x}}{p} - \frac{n (1 - \bar{x})}{1 - p} = 0
      - \bar{x} (1 - p) = p (1 - \bar{x})
      - p = \bar{x}
