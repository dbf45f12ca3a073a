declare: {independent: [X_i]}
assume:
  - \mathbb{E} X_i = \mu
  - \mathbb{V}(X_i) = \sigma^2
steps: |
  \mathbb{V}(\overline{X}_n) &= \mathbb{V}\left( \frac{X_1 + \cdots + X_n}{n} \right) \\
  &= n^{-2} \sum_{i=1}^n \mathbb{V}(X_i) \\
  &= \sigma^2 / n.
