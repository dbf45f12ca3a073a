define: \pi_i = \frac{\exp(\beta_0 + \beta_1 x_i)}{1 + \exp(\beta_0 + \beta_1 x_i)}
steps: |
  \log \left( \dfrac{\pi_i}{1 - \pi_i} \right) &= \log \mathrm{e}^{\beta_0 + \beta_1 x_i} \\
  &= \beta_0 + \beta_1 x_i \tag*{$\square$}
