title: What the residuals of a fitted line add up to
text: The residuals sum to 0 and are orthogonal to the predictor, and so to the fitted values too.
define:
  - S_{xx} = \sum (x_i - \bar{x})^2
  - S_{xy} = \sum (x_i - \bar{x})(y_i - \bar{y})
  - b = S_{xy} / S_{xx}
  - a = \bar{y} - b \bar{x}
  - \hat{y}_i = a + b x_i
  - e_i = y_i - \hat{y}_i
parts:
  - name: sum
    steps:
      - \sum e_i
      - = \sum (y_i - a - b x_i)
      - = n \bar{y} - n a - n b \bar{x}
      - = 0
  - name: against the predictor
    steps:
      - \sum x_i e_i
      - math: = \sum (x_i - \bar{x}) e_i
        why: the residuals sum to 0
      - = \sum (x_i - \bar{x}) [(y_i - \bar{y}) - b (x_i - \bar{x})]
      - = S_{xy} - b S_{xx}
      - = 0
  - name: against the fit
    steps:
      - \sum \hat{y}_i e_i
      - = a \sum e_i + b \sum x_i e_i
      - = 0
