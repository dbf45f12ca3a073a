declare: {integer: [n, y]}
assume: [0 < p < 1, 0 \leq y \leq n]
define: \mathrm{LL}(p) = \log \left[ {n \choose y} \, p^y \, (1-p)^{n-y} \right]
steps: |
  \frac{\mathrm{d}\mathrm{LL}(p)}{\mathrm{d}p} &= \frac{\mathrm{d}}{\mathrm{d}p} \left[ \log {n \choose y} + y \log p + (n-y) \log (1-p) \right] \\
  &= \frac{y}{p} - \frac{n-y}{1-p} \\
  &= \frac{y - np}{p(1-p)} \; .
