declare: {uncorrelated: ['y_{t-1}', \epsilon_t]}
define: z = \phi y_{t-1} + \epsilon_t
steps: |
  \mathrm{Var}(z) = \phi^2 \mathrm{Var}(y_{t-1}) + \mathrm{Var}(\varepsilon_t)
