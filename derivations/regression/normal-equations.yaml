title: The normal equations of a straight line
text: >
  Setting both derivatives of $S_r$ to 0 gives two linear equations in $a_0$ and $a_1$.
  In matrix form they yield to Cramer's rule.
define: S_r = \sum_{i=1}^n (y_i - a_0 - a_1 x_i)^2
solve_for: [a_0, a_1]
points: 10
hints:
  - Split each sum, and move the terms without an unknown to the right.
  - Mind that $\sum x_i^2$ squares first and adds afterwards.
steps:
  - - \frac{\partial S_r}{\partial a_0} = 0
    - \frac{\partial S_r}{\partial a_1} = 0
  - math:
      - \sum_{i=1}^n 2(y_i - a_0 - a_1 x_i)(-1) = 0
      - \sum_{i=1}^n 2(y_i - a_0 - a_1 x_i)(-x_i) = 0
    why: chain rule
  - - -2\sum_{i=1}^n y_i + 2\sum_{i=1}^n a_0 + 2\sum_{i=1}^n a_1 x_i = 0
    - -2\sum_{i=1}^n x_i y_i + 2\sum_{i=1}^n a_0 x_i + 2\sum_{i=1}^n a_1 x_i^2 = 0
  - - \sum_{i=1}^n a_0 + \sum_{i=1}^n a_1 x_i = \sum_{i=1}^n y_i
    - \sum_{i=1}^n a_0 x_i + \sum_{i=1}^n a_1 x_i^2 = \sum_{i=1}^n x_i y_i
  - - n a_0 + a_1 \sum_{i=1}^n x_i = \sum_{i=1}^n y_i
    - a_0 \sum_{i=1}^n x_i + a_1 \sum_{i=1}^n x_i^2 = \sum_{i=1}^n x_i y_i
  - \begin{bmatrix} n & \sum x_i \\ \sum x_i & \sum x_i^2 \end{bmatrix} \begin{bmatrix} a_0 \\ a_1 \end{bmatrix} = \begin{bmatrix} \sum y_i \\ \sum x_i y_i \end{bmatrix}
  - math:
      - a_0 = \frac{\begin{vmatrix} \sum y_i & \sum x_i \\ \sum x_i y_i & \sum x_i^2 \end{vmatrix}}{\begin{vmatrix} n & \sum x_i \\ \sum x_i & \sum x_i^2 \end{vmatrix}}
      - a_1 = \frac{\begin{vmatrix} n & \sum y_i \\ \sum x_i & \sum x_i y_i \end{vmatrix}}{\begin{vmatrix} n & \sum x_i \\ \sum x_i & \sum x_i^2 \end{vmatrix}}
    why: Cramer's rule
  - - a_1 = \frac{n \sum x_i y_i - \sum x_i \sum y_i}{n \sum x_i^2 - \left(\sum x_i\right)^2}
    - a_0 = \frac{\sum y_i}{n} - a_1 \frac{\sum x_i}{n}
  - - a_1 = \frac{n \sum x_i y_i - \sum x_i \sum y_i}{n \sum x_i^2 - \left(\sum x_i\right)^2}
    - a_0 = \bar{y} - a_1 \bar{x}
