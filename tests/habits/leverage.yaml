define:
  - S_{XX} \equiv \sum (X_i - \bar X)^2
  - h_{ii} := \frac{1}{n} + \frac{(X_i - \bar X)^2}{S_{XX}}
steps: |
  \sum_{i=1}^n h_{ii} &= 1 + \frac{\sum_i (X_i - \bar X)^2}{S_{XX}} \nonumber \\[4pt]
  &\stackrel{\text{def}}{=} 1 + \frac{\cancel{S_{XX}}}{\cancel{S_{XX}}} \\
  &= \boxed{2}
