title: The spread of the times 1 to n
text: This is the denominator of the slope when the predictor is time itself.
steps:
  - \sum_{i=1}^{n} \left( i - \frac{n+1}{2} \right)^2
  - = \sum_{i=1}^{n} i^2 - (n+1) \sum_{i=1}^{n} i + n \frac{(n+1)^2}{4}
  - = \frac{n(n+1)(2n+1)}{6} - \frac{n(n+1)^2}{2} + \frac{n(n+1)^2}{4}
  - = \frac{n(n^2 - 1)}{12}
