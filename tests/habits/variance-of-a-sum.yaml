declare: {random: [X, Y]}
steps: |
  \mathbb{V}\mathrm{ar}[X + Y] &= \mathbb{E}[(X+Y)^2] - \mathbb{E}[X+Y]^2 && \text{(definition)} \\
  &= \mathbb{E}[X^2] + 2\mathbb{E}[XY] + \mathbb{E}[Y^2] - (\mathbb{E}[X] + \mathbb{E}[Y])^2 && \text{by linearity} \\
  &= \operatorname{var}(X) + \operatorname{var}(Y) + 2\operatorname{cov}(X, Y)
