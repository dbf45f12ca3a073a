title: The mean and variance of the slope
text: The slope is a weighted sum of the responses, with weights $c_i$ that the predictor fixes.
declare:
  uncorrelated: [\varepsilon_i]
define:
  - Y_i = \beta_0 + \beta_1 x_i + \varepsilon_i
  - S_{xx} = \sum (x_i - \bar{x})^2
  - c_i = \frac{x_i - \bar{x}}{S_{xx}}
  - \hat\beta_1 = \sum c_i Y_i
assume:
  - E[\varepsilon_i] = 0
  - Var(\varepsilon_i) = \sigma^2
parts:
  - name: mean
    steps:
      - E[\hat\beta_1]
      - = \sum c_i E[Y_i]
      - = \sum c_i (\beta_0 + \beta_1 x_i)
      - = \beta_0 \sum c_i + \beta_1 \sum c_i x_i
      - math: = \beta_1
        why: the first sum is 0 and the second is 1
  - name: variance
    steps:
      - Var(\hat\beta_1)
      - = \sum c_i^2 Var(Y_i)
      - = \sigma^2 \frac{\sum (x_i - \bar{x})^2}{S_{xx}^2}
      - = \frac{\sigma^2}{S_{xx}}
