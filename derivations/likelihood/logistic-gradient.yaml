title: The gradient of logistic regression
text: It has the same shape as in least squares, the residual times the predictor.
define:
  - z_i = a + b x_i
  - p_i = \frac{1}{1 + e^{-z_i}}
  - \ell = \sum [y_i \log p_i + (1 - y_i) \log(1 - p_i)]
steps:
  - \frac{\partial \ell}{\partial b}
  - = \frac{\partial}{\partial b} \sum \left[ y_i \log \frac{p_i}{1 - p_i} + \log(1 - p_i) \right]
  - math: = \frac{\partial}{\partial b} \sum [y_i z_i - \log(1 + e^{z_i})]
    why: the log-odds are $z_i$
  - = \sum \left[ y_i x_i - \frac{e^{z_i}}{1 + e^{z_i}} x_i \right]
  - = \sum (y_i - p_i) x_i
