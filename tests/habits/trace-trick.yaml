declare:
  matrix: {\Sigma: [p, p]}
  vector: {x: p, \mu: p}
  positive_definite: \Sigma
steps: |
  -\tfrac{1}{2} \log |\boldsymbol{\Sigma}| - \tfrac{1}{2} (\mathbf{x} - \boldsymbol\mu)^\top \boldsymbol\Sigma^{-1} (\mathbf{x} - \boldsymbol\mu)
  = \tfrac{1}{2} \log \left| \boldsymbol\Sigma^{-1} \right| - \tfrac{1}{2} \operatorname{Tr}\left[ \boldsymbol\Sigma^{-1} (\mathbf{x} - \boldsymbol\mu)(\mathbf{x} - \boldsymbol\mu)^\top \right]
