title: Welford's update
text: The mean and the sum of squares can be kept up to date one observation at a time.
define:
  - \bar{x}_k = \frac{1}{k} \sum_{i=1}^{k} x_i
  - M_k = \sum_{i=1}^{k} (x_i - \bar{x}_k)^2
parts:
  - name: mean
    steps:
      - \bar{x}_{n+1}
      - math: = \frac{1}{n+1} \left( \sum_{i=1}^{n} x_i + x_{n+1} \right)
        why: peel off the newest value
      - = \frac{n \bar{x}_n + x_{n+1}}{n+1}
      - = \bar{x}_n + \frac{x_{n+1} - \bar{x}_n}{n+1}
  - name: squares
    steps:
      - M_{n+1} - M_n
      - = \left( \sum_{i=1}^{n+1} x_i^2 - (n+1) \bar{x}_{n+1}^2 \right) - \left( \sum_{i=1}^{n} x_i^2 - n \bar{x}_n^2 \right)
      - = x_{n+1}^2 - (n+1) \bar{x}_{n+1}^2 + n \bar{x}_n^2
      - = \frac{n}{n+1} (x_{n+1} - \bar{x}_n)^2
      - = (x_{n+1} - \bar{x}_n)(x_{n+1} - \bar{x}_{n+1})
