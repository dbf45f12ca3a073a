title: Why the sample variance divides by n − 1
text: Measuring from $\bar{X}$ and not from $\mu$ loses exactly one $\sigma^2$.
declare:
  independent: [X_i]
define: s^2 = \frac{1}{n-1} \sum (X_i - \bar{X})^2
assume:
  - E[X_i] = \mu
  - Var(X_i) = \sigma^2
  - n \ge 2
steps:
  - E[s^2]
  - = \frac{1}{n-1} E\left[ \sum (X_i - \mu)^2 - n (\bar{X} - \mu)^2 \right]
  - = \frac{1}{n-1} \left[ \sum Var(X_i) - n \, Var(\bar{X}) \right]
  - = \frac{1}{n-1} \left[ n \sigma^2 - n \frac{\sigma^2}{n} \right]
  - = \sigma^2
