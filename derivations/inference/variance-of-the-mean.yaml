title: The variance of the sample mean
text: Averaging $n$ independent observations divides the variance by $n$.
declare:
  independent: [X_i]
assume: Var(X_i) = \sigma^2
goal: \frac{\sigma^2}{n}
points: 4
hints: A constant leaves a variance as its square.
steps:
  - Var(\bar{X})
  - = Var\left( \frac{1}{n} \sum X_i \right)
  - = \frac{1}{n^2} Var\left( \sum X_i \right)
  - math: = \frac{1}{n^2} \sum Var(X_i)
    why: independent terms have no covariance
  - = \frac{1}{n^2} \cdot n \sigma^2
  - = \frac{\sigma^2}{n}
