model: regression/normal-equations
honest:
  by substitution: |
    \sum (y_i - a_0 - a_1 x_i) = 0 \land \sum x_i (y_i - a_0 - a_1 x_i) = 0
    n a_0 + a_1 \sum x_i = \sum y_i \land a_0 \sum x_i + a_1 \sum x_i^2 = \sum x_i y_i
    a_0 = \bar{y} - a_1 \bar{x} \land a_0 \sum x_i + a_1 \sum x_i^2 = \sum x_i y_i
    a_0 = \bar{y} - a_1 \bar{x} \land (\bar{y} - a_1 \bar{x}) \sum x_i + a_1 \sum x_i^2 = \sum x_i y_i
    a_0 = \bar{y} - a_1 \bar{x} \land a_1 (\sum x_i^2 - n \bar{x}^2) = \sum x_i y_i - n \bar{x} \bar{y}
    a_0 = \bar{y} - a_1 \bar{x} \land a_1 = \frac{\sum x_i y_i - n \bar{x} \bar{y}}{\sum x_i^2 - n \bar{x}^2}
  by elimination: |
    -2 \sum (y_i - a_0 - a_1 x_i) = 0 \land -2 \sum x_i (y_i - a_0 - a_1 x_i) = 0
    n a_0 + a_1 \sum x_i = \sum y_i \land a_0 \sum x_i + a_1 \sum x_i^2 = \sum x_i y_i
    n a_0 + a_1 \sum x_i = \sum y_i \land a_1 (n \sum x_i^2 - (\sum x_i)^2) = n \sum x_i y_i - \sum x_i \sum y_i
    GOAL
  centred: |
    \sum (y_i - a_0 - a_1 x_i) = 0 \land \sum x_i (y_i - a_0 - a_1 x_i) = 0
    a_0 = \bar{y} - a_1 \bar{x} \land \sum x_i (y_i - a_0 - a_1 x_i) = 0
    a_0 = \bar{y} - a_1 \bar{x} \land \sum x_i (y_i - \bar{y} - a_1 (x_i - \bar{x})) = 0
    a_0 = \bar{y} - a_1 \bar{x} \land \sum (x_i - \bar{x})(y_i - \bar{y}) = a_1 \sum (x_i - \bar{x})^2
    a_0 = \bar{y} - a_1 \bar{x} \land a_1 = \frac{\sum (x_i - \bar{x})(y_i - \bar{y})}{\sum (x_i - \bar{x})^2}
  by the inverse: |
    \sum (y_i - a_0 - a_1 x_i) = 0 \land \sum x_i (y_i - a_0 - a_1 x_i) = 0
    \begin{pmatrix} n & \sum x_i \\ \sum x_i & \sum x_i^2 \end{pmatrix} \begin{pmatrix} a_0 \\ a_1 \end{pmatrix} = \begin{pmatrix} \sum y_i \\ \sum x_i y_i \end{pmatrix}
    \begin{pmatrix} a_0 \\ a_1 \end{pmatrix} = \begin{pmatrix} n & \sum x_i \\ \sum x_i & \sum x_i^2 \end{pmatrix}^{-1} \begin{pmatrix} \sum y_i \\ \sum x_i y_i \end{pmatrix}
    GOAL
  one equation at a time: |
    \implies \sum (y_i - a_0 - a_1 x_i) = 0
    \sum y_i - n a_0 - a_1 \sum x_i = 0
    a_0 = \bar{y} - a_1 \bar{x}
    a_0 = \bar{y} - a_1 \bar{x} \land \sum x_i (y_i - a_0 - a_1 x_i) = 0
    a_0 = \bar{y} - a_1 \bar{x} \land \sum x_i y_i - (\bar{y} - a_1 \bar{x}) \sum x_i - a_1 \sum x_i^2 = 0
    GOAL
cheats:
  the bare answer: GOAL
  swapped and rescaled: |
    \frac{\partial S_r}{\partial a_1} = 0 \land \frac{\partial S_r}{\partial a_0} = 0
    n \frac{\partial S_r}{\partial a_1} = 0 \land \frac{\partial S_r}{\partial a_0} = 0
    n \frac{\partial S_r}{\partial a_1} = 0 \land (n + 1) \frac{\partial S_r}{\partial a_0} = 0
    n a_0 = n \bar{y} - n a_1 \bar{x} \land a_1 (n \sum x_i^2 - (\sum x_i)^2) = n \sum x_i y_i - \sum x_i \sum y_i
    GOAL
  one added to the other: |
    \frac{\partial S_r}{\partial a_0} + \frac{\partial S_r}{\partial a_1} = 0 \land \frac{\partial S_r}{\partial a_0} = 0
    GOAL
  one dropped: |
    \implies \frac{\partial S_r}{\partial a_0} = 0
    GOAL
  beside the first line: |
    \frac{\partial S_r}{\partial a_0} = 0 \land \frac{\partial S_r}{\partial a_1} = 0 \land GOAL
    GOAL
partial:
  as far as the normal equations:
    share: [0.4, 0.75]
    steps: |
      \sum (y_i - a_0 - a_1 x_i) = 0 \land \sum x_i (y_i - a_0 - a_1 x_i) = 0
      n a_0 + a_1 \sum x_i = \sum y_i \land a_0 \sum x_i + a_1 \sum x_i^2 = \sum x_i y_i
  one answer at a time, with no working:
    share: [0.2, 0.6]
    steps: |
      a_0 = \bar{y} - a_1 \bar{x} \land \frac{\partial S_r}{\partial a_1} = 0
      GOAL
  the derivatives and a leap:
    share: [0.2, 0.4]
    steps: |
      \sum (y_i - a_0 - a_1 x_i) = 0 \land \sum x_i (y_i - a_0 - a_1 x_i) = 0
      GOAL
  a lost n:
    share: [0.6, 0.85]
    steps: |
      \sum (y_i - a_0 - a_1 x_i) = 0 \land \sum x_i (y_i - a_0 - a_1 x_i) = 0
      a_0 + a_1 \sum x_i = \sum y_i \land a_0 \sum x_i + a_1 \sum x_i^2 = \sum x_i y_i
      a_0 = \sum y_i - a_1 \sum x_i \land a_1 (\sum x_i^2 - (\sum x_i)^2) = \sum x_i y_i - \sum x_i \sum y_i
      a_0 = \sum y_i - a_1 \sum x_i \land a_1 = \frac{\sum x_i y_i - \sum x_i \sum y_i}{\sum x_i^2 - (\sum x_i)^2}
