model: |
  solve_for: x
  steps: |
    3(2 - x) + 4 > 2(x - 5)
    6 - 3x + 4 > 2x - 10
    10 - 3x > 2x - 10
    -5x > -20
    x < 4
honest:
  the unknown on the other side: |
    6 - 3x + 4 > 2x - 10
    6 + 4 + 10 > 2x + 3x
    20 > 5x
    4 > x
cheats:
  a wrong number alone: |
    x > 100
  rescaled: |
    2x < 8
    x < 4
partial:
  a factor that is not distributed:
    share: [0.85, 0.85]
    steps: |
      6 - x + 4 > 2x - 10
      10 - x > 2x - 10
      -3x > -20
      x < 20/3
