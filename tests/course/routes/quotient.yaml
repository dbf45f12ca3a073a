model: |
  assume: x > 0
  steps: |
    \frac{d}{dx} \frac{x^2 + 1}{x}
    \frac{2x \cdot x - (x^2 + 1)}{x^2}
    \frac{x^2 - 1}{x^2}
    1 - \frac{1}{x^2}
honest:
  divided out first: |
    \frac{d}{dx} (x + 1/x)
    1 - 1/x^2
  as a product: |
    \frac{d}{dx} ((x^2+1) x^{-1})
    2x x^{-1} - (x^2+1) x^{-2}
    2 - 1 - x^{-2}
    1 - 1/x^2
cheats:
  the bare answer: |
    1 - 1/x^2
