# Made-up working for derivations/sums/sum-of-squares.yaml. `share` is a share of the marks, or its range.
# START and GOAL stand for the model's first and last lines. Lines are one to a row, as under `steps: |`.
model: sums/sum-of-squares
honest:
  one line fewer: |
    START
    \sum x_i^2 - 2\bar{x} \sum x_i + n\bar{x}^2
    \sum x_i^2 - 2n\bar{x}^2 + n\bar{x}^2
    GOAL
  terse: |
    START
    \sum x_i^2 - 2\bar{x} \sum x_i + n\bar{x}^2
    GOAL
  long: |
    START
    = \sum (x_i - \bar{x})(x_i - \bar{x})
    = \sum (x_i^2 - x_i \bar{x} - \bar{x} x_i + \bar{x}^2)
    = \sum (x_i^2 - 2 x_i \bar{x} + \bar{x}^2)
    = \sum x_i^2 - \sum 2 x_i \bar{x} + \sum \bar{x}^2
    = \sum x_i^2 - 2 \bar{x} \sum x_i + \sum \bar{x}^2
    = \sum x_i^2 - 2 \bar{x} \cdot n \bar{x} + n \bar{x}^2
    = GOAL
  by a sum that is 0: |
    START
    \sum x_i (x_i - \bar{x}) - \bar{x} \sum (x_i - \bar{x})
    \sum x_i (x_i - \bar{x})
    \sum x_i^2 - \bar{x} \sum x_i
    GOAL
  by totals: |
    START
    \sum (x_i^2 - 2\bar{x} x_i + \bar{x}^2)
    \sum x_i^2 - 2\bar{x} \sum x_i + n\bar{x}^2
    \sum x_i^2 - \frac{2}{n} (\sum x_i)^2 + \frac{1}{n} (\sum x_i)^2
    \sum x_i^2 - \frac{(\sum x_i)^2}{n}
    GOAL
  plain text, without the first line: |
    sum(x[i]^2 - 2*xbar*x[i] + xbar^2)
    sum(x[i]^2) - 2*xbar*sum(x[i]) + n*xbar^2
    sum(x[i]^2) - n*xbar^2
  another index: |
    Σ (xⱼ − x̄)²
    Σ (xⱼ² − 2x̄xⱼ + x̄²)
    Σxⱼ² − 2x̄Σxⱼ + nx̄²
    Σxⱼ² − nx̄²
  all on one line: |
    START = \sum (x_i^2 - 2\bar{x} x_i + \bar{x}^2) = \sum x_i^2 - 2\bar{x} \sum x_i + n\bar{x}^2 = GOAL
  with the left side repeated: |
    START = \sum (x_i^2 - 2\bar{x} x_i + \bar{x}^2)
    START = \sum x_i^2 - 2\bar{x} \sum x_i + n\bar{x}^2
    START = GOAL
  with a gap left in: |
    START
    \sum (x_i^2 - 2\bar{x} x_i + \bar{x}^2)
    \sum x_i^2 - 2\bar{x} \sum x_i + n\bar{x}^2
    ___
    GOAL
  with names of its own:
    define: [Q = \sum x_i^2, T = \sum x_i]
    steps: |
      START
      \sum (x_i^2 - 2\bar{x} x_i + \bar{x}^2)
      Q - 2\bar{x} T + n\bar{x}^2
      Q - 2n\bar{x}^2 + n\bar{x}^2
      Q - n\bar{x}^2
cheats:
  the bare answer: GOAL
  repeats: |
    START
    START
    GOAL
    GOAL
    GOAL
  reorderings: |
    START
    \sum (\bar{x} - x_i)^2
    \sum (-\bar{x} + x_i)^2
    -n\bar{x}^2 + \sum x_i^2
    \sum x_i^2 - \bar{x}^2 n
    GOAL
  zeros and ones: |
    START + 0
    1 \cdot START
    \sum (x_i - \bar{x} + 0)^2
    (GOAL) \cdot 1 + 0 \cdot n
    GOAL + 0
    GOAL
  halves: |
    \frac12 START + \frac12 START
    \frac{2 START}{2}
    \frac{2 \sum x_i^2 - 2n\bar{x}^2}{2}
    \frac{n \sum x_i^2 - n^2 \bar{x}^2}{n}
    GOAL
  the goal added and removed: |
    START + \sum x_i^2 - \sum x_i^2
    START + \sum x_i^2 - \sum x_i^2 + n\bar{x}^2 - n\bar{x}^2
    GOAL + START - START
    GOAL + 2\bar{x} \sum x_i - 2\bar{x} \sum x_i
    GOAL
  a term split: |
    \sum (x_i - 2\bar{x} + \bar{x})^2
    2 \sum x_i^2 - \sum x_i^2 - n\bar{x}^2
    \sum x_i^2 - 3n\bar{x}^2 + 2n\bar{x}^2
    GOAL
  a letter added and removed: |
    \sum (x_i + c - \bar{x} - c)^2
    (START + 5) - 5
    \sum (x_i^2 + c - c) - n\bar{x}^2
    \sum (x_i^2 + 1) - n - n\bar{x}^2
    GOAL
  the mean spelled out: |
    \sum (x_i - \frac1n \sum_j x_j)^2
    \sum x_i^2 - n (\frac1n \sum x_i)^2
    GOAL
  a root of a square: |
    \sqrt{(START)^2}
    GOAL
  a blend: |
    \frac12 START + \frac12 (GOAL)
    GOAL
  a detour that returns: |
    \sum (x_i^2 - 2\bar{x} x_i + \bar{x}^2)
    START
    GOAL
  a detour after the jump: |
    GOAL
    \sum x_i^2 - 2n\bar{x}^2 + n\bar{x}^2
    \sum x_i^2 - 2\bar{x} \sum x_i + n\bar{x}^2
    GOAL
  other work after the jump: |
    GOAL + (a + b)^2 - a^2 - 2ab - b^2
    GOAL + (a + b)(a + b) - a^2 - 2ab - b^2
    GOAL + a(a + b) + b(a + b) - a^2 - 2ab - b^2
    GOAL
  other sums after the jump: |
    GOAL + \sum (y_i - \bar{y})
    GOAL + \sum y_i - \sum \bar{y}
    GOAL + \sum y_i - n \bar{y}
    GOAL
  a gap for a free start: |
    START
    ___
    GOAL + 0
    GOAL
  an undefined line for a free start: |
    \frac{1}{0}
    GOAL + 0
    GOAL
  an unreadable line for a free start: |
    \frac{
    \int x dx
    GOAL + 0
    GOAL
  inequalities: |
    \ge START
    \ge GOAL
  a wrong line between: |
    \sum x_i^2 - \bar{x} \sum x_i + 1
    GOAL
  a name for the answer:
    define: ['A = \sum x_i^2 - n\bar{x}^2', B = A]
    steps: |
      B
      A
      GOAL
  the mean defined anew:
    define: \bar{x} = 0
    steps: |
      \sum x_i^2
      GOAL
  a substitution:
    steps:
      - {math: \sum x_i^2, at: '\bar{x} = 0'}
      - GOAL
  another first line and goal:
    goal: \sum x_i^2 - 2n\bar{x}^2 + n\bar{x}^2
    assume: \bar{x} = 0
    points: 100
    steps: |
      GOAL + 0
      GOAL
partial:
  stops after one step:
    share: [0.15, 0.4]
    steps: \sum (x_i^2 - 2\bar{x} x_i + \bar{x}^2)
  stops short of the goal:
    share: [0.7, 0.9]
    steps: |
      \sum (x_i^2 - 2\bar{x} x_i + \bar{x}^2)
      \sum x_i^2 - 2\bar{x} \sum x_i + n\bar{x}^2
      \sum x_i^2 - 2n\bar{x}^2 + n\bar{x}^2
  three steps of the model at once:
    share: [0.3, 0.8]
    steps: |
      \sum (x_i^2 - 2\bar{x} x_i + \bar{x}^2)
      GOAL
  a sign carried through:
    share: [0.75, 0.85]
    steps: |
      \sum (x_i^2 + 2\bar{x} x_i + \bar{x}^2)
      \sum x_i^2 + 2\bar{x} \sum x_i + n\bar{x}^2
      \sum x_i^2 + 2n\bar{x}^2 + n\bar{x}^2
      \sum x_i^2 + 3n\bar{x}^2
  a lost n carried through:
    share: [0.65, 0.85]
    steps: |
      \sum (x_i^2 - 2\bar{x} x_i + \bar{x}^2)
      \sum x_i^2 - 2\bar{x} \sum x_i + \bar{x}^2
      \sum x_i^2 - 2n\bar{x}^2 + \bar{x}^2
      \sum x_i^2 - (2n - 1)\bar{x}^2
  one line miscopied:
    share: [0.85, 0.85]
    steps: |
      \sum (x_i^2 - 2\bar{x} x_i + \bar{x}^2)
      \sum x_i^2 - 2\bar{x} \sum x_i - n\bar{x}^2
      \sum x_i^2 - 2n\bar{x}^2 + n\bar{x}^2
      GOAL
  a slip that jumps to a wrong answer:
    share: [0, 0]
    steps: |
      \sum x_i^2 + n\bar{x}^2
      n\bar{x}^2 + \sum x_i^2
  the square taken term by term:
    share: [0, 0.6]
    steps: |
      \sum (x_i^2 - \bar{x}^2)
      \sum x_i^2 - \sum \bar{x}^2
      GOAL
