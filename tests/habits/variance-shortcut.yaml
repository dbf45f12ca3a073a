declare: {random: X}
steps: |
  \begin{split}
  \mathrm{Var}(X) &= \mathrm{E}\left[ \left( X - \mathrm{E}(X) \right)^2 \right] \\
  &= \mathrm{E}\left[ X^2 - 2 \, X \, \mathrm{E}(X) + \mathrm{E}(X)^2 \right] \\
  &\overset{\eqref{eq:mean-lin}}{=} \mathrm{E}(X^2) - 2 \, \mathrm{E}(X) \, \mathrm{E}(X) + \mathrm{E}(X)^2 \\
  &= \mathrm{E}(X^2) - \mathrm{E}(X)^2 \; .
  \end{split}
