title: The short form of the sum of squares
text: It needs only one pass over the data.
goal: \sum x_i^2 - n\bar{x}^2
points: 4
hints:
  - Multiply out the square, then split the sum.
  - The sum of the $x_i$ is $n\bar{x}$.
steps:
  - \sum_{i=1}^{n} (x_i - \bar{x})^2
  - \sum (x_i^2 - 2\bar{x} x_i + \bar{x}^2)
  - \sum x_i^2 - 2\bar{x} \sum x_i + n\bar{x}^2
  - \sum x_i^2 - 2n\bar{x}^2 + n\bar{x}^2
  - \sum x_i^2 - n\bar{x}^2
