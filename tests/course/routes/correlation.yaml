model: |
  declare: {random: [X, Y]}
  assume: a > 0
  steps: |
    Corr(aX + b, Y)
    \frac{Cov(aX+b, Y)}{\sqrt{Var(aX+b) Var(Y)}}
    \frac{a Cov(X, Y)}{\sqrt{Var(aX+b) Var(Y)}}
    \frac{a Cov(X, Y)}{\sqrt{a^2 Var(X) Var(Y)}}
    \frac{Cov(X, Y)}{\sqrt{Var(X) Var(Y)}}
    Corr(X, Y)
honest:
  by standard deviations: |
    \frac{Cov(aX + b, Y)}{SD(aX + b) SD(Y)}
    \frac{a Cov(X, Y)}{SD(aX + b) SD(Y)}
    \frac{a Cov(X, Y)}{a SD(X) SD(Y)}
    GOAL
cheats:
  the bare answer: GOAL
