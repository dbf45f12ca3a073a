model: |
  define: \ell(\lambda) = n \ln\lambda - \lambda \sum x_i
  solve_for: \lambda
  steps: |
    \ell'(\lambda) = 0
    \frac{n}{\lambda} - \sum x_i = 0
    \frac{n}{\lambda} = \sum x_i
    \lambda = \frac{n}{\sum x_i}
honest:
  a hat on the answer: |
    n/\lambda - \sum x_i = 0
    n/\lambda = \sum x_i
    \hat\lambda_{MLE} = n/\sum x_i
  a hat throughout: |
    n/\hat\lambda - \sum x_i = 0
    n/\hat\lambda = \sum x_i
    \hat\lambda = n/\sum x_i
  the derivative first, and then set to 0: |
    \ell'(\lambda) = n \cdot \frac{1}{\lambda} - \sum x_i
    = n/\lambda - \sum x_i
    n/\lambda = \sum x_i
    \lambda = n/\sum x_i
  the derivative, and then the first line again: |
    \ell'(\lambda) = n/\lambda - \sum x_i
    START
    n/\lambda = \sum x_i
    \lambda = n/\sum x_i
  true lines beside the work: |
    \ell(\lambda) = n \ln\lambda - \lambda \sum x_i
    n/\lambda - \sum x_i = 0
    n/\lambda = \sum x_i
    \lambda = n/\sum x_i
    \ell''(\lambda) = -n/\lambda^2
    < 0
cheats:
  a true line, and the answer: |
    \ell(\lambda) = n \ln\lambda - \lambda \sum x_i
    \hat\lambda = n/\sum x_i
partial:
  a slip in the derivative that is worked out first:
    share: [0.85, 0.85]
    steps: |
      \ell'(\lambda) = n/\lambda + \sum x_i
      n/\lambda = -\sum x_i
      \lambda = -n/\sum x_i
  a false derivative with the right zero:
    share: [0.85, 0.85]
    steps: |
      \ell'(\lambda) = \sum x_i - n/\lambda
      n/\lambda = \sum x_i
      \lambda = n/\sum x_i
  a false line beside the work:
    share: [0.85, 0.85]
    steps: |
      n/\lambda - \sum x_i = 0
      n/\lambda = \sum x_i
      \lambda = n/\sum x_i
      \ell''(\lambda) = n/\lambda^2
