model: |
  declare: {random: X}
  assume: ['E[X] = \lambda', \lambda > 0]
  define: \ell(\lambda) = X \ln\lambda - \lambda
  steps: |
    -E[\ell''(\lambda)]
    -E[\frac{d}{d\lambda}(X/\lambda - 1)]
    -E[-X/\lambda^2]
    E[X]/\lambda^2
    \lambda/\lambda^2
    1/\lambda
honest:
  with a name for it: |
    I(\lambda) = START
    = -E[\frac{d}{d\lambda}(X/\lambda - 1)]
    = -E[-X/\lambda^2]
    = E[X]/\lambda^2
    = 1/\lambda
  the derivatives worked out beforehand: |
    \ell'(\lambda) = X/\lambda - 1
    \ell''(\lambda) = -X/\lambda^2
    START = E[X]/\lambda^2
    = \lambda/\lambda^2
    = 1/\lambda
cheats:
  a name for the answer: |
    I(\lambda) = 1/\lambda
partial:
  a slip whose own arithmetic is right:
    share: [0.85, 0.85]
    steps: |
      -E[\frac{d}{d\lambda}(X/\lambda - 1)]
      -E[-X/\lambda^2]
      -E[X]/\lambda^2 = -\lambda/\lambda^2
      = -1/\lambda
