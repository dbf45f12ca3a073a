model: |
  steps: |
    \sum_{i=1}^n (2i - 1)
    2 \sum_{i=1}^n i - \sum_{i=1}^n 1
    2 \frac{n(n+1)}{2} - n
    n^2 + n - n
    n^2
honest:
  terse: |
    2 \sum_{i=1}^n i - n
    n(n+1) - n
    n^2
cheats:
  added and removed: |
    n^2 + n - n
    n^2
  back from the answer: |
    n(n+1) - n
    n^2
doubtful:
  as an arithmetic series: |
    \frac{n}{2} (1 + (2n - 1))
    \frac{n}{2} \cdot 2n
    n^2
  as a sum that telescopes: |
    \sum_{i=1}^n (i^2 - (i-1)^2)
    n^2 - 0^2
    n^2
