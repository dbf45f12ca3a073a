title: The short form of the sum of products
text: The numerator of the slope and of the correlation, without centring the data first.
goal: \sum x_i y_i - n \bar{x} \bar{y}
points: 4
hints: A mean does not change with $i$, so it may leave the sum.
steps:
  - \sum (x_i - \bar{x})(y_i - \bar{y})
  - math: \sum (x_i y_i - \bar{y} x_i - \bar{x} y_i + \bar{x} \bar{y})
    hide: true
  - \sum x_i y_i - \bar{y} \sum x_i - \bar{x} \sum y_i + n \bar{x} \bar{y}
  - math: \sum x_i y_i - n \bar{x} \bar{y} - n \bar{x} \bar{y} + n \bar{x} \bar{y}
    hide: true
  - \sum x_i y_i - n \bar{x} \bar{y}
