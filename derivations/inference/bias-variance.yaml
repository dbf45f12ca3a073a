title: Bias and variance
text: The mean squared error of an estimator is its variance plus its squared bias.
declare:
  random: [\hat\theta]
define: m = E[\hat\theta]
steps:
  - E[(\hat\theta - \theta)^2]
  - = E[((\hat\theta - m) + (m - \theta))^2]
  - = E[(\hat\theta - m)^2] + 2 (m - \theta) E[\hat\theta - m] + (m - \theta)^2
  - math: = E[(\hat\theta - m)^2] + (m - \theta)^2
    why: deviations from the mean have mean 0
  - = Var(\hat\theta) + (E[\hat\theta] - \theta)^2
