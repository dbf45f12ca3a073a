title: Leaving out a predictor
text: >
  If $y$ depends on $x$ and $z$ but is regressed on $x$ alone, the slope picks up the effect
  of $z$, times the slope of $z$ on $x$.
define: y_i = \beta x_i + \gamma z_i + u_i
assume: \sum x_i u_i = 0
steps:
  - b = \frac{\sum x_i y_i}{\sum x_i^2}
  - = \frac{\sum x_i (\beta x_i + \gamma z_i + u_i)}{\sum x_i^2}
  - = \frac{\beta \sum x_i^2 + \gamma \sum x_i z_i + \sum x_i u_i}{\sum x_i^2}
  - = \beta + \gamma \frac{\sum x_i z_i}{\sum x_i^2}
