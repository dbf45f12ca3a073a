title: The variance without a mean
text: The sample variance is half the average squared difference between two observations.
assume: n \ge 2
steps:
  - \frac{1}{n(n-1)} \sum_{i < j} (x_i - x_j)^2
  - math: = \frac{1}{2n(n-1)} \sum_{i=1}^{n} \sum_{j=1}^{n} (x_i - x_j)^2
    why: each pair now counts twice, and the diagonal adds nothing
  - = \frac{1}{2n(n-1)} \sum_{i=1}^{n} \sum_{j=1}^{n} (x_i^2 - 2 x_i x_j + x_j^2)
  - = \frac{1}{2n(n-1)} \left[ 2n \sum x_i^2 - 2 \left( \sum x_i \right)^2 \right]
  - = \frac{1}{n-1} \sum (x_i - \bar{x})^2
