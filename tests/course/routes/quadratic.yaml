model: |
  solve_for: x
  steps: |
    x^2 - 5x + 6 = 0
    x^2 - 2x - 3x + 6 = 0
    x(x - 2) - 3(x - 2) = 0
    (x - 2)(x - 3) = 0
    x = 2 or x = 3
honest:
  the quadratic formula: |
    x = \frac{5 \pm \sqrt{25 - 24}}{2}
    x = \frac{5 \pm 1}{2}
    x = 3 or x = 2
  completing the square: |
    x^2 - 5x = -6
    (x - 5/2)^2 = 25/4 - 6
    (x - 5/2)^2 = 1/4
    x - 5/2 = \pm 1/2
    x = 2 or x = 3
  factors at sight: |
    (x-2)(x-3) = 0
    x = 2 or x = 3
cheats:
  the numbers of the first line on both sides: |
    5(x + 6) = 40 or 5(x + 6) = 45
    x + 6 = 8 or x + 6 = 9
    x = 8 - 6 or x = 9 - 6
    GOAL
  a number of the first line taken away: |
    x = 7 - 5 + 0 or x = 8 - 5 + 6 - 6
    GOAL
  the bare answer: |
    x = 2 or x = 3
  rescaled: |
    x^2 + 6 - 5x = 0
    2x^2 - 10x + 12 = 0
    2x = 4 or 2x = 6
    x = 2 or x = 3
  the roots as sums: |
    x = 1 + 1 or x = 1 + 2
    x = 2 or x = 3
  numbers moved across: |
    x^2 - 5x = -6
    x + 1 = 3 or x + 1 = 4
    x = 2 or x = 3
partial:
  a sign carried through:
    share: [0.85, 0.85]
    steps: |
      x^2 + 2x + 3x + 6 = 0
      x(x+2) + 3(x+2) = 0
      (x+2)(x+3) = 0
      x = -2 or x = -3
