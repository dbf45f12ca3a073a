assume: E_i > 0
steps: |
  \chi^2 &= \sum_{i=1}^k \frac{(O_i - E_i)^2}{E_i} \\
  &= \sum_{i=1}^k \frac{O_i^2}{E_i} - 2 \sum_{i=1}^k O_i + \sum_{i=1}^k E_i
