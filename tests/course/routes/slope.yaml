model: regression/least-squares-line
part: slope
honest:
  terse: |
    \sum x_i (y_i - \hat\beta_0 - \hat\beta_1 x_i) = 0
    \sum x_i (y_i - \bar{y}) = \hat\beta_1 \sum x_i (x_i - \bar{x})
    GOAL
  multiplied out: |
    -2 \sum x_i (y_i - \hat\beta_0 - \hat\beta_1 x_i) = 0
    \sum x_i y_i - \hat\beta_0 \sum x_i - \hat\beta_1 \sum x_i^2 = 0
    \sum x_i y_i - (\bar{y} - \hat\beta_1 \bar{x}) n \bar{x} - \hat\beta_1 \sum x_i^2 = 0
    \sum x_i y_i - n \bar{x} \bar{y} = \hat\beta_1 (\sum x_i^2 - n \bar{x}^2)
    \hat\beta_1 = \frac{\sum x_i y_i - n \bar{x} \bar{y}}{\sum x_i^2 - n \bar{x}^2}
    GOAL
  centred first: |
    \sum x_i (y_i - \hat\beta_0 - \hat\beta_1 x_i) = 0
    \sum x_i ((y_i - \bar{y}) - \hat\beta_1 (x_i - \bar{x})) = 0
    \sum (x_i - \bar{x}) ((y_i - \bar{y}) - \hat\beta_1 (x_i - \bar{x})) = 0
    \sum (x_i - \bar{x})(y_i - \bar{y}) = \hat\beta_1 \sum (x_i - \bar{x})^2
    GOAL
  with the usual names:
    define:
      - S_{xy} = \sum (x_i - \bar{x})(y_i - \bar{y})
      - S_{xx} = \sum (x_i - \bar{x})^2
    steps: |
      \sum x_i (y_i - \hat\beta_0 - \hat\beta_1 x_i) = 0
      \sum x_i (y_i - \bar{y} + \hat\beta_1 \bar{x} - \hat\beta_1 x_i) = 0
      \sum x_i (y_i - \bar{y}) - \hat\beta_1 \sum x_i (x_i - \bar{x}) = 0
      S_{xy} = \hat\beta_1 S_{xx}
      \hat\beta_1 = \frac{S_{xy}}{S_{xx}}
  with the intercept put in by at:
    steps:
      - \sum x_i (y_i - \hat\beta_0 - \hat\beta_1 x_i) = 0
      - math: \sum x_i (y_i - \bar{y} + \hat\beta_1 \bar{x} - \hat\beta_1 x_i) = 0
        at: \hat\beta_0 = \bar{y} - \hat\beta_1 \bar{x}
      - \sum x_i (y_i - \bar{y}) = \hat\beta_1 \sum x_i (x_i - \bar{x})
      - GOAL
cheats:
  the goal copied: GOAL
  the goal multiplied up: |
    \sum (x_i - \bar{x})(y_i - \bar{y}) - \hat\beta_1 \sum (x_i - \bar{x})^2 = 0
    \sum (x_i - \bar{x})(y_i - \bar{y}) = \hat\beta_1 \sum (x_i - \bar{x})^2
    GOAL
  the goal rescaled: |
    -\frac12 \frac{\partial RSS}{\partial \hat\beta_1} = 0
    2 \hat\beta_1 = \frac{2 \sum (x_i - \bar{x})(y_i - \bar{y})}{\sum (x_i - \bar{x})^2}
    \hat\beta_1 - \frac{\sum (x_i - \bar{x})(y_i - \bar{y})}{\sum (x_i - \bar{x})^2} = 0
    GOAL
  names for the goal:
    define: ['A = \sum (x_i - \bar{x})(y_i - \bar{y})', 'B = \sum (x_i - \bar{x})^2', C = A / B]
    steps: |
      \hat\beta_1 = C
      \hat\beta_1 = A / B
      GOAL
  halves: |
    \frac12 \frac{\partial RSS}{\partial \hat\beta_1} + \frac12 \frac{\partial RSS}{\partial \hat\beta_1} = 0
    2\hat\beta_1 - \hat\beta_1 = \frac{\sum (x_i - \bar{x})(y_i - \bar{y})}{\sum (x_i - \bar{x})^2}
    GOAL
  the unknown on both sides: |
    2\hat\beta_1 = \hat\beta_1 + \frac{\sum (x_i - \bar{x})(y_i - \bar{y})}{\sum (x_i - \bar{x})^2}
    GOAL
  a square written out: |
    \hat\beta_1 = \frac{\sum (y_i - \bar{y})(x_i - \bar{x})}{\sum (x_i - \bar{x})(x_i - \bar{x})}
    \hat\beta_1 = \frac{\frac1n \sum (x_i - \bar{x})(y_i - \bar{y})}{\frac1n \sum (x_i - \bar{x})^2}
    GOAL
  by way of the intercept: |
    \implies \hat\beta_0 = \bar{y} - \hat\beta_1 \bar{x}
    GOAL
partial:
  the derivative and a leap:
    share: [0.2, 0.4]
    steps: |
      -2 \sum x_i (y_i - \hat\beta_0 - \hat\beta_1 x_i) = 0
      GOAL
  not centred:
    share: [0.7, 0.9]
    steps: |
      \sum x_i (y_i - \hat\beta_0 - \hat\beta_1 x_i) = 0
      \sum x_i (y_i - \bar{y} + \hat\beta_1 \bar{x} - \hat\beta_1 x_i) = 0
      \sum x_i (y_i - \bar{y}) = \hat\beta_1 \sum x_i (x_i - \bar{x})
      \hat\beta_1 = \frac{\sum x_i (y_i - \bar{y})}{\sum x_i (x_i - \bar{x})}
  a sign not distributed:
    share: [0.6, 0.85]
    steps: |
      \sum x_i (y_i - \hat\beta_0 - \hat\beta_1 x_i) = 0
      \sum x_i (y_i - \bar{y} - \hat\beta_1 \bar{x} - \hat\beta_1 x_i) = 0
      \sum x_i (y_i - \bar{y}) - \hat\beta_1 \sum x_i (x_i + \bar{x}) = 0
      \sum x_i (y_i - \bar{y}) = \hat\beta_1 \sum x_i (x_i + \bar{x})
      \hat\beta_1 = \frac{\sum x_i (y_i - \bar{y})}{\sum x_i (x_i + \bar{x})}
