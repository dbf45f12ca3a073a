title: From a pivot to a confidence interval
text: A statement about the sample mean $m$ is turned into one about $\mu$.
assume: [\sigma > 0, n \ge 1]
solve_for: \mu
steps:
  - -z \le \frac{m - \mu}{\sigma / \sqrt{n}} \le z
  - -z \frac{\sigma}{\sqrt{n}} \le m - \mu \le z \frac{\sigma}{\sqrt{n}}
  - -m - z \frac{\sigma}{\sqrt{n}} \le -\mu \le -m + z \frac{\sigma}{\sqrt{n}}
  - math: m + z \frac{\sigma}{\sqrt{n}} \ge \mu \ge m - z \frac{\sigma}{\sqrt{n}}
    why: multiplying by $-1$ turns both signs round
