define: \ell(\mu, \sigma^2) = -\frac{n}{2} \log(2\pi) - \frac{n}{2} \log \sigma^2 - \frac{1}{2\sigma^2} \sum_{i=1}^{n} \left( y_i - \mu \right)^2
assume: \sigma > 0
steps: |
  \frac{\mathrm{d}\ell(\mu,\sigma^2)}{\mathrm{d}\sigma^2} &= -\frac{n}{2} \frac{1}{\sigma^2} + \frac{1}{2 (\sigma^2)^2} \sum_{i=1}^{n} (y_i - \mu)^2 \\
  &= \frac{1}{2\sigma^4} \left[ \sum_{i=1}^n (y_i - \mu)^2 - n \sigma^2 \right] \; .
