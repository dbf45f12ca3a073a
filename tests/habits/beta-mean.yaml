assume: [\alpha > 0, \beta > 0]
steps: |
  \frac{\Gamma(\alpha+\beta)}{\Gamma(\alpha) \cdot \Gamma(\beta)} \cdot \frac{\Gamma(\alpha+1) \, \Gamma(\beta)}{\Gamma(\alpha+\beta+1)}
  &= \frac{\Gamma(\alpha+\beta)}{\Gamma(\alpha)} \cdot \frac{\alpha \, \Gamma(\alpha)}{(\alpha+\beta) \, \Gamma(\alpha+\beta)} \\
  &= {\alpha \over \alpha + \beta}
