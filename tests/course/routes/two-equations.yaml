model: |
  solve_for: [x, y]
  steps:
    - [2x + y = 7, x - y = 2]
    - [3x = 9, x - y = 2]
    - [x = 3, x - y = 2]
    - [x = 3, 3 - y = 2]
    - [x = 3, y = 1]
honest:
  by substitution: |
    2x + y = 7 and x = y + 2
    2(y+2) + y = 7 and x = y + 2
    3y = 3 and x = y + 2
    y = 1 and x = y + 2
    y = 1 and x = 3
  one equation at a time, with no arrow: |
    x = y + 2
    2(y+2) + y = 7
    3y = 3
    y = 1
    y = 1 and x = 3
  by Cramer's rule: |
    x = \frac{7 \cdot (-1) - 1 \cdot 2}{2 \cdot (-1) - 1 \cdot 1} and y = \frac{2 \cdot 2 - 7 \cdot 1}{2 \cdot (-1) - 1 \cdot 1}
    x = 3 and y = 1
cheats:
  rescaled: |
    2x = 6 and 2y = 2
    x = 3 and y = 1
