# The paper's controller test: a quad follows a climbing spiral, and a growing force pushes it down.
mission: tracking
step_s: 0.02
control:
  pid:
    p: 0.6
    i: 0.01
    d: 0.2
    position_gain_per_s: 1
