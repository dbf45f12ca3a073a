title: The normal equations, with the slips of a lecture
text: >
  The first was spoken and taken back at once; the second is the one that the lecturer warns of.
  The mended derivation is derivations/regression/normal-equations.yaml.
parts:
  - name: right-hand side left as 0
    steps:
      - -2\sum_{i=1}^n y_i + 2\sum_{i=1}^n a_0 + 2\sum_{i=1}^n a_1 x_i = 0
      - \sum_{i=1}^n a_0 + \sum_{i=1}^n a_1 x_i = 0

  - name: squares summed and a sum squared
    steps:
      - - n a_0 + a_1 \sum x_i = \sum y_i
        - a_0 \sum x_i + a_1 \sum x_i^2 = \sum x_i y_i
      - - n a_0 + a_1 \sum x_i = \sum y_i
        - a_0 \sum x_i + a_1 \left( \sum x_i \right)^2 = \sum x_i y_i
