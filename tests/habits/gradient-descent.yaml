define:
  - h_\theta(x) = \theta_0 + \theta_1 x
  - J(\theta_0, \theta_1) = \frac{1}{2m} \sum_{i=1}^m \left( h_\theta(x^{(i)}) - y^{(i)} \right)^2
steps: |
  \frac{\partial}{\partial \theta_1} J(\theta_0, \theta_1) &= \frac{1}{2m} \sum_{i=1}^m 2 \left( h_\theta(x^{(i)}) - y^{(i)} \right) \cdot \frac{\partial}{\partial \theta_1} h_\theta(x^{(i)}) \\
  &= \frac{1}{m} \sum_{i=1}^m \big( h_\theta(x^{(i)}) - y^{(i)} \big) \, x^{(i)}
