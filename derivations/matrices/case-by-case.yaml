title: Least squares, one case at a time
text: Each case has a response $y_i$ and a vector $x_i$ of predictors.
declare:
  vector: {x_i: p, \beta: p}
  independent: \varepsilon_i
parts:
  - name: estimator
    solve_for: \hat\beta
    steps:
      - \nabla_{\hat\beta} \sum_{i=1}^{n} (y_i - x_i^\top \hat\beta)^2 = 0
      - -2 \sum x_i (y_i - x_i^\top \hat\beta) = 0
      - \left(\sum x_i x_i^\top\right) \hat\beta = \sum x_i y_i
      - \hat\beta = \left(\sum x_i x_i^\top\right)^{-1} \sum x_i y_i
  - name: error
    text: Under the model, the estimator misses by a weighted sum of the errors.
    using: [estimator]
    assume: y_i = x_i^\top \beta + \varepsilon_i
    steps:
      - \hat\beta - \beta
      - \left(\sum x_i x_i^\top\right)^{-1} \sum x_i (x_i^\top \beta + \varepsilon_i) - \beta
      - \left(\sum x_i x_i^\top\right)^{-1} \sum x_i \varepsilon_i
  - name: sandwich
    text: Its variance, where each error may have a variance of its own.
    define: Q = \sum x_i x_i^\top
    assume: \operatorname{Var}(\varepsilon_i) = \sigma_i^2
    steps:
      - \operatorname{Var}\left(Q^{-1} \sum x_i \varepsilon_i\right)
      - Q^{-1} \operatorname{Var}\left(\sum x_i \varepsilon_i\right) Q^{-1}
      - Q^{-1} \left(\sum \sigma_i^2 x_i x_i^\top\right) Q^{-1}
