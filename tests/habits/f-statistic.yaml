define:
  - R^2 = 1 - \text{SSE}/\text{SST}
steps: |
  F &= \frac{(\text{SST} - \text{SSE})/p}{\text{SSE}/(n - p - 1)} \\
  &= \frac{R^2 / p}{(1 - R^2)/(n - p - 1)} \\
  &= \frac{n-p-1}{p} \times \frac{R^2}{1-R^2}
