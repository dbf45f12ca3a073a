declare: {independent: [\varepsilon_i, \varepsilon_0]}
assume: [Var(\varepsilon_i) = \sigma^2, Var(\varepsilon_0) = \sigma^2]
steps: |
  \mathrm{Var}(\varepsilon_0 - \bar\varepsilon) &= \mathrm{Var}(\varepsilon_0) + \mathrm{Var}(\bar\varepsilon) \\
  &= \sigma^2 \left( 1 + \frac{1}{n} \right)
