assume: \tau > 0
steps: |
  \prod_{i=1}^{n} \sqrt{\frac{\tau}{2 \pi}} \cdot \exp\left[ -\frac{\tau}{2} \left( y_i-\mu \right)^2 \right]
  &= \left( \sqrt{\frac{\tau}{2 \pi}} \right)^n \cdot \exp\left[ -\frac{\tau}{2} \sum_{i=1}^{n} \left( y_i-\mu \right)^2 \right] \\
  &= \sqrt{\frac{\tau^n}{(2\pi)^n}} \exp\left\{ -\frac{\tau}{2} \left( \sum_{i=1}^n y_i^2 - 2 n \bar{y} \mu \right. \right. \\
  & \qquad \left. \left. + \, n \mu^2 \right) \right\}
