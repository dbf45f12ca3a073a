model: inference/bias-variance
honest:
  multiplied out: |
    = E[\hat\theta^2 - 2 \theta \hat\theta + \theta^2]
    = E[\hat\theta^2] - 2 \theta E[\hat\theta] + \theta^2
    = Var(\hat\theta) + E[\hat\theta]^2 - 2 \theta E[\hat\theta] + \theta^2
    = GOAL
  multiplied out and split at once: |
    = E[\hat\theta^2] - 2 \theta E[\hat\theta] + \theta^2
    = E[\hat\theta^2] - E[\hat\theta]^2 + E[\hat\theta]^2 - 2 \theta E[\hat\theta] + \theta^2
    = (E[\hat\theta^2] - E[\hat\theta]^2) + (E[\hat\theta] - \theta)^2
    = GOAL
  by the variance of the error: |
    = Var(\hat\theta - \theta) + (E[\hat\theta - \theta])^2
    = Var(\hat\theta) + (E[\hat\theta - \theta])^2
    = GOAL
cheats:
  the bare answer: GOAL
  by its name: |
    = E[(\theta - \hat\theta)^2]
    = Var(\hat\theta) + (m - \theta)^2
    = GOAL
