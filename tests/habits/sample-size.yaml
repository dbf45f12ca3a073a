assume: [\sigma > 0, E > 0, 'z_{\alpha/2} > 0', n > 0]
steps: |
  z_{\alpha/2} \frac{\sigma}{\sqrt{n}} \leqslant E
  \sqrt{n} \geqslant \frac{z_{\alpha/2} \, \sigma}{E}
  n \geq \left( \frac{z_{\alpha/2} \sigma}{E} \right)^{\!2}
