title: Total, explained and residual variation
text: The normal equations remove the cross term, and the total sum of squares falls into two.
define:
  - \hat{y}_i = a + b x_i
  - TSS = \sum (y_i - \bar{y})^2
  - ESS = \sum (\hat{y}_i - \bar{y})^2
  - RSS = \sum (y_i - \hat{y}_i)^2
assume:
  - \sum (y_i - \hat{y}_i) = 0
  - \sum x_i (y_i - \hat{y}_i) = 0
steps:
  - TSS = \sum [(y_i - \hat{y}_i) + (\hat{y}_i - \bar{y})]^2
  - = RSS + 2 \sum (y_i - \hat{y}_i)(\hat{y}_i - \bar{y}) + ESS
  - = RSS + 2 (a - \bar{y}) \sum (y_i - \hat{y}_i) + 2 b \sum x_i (y_i - \hat{y}_i) + ESS
  - = RSS + ESS
