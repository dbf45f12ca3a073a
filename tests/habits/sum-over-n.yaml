define: E(w) = \frac{1}{2} \sum_{n=1}^{N} \{ w x_n - t_n \}^2
solve_for: w
steps: |
  \frac{\partial E}{\partial w} = 0
  \sum_{n=1}^{N} \{ w x_n - t_n \} x_n = 0
  w = \frac{\sum_n t_n x_n}{\sum_n x_n^2}
