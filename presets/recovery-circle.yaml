# The paper's second case: the carrier turns left on a circle of 72 km radius.
base: recovery-straight
carrier:
  turn_radius_m: 72000
start:
  offset_m: [-2500, 2500, -1000]
  speed_mps: 90.3
  psi_rad: -0.459
