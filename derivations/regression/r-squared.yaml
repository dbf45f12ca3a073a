title: R² is the squared correlation
text: The share of the variation that a fitted line explains is the square of Pearson's $r$.
define:
  - S_{xx} = \sum (x_i - \bar{x})^2
  - S_{yy} = \sum (y_i - \bar{y})^2
  - S_{xy} = \sum (x_i - \bar{x})(y_i - \bar{y})
  - b = \frac{S_{xy}}{S_{xx}}
  - \hat{y}_i = \bar{y} + b (x_i - \bar{x})
  - r = \frac{S_{xy}}{\sqrt{S_{xx} S_{yy}}}
steps:
  - R^2 = 1 - \frac{\sum (y_i - \hat{y}_i)^2}{S_{yy}}
  - = 1 - \frac{\sum [(y_i - \bar{y}) - b (x_i - \bar{x})]^2}{S_{yy}}
  - = 1 - \frac{S_{yy} - 2 b S_{xy} + b^2 S_{xx}}{S_{yy}}
  - = \frac{2 b S_{xy} - b^2 S_{xx}}{S_{yy}}
  - = \frac{S_{xy}^2}{S_{xx} S_{yy}}
  - = r^2
