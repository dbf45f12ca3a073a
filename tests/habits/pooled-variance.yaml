define:
  - \bar{x}_1 = \frac{1}{n_1} \sum_{i=1}^{n_1} x_{1i}
  - \bar{x}_2 = \frac{1}{n_2} \sum_{i=1}^{n_2} x_{2i}
  - m = \frac{n_1 \bar{x}_1 + n_2 \bar{x}_2}{n_1 + n_2}
steps: |
  \sum_{i=1}^{n_1} (x_{1i} - m)^2 + \sum_{i=1}^{n_2} (x_{2i} - m)^2
  = \sum_{i=1}^{n_1} (x_{1i} - \bar{x}_1)^2 + \sum_{i=1}^{n_2} (x_{2i} - \bar{x}_2)^2 + \frac{n_1 n_2}{n_1 + n_2} (\bar{x}_1 - \bar{x}_2)^2
