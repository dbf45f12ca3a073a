title: Deviations from the mean add up to 0
text: Most short cuts in regression come down to this.
steps:
  - \sum_{i=1}^{n} (x_i - \bar{x})
  - = \sum_{i=1}^{n} x_i - \sum_{i=1}^{n} \bar{x}
  - = \sum_{i=1}^{n} x_i - n \bar{x}
  - = n \bar{x} - n \bar{x}
  - = 0
