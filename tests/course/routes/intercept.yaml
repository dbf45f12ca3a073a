model: regression/least-squares-line
part: intercept
honest:
  terse: |
    -2 \sum (y_i - \hat\beta_0 - \hat\beta_1 x_i) = 0
    \sum y_i - n\hat\beta_0 - \hat\beta_1 \sum x_i = 0
    \hat\beta_0 = \bar{y} - \hat\beta_1 \bar{x}
  by means: |
    -2 \sum (y_i - \hat\beta_0 - \hat\beta_1 x_i) = 0
    \sum y_i = n\hat\beta_0 + \hat\beta_1 \sum x_i
    \bar{y} = \hat\beta_0 + \hat\beta_1 \bar{x}
    \hat\beta_0 = \bar{y} - \hat\beta_1 \bar{x}
  means at once: |
    -2 \sum (y_i - \hat\beta_0 - \hat\beta_1 x_i) = 0
    n\bar{y} - n\hat\beta_0 - n\hat\beta_1 \bar{x} = 0
    \hat\beta_0 = \bar{y} - \hat\beta_1 \bar{x}
  by fitted values: |
    \sum 2 (y_i - \hat{y}_i)(-1) = 0
    \sum y_i = \sum \hat{y}_i
    \sum y_i = \sum (\hat\beta_0 + \hat\beta_1 x_i)
    n\bar{y} = n\hat\beta_0 + n\hat\beta_1 \bar{x}
    \hat\beta_0 = \bar{y} - \hat\beta_1 \bar{x}
  multiplied out before the derivative: |
    \frac{\partial}{\partial \hat\beta_0} \sum (y_i - \hat\beta_0 - \hat\beta_1 x_i)^2 = 0
    \frac{\partial}{\partial \hat\beta_0} \sum (y_i^2 + \hat\beta_0^2 + \hat\beta_1^2 x_i^2 - 2 y_i \hat\beta_0 - 2 \hat\beta_1 x_i y_i + 2 \hat\beta_0 \hat\beta_1 x_i) = 0
    \sum (2\hat\beta_0 - 2 y_i + 2\hat\beta_1 x_i) = 0
    2n\hat\beta_0 - 2 \sum y_i + 2\hat\beta_1 \sum x_i = 0
    \hat\beta_0 = \frac{\sum y_i - \hat\beta_1 \sum x_i}{n}
  with arrows: |
    \implies -2 \sum (y_i - \hat\beta_0 - \hat\beta_1 x_i) = 0
    \implies \sum y_i - n\hat\beta_0 - \hat\beta_1 \sum x_i = 0
    \implies n\hat\beta_0 = \sum y_i - \hat\beta_1 \sum x_i
    \implies \hat\beta_0 = \frac{\sum y_i}{n} - \hat\beta_1 \frac{\sum x_i}{n}
    = \bar{y} - \hat\beta_1 \bar{x}
  the derivative on the first line: |
    \frac{\partial RSS}{\partial \hat\beta_0} = -2 \sum (y_i - \hat\beta_0 - \hat\beta_1 x_i) = 0
    \sum y_i - n\hat\beta_0 - \hat\beta_1 \sum x_i = 0
    \hat\beta_0 = \frac{1}{n} (\sum y_i - \hat\beta_1 \sum x_i) = \bar{y} - \hat\beta_1 \bar{x}
  an answer that keeps its sum: |
    \sum (y_i - \hat\beta_0 - \hat\beta_1 x_i) = 0
    \sum (y_i - \hat\beta_1 x_i) = n\hat\beta_0
    \hat\beta_0 = \frac{1}{n} \sum (y_i - \hat\beta_1 x_i)
  with residuals:
    define: r_i = y_i - \hat\beta_0 - \hat\beta_1 x_i
    steps: |
      -2 \sum r_i = 0
      \sum y_i - n\hat\beta_0 - \hat\beta_1 \sum x_i = 0
      n\hat\beta_0 = n\bar{y} - n\hat\beta_1 \bar{x}
      \hat\beta_0 = \bar{y} - \hat\beta_1 \bar{x}
cheats:
  the bare answer: GOAL
  rescaling: |
    2 \frac{\partial RSS}{\partial \hat\beta_0} = 0
    \frac{1}{n} \frac{\partial RSS}{\partial \hat\beta_0} = 0
    0 = -\frac{\partial RSS}{\partial \hat\beta_0}
    2n\hat\beta_0 = 2n(\bar{y} - \hat\beta_1 \bar{x})
    n\hat\beta_0 = n(\bar{y} - \hat\beta_1 \bar{x})
    GOAL
  rescaling by a bracket: |
    (1 + \bar{x}^2) \frac{\partial RSS}{\partial \hat\beta_0} = 0
    (1 + \bar{x}^2) \hat\beta_0 = (1 + \bar{x}^2)(\bar{y} - \hat\beta_1 \bar{x})
    GOAL
  a term on both sides: |
    \frac{\partial RSS}{\partial \hat\beta_0} + \hat\beta_0 = \hat\beta_0
    \frac{\partial RSS}{\partial \hat\beta_0} + \bar{y} - \hat\beta_1 \bar{x} = \bar{y} - \hat\beta_1 \bar{x}
    \hat\beta_0 + 1 = \bar{y} - \hat\beta_1 \bar{x} + 1
    GOAL
  the answer with its terms moved about: |
    \hat\beta_0 + \hat\beta_1 \bar{x} - \bar{y} = 0
    \hat\beta_0 + \hat\beta_1 \bar{x} = \bar{y}
    \hat\beta_0 - \bar{y} = -\hat\beta_1 \bar{x}
    GOAL
  an answer, and then better ones: |
    \hat\beta_0 = \frac{1}{n} \sum (y_i - \hat\beta_1 x_i)
    \hat\beta_0 = \frac{\sum y_i - \hat\beta_1 \sum x_i}{n}
    GOAL
  by way of a truism: |
    \implies 0 = 0
    GOAL
  by way of a square: |
    \implies \hat\beta_0^2 \ge 0
    GOAL
  beside the first line: |
    \frac{\partial RSS}{\partial \hat\beta_0} = 0 \land GOAL
    GOAL
  or the first line: |
    \frac{\partial RSS}{\partial \hat\beta_0} = 0 \lor GOAL
    GOAL
  a blend: |
    \hat\beta_0 = \bar{y} - \hat\beta_1 \bar{x} - \frac{\partial RSS}{\partial \hat\beta_0}
    GOAL
  the unknown on both sides: |
    2 \frac{\partial RSS}{\partial \hat\beta_0} - \frac{\partial RSS}{\partial \hat\beta_0} = 0
    2 \hat\beta_0 = \bar{y} - \hat\beta_1 \bar{x} + \hat\beta_0
    GOAL
  the answer with totals: |
    n \hat\beta_0 = n \bar{y} - n \hat\beta_1 \bar{x}
    \hat\beta_0 = \frac{\sum y_i}{n} - \hat\beta_1 \frac{\sum x_i}{n}
    GOAL
  the name unfolded: |
    \frac{\partial}{\partial \hat\beta_0} \sum (y_i - \hat{y}_i)^2 = 0
    \frac{\partial}{\partial \hat\beta_0} \sum (y_i - \hat\beta_0 - \hat\beta_1 x_i)^2 = 0
    GOAL
  squared: |
    (\frac{\partial RSS}{\partial \hat\beta_0})^2 = 0
    (\hat\beta_0 - \bar{y} + \hat\beta_1 \bar{x})^2 = 0
    GOAL
  through a function: |
    \exp(\frac{\partial RSS}{\partial \hat\beta_0}) = 1
    \exp(\hat\beta_0) = \exp(\bar{y} - \hat\beta_1 \bar{x})
    GOAL
  a wrong answer: \hat\beta_0 = \bar{y} + \hat\beta_1 \bar{x}
  the sum of squares defined anew:
    define: RSS = (\hat\beta_0 - \bar{y} + \hat\beta_1 \bar{x})^2
    steps: |
      2 (\hat\beta_0 - \bar{y} + \hat\beta_1 \bar{x}) = 0
      GOAL
  the unknown defined:
    define: \hat\beta_0 = \bar{y} - \hat\beta_1 \bar{x}
    steps: |
      0 = 0
      GOAL
  the answer put in:
    steps:
      - {math: 0 = 0, at: '\hat\beta_0 = \bar{y} - \hat\beta_1 \bar{x}'}
      - GOAL
partial:
  the derivative alone:
    share: [0.15, 0.35]
    steps: -2 \sum (y_i - \hat\beta_0 - \hat\beta_1 x_i) = 0
  the derivative and a leap:
    share: [0.2, 0.4]
    steps: |
      -2 \sum (y_i - \hat\beta_0 - \hat\beta_1 x_i) = 0
      \sum (y_i - \hat\beta_0 - \hat\beta_1 x_i) = 0
      GOAL
  stops half way:
    share: [0.45, 0.75]
    steps: |
      -2 \sum (y_i - \hat\beta_0 - \hat\beta_1 x_i) = 0
      \sum y_i - n\hat\beta_0 - \hat\beta_1 \sum x_i = 0
  a sign in the derivative:
    share: [0.75, 0.85]
    steps: |
      -2 \sum (y_i - \hat\beta_0 + \hat\beta_1 x_i) = 0
      \sum y_i - n\hat\beta_0 + \hat\beta_1 \sum x_i = 0
      n\hat\beta_0 = \sum y_i + \hat\beta_1 \sum x_i
      \hat\beta_0 = \bar{y} + \hat\beta_1 \bar{x}
  a lost n:
    share: [0.7, 0.85]
    steps: |
      -2 \sum (y_i - \hat\beta_0 - \hat\beta_1 x_i) = 0
      \sum y_i - \hat\beta_0 - \hat\beta_1 \sum x_i = 0
      \hat\beta_0 = \sum y_i - \hat\beta_1 \sum x_i
      \hat\beta_0 = n\bar{y} - n\hat\beta_1 \bar{x}
  a slip on the last line:
    share: [0.7, 0.85]
    steps: |
      -2 \sum (y_i - \hat\beta_0 - \hat\beta_1 x_i) = 0
      \sum y_i - n\hat\beta_0 - \hat\beta_1 \sum x_i = 0
      \hat\beta_0 = \bar{y} + \hat\beta_1 \bar{x}
  the derivative and a guess:
    share: [0.15, 0.35]
    steps: |
      -2 \sum (y_i - \hat\beta_0 - \hat\beta_1 x_i) = 0
      \hat\beta_0 = \sum (y_i - 7 \hat\beta_1 x_i)
