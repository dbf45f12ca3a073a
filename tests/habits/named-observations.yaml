declare: {independent: [X_1, X_2, X_3]}
assume: [Var(X_1) = 1, Var(X_2) = 2, Var(X_3) = 3]
steps: |
  Var(X_1 - X_2 + 2X_3) = 15
