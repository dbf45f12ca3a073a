title: The mean minimises the squared distance
text: No constant $c$ lies closer to the data, in the least-squares sense, than the mean.
steps:
  - \sum (x_i - c)^2
  - = \sum [(x_i - \bar{x}) + (\bar{x} - c)]^2
  - = \sum (x_i - \bar{x})^2 + 2 (\bar{x} - c) \sum (x_i - \bar{x}) + n (\bar{x} - c)^2
  - = \sum (x_i - \bar{x})^2 + n (\bar{x} - c)^2
  - \ge \sum (x_i - \bar{x})^2
