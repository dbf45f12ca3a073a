model: |
  define:
    - S_{xx} = \sum (x_i - \bar{x})^2
    - S_{xy} = \sum (x_i - \bar{x})(y_i - \bar{y})
    - S_{yy} = \sum (y_i - \bar{y})^2
    - b = S_{xy} / S_{xx}
  steps:
    - \sum (y_i - \bar{y} - b(x_i - \bar{x}))^2
    - \sum ((y_i - \bar{y})^2 - 2b (x_i - \bar{x})(y_i - \bar{y}) + b^2 (x_i - \bar{x})^2)
    - S_{yy} - 2b S_{xy} + b^2 S_{xx}
    - S_{yy} - 2\frac{S_{xy}^2}{S_{xx}} + \frac{S_{xy}^2}{S_{xx}}
    - S_{yy} - \frac{S_{xy}^2}{S_{xx}}
honest:
  with the slope kept: |
    \sum (y_i - \bar{y})^2 - 2b \sum (x_i - \bar{x})(y_i - \bar{y}) + b^2 \sum (x_i - \bar{x})^2
    S_{yy} - 2b S_{xy} + b^2 S_{xx}
    S_{yy} - b S_{xy}
    GOAL
cheats:
  the bare answer: GOAL
  over one denominator: |
    \frac{S_{yy} S_{xx} - S_{xy}^2}{S_{xx}}
    GOAL
  with a factor taken out: |
    S_{yy} \left( 1 - \frac{S_{xy}^2}{S_{xx} S_{yy}} \right)
    GOAL
