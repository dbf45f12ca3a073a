title: Maximum likelihood for a normal sample
text: The estimates are the mean, and the variance with divisor $n$.
define: \ell = \log \prod_{i=1}^{n} \frac{1}{\sqrt{2\pi\sigma^2}} \exp\left( -\frac{(x_i - \mu)^2}{2\sigma^2} \right)
assume: \sigma > 0
parts:
  - name: log-likelihood
    steps:
      - \ell
      - = \sum_{i=1}^{n} \left[ -\frac{1}{2} \log(2\pi\sigma^2) - \frac{(x_i - \mu)^2}{2\sigma^2} \right]
      - = -\frac{n}{2} \log(2\pi) - \frac{n}{2} \log(\sigma^2) - \frac{1}{2\sigma^2} \sum_{i=1}^{n} (x_i - \mu)^2
  - name: mean
    solve_for: \mu
    steps:
      - \frac{\partial \ell}{\partial \mu} = 0
      - \frac{1}{\sigma^2} \sum (x_i - \mu) = 0
      - \sum x_i = n \mu
      - \mu = \bar{x}
  - name: variance
    using: mean
    solve_for: \sigma^2
    steps:
      - math: \frac{\partial \ell}{\partial \sigma^2} = 0
        why: the variable is the variance itself
      - -\frac{n}{2\sigma^2} + \frac{1}{2\sigma^4} \sum (x_i - \mu)^2 = 0
      - n \sigma^2 = \sum (x_i - \mu)^2
      - \sigma^2 = \frac{1}{n} \sum (x_i - \bar{x})^2
