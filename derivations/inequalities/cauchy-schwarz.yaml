title: The Cauchy–Schwarz inequality
text: The gap between its two sides is a sum of squares. For centred data it keeps a correlation within ±1.
steps:
  - \sum_i a_i^2 \sum_j b_j^2 - \left( \sum_i a_i b_i \right)^2
  - = \sum_i \sum_j (a_i^2 b_j^2 - a_i b_i a_j b_j)
  - math: = \frac{1}{2} \sum_i \sum_j (a_i^2 b_j^2 - 2 a_i b_i a_j b_j + a_j^2 b_i^2)
    why: swapping $i$ and $j$ leaves a double sum as it is
  - = \frac{1}{2} \sum_i \sum_j (a_i b_j - a_j b_i)^2
  - \ge 0
