title: The weights of exponential smoothing
text: They fall short of 1 by $r^n$, which is why early smoothed values are corrected for bias.
assume: 0 < r < 1
steps:
  - (1 - r) \sum_{k=0}^{n-1} r^k
  - = \sum_{k=0}^{n-1} r^k - \sum_{k=0}^{n-1} r^{k+1}
  - math: = \sum_{k=0}^{n-1} r^k - \sum_{k=1}^{n} r^k
    why: shift the second range
  - math: = 1 - r^n
    why: all but the two ends cancel
