define: J = \frac{1}{2} \sum_{i=1}^m \Big( \sum_{k=1}^d \theta_k x_k^{(i)} - y^{(i)} \Big)^2
steps: |
  \frac{\partial J}{\partial \theta_j} = \sum_{i=1}^m \Big( \sum_{k=1}^d \theta_k x_k^{(i)} - y^{(i)} \Big) x_j^{(i)}
