assume: p_k > 0
steps: |
  \frac{\partial}{\partial p_j} \left[ -\sum_{k=1}^K p_k \ln p_k + \lambda \left( \sum_{k=1}^K p_k - 1 \right) \right] = 0
  \therefore \; -\ln p_j - 1 + \lambda = 0
  \Rightarrow \quad p_j = e^{\lambda - 1}, \quad j = 1, \ldots, K
