define: Sxx = sum((x[i] - mean(x))^2)
steps: |
  sum((x[i] - xbar) * (b0 + b1*x[i])) / Sxx
  (b0*sum(x[i] - xbar) + b1*sum((x[i] - xbar)*x[i])) / Sxx
  b1
