assume: \hat\sigma^2_\mathrm{MLE} > 0
solve_for: \hat\sigma^2_\mathrm{MLE}
steps: |
  0 &= -\frac{n}{2 \hat\sigma^2_\mathrm{MLE}} + \frac{1}{2 (\hat\sigma^2_\mathrm{MLE})^2} \sum_{i=1}^{n} (y_i - \bar{y})^2 \\
  \frac{n}{2 \hat\sigma^2_\mathrm{MLE}} &= \frac{1}{2 (\hat\sigma^2_\mathrm{MLE})^2} \sum_{i=1}^{n} (y_i - \bar{y})^2 \\
  \hat\sigma^2_\mathrm{MLE} &= \frac{1}{n} \sum_{i=1}^{n} (y_i - \bar{y})^2 \; .
