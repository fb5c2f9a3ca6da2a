# The paper's second case: the carrier turns left on a circle of 72 km radius.
base: recovery-straight
carrier:
  turn_radius_m: 72000
start:
  offset_m: [-2500, 2500, -1000]
  speed_mps: 90.3
  psi_rad: -0.459
guidance:
  # From the gains of recovery-straight, with a coarse step for speed:
  # aerodock tune recovery-circle --set guidance.law=apf --set step_s=0.05 --evaluations 24000
  apf:
    damping_per_s: [1.498, 1.45, 3.211]
    attraction_per_s: [0.1487, 0.1689, 0.5849]
    repulsion_per_s: [0.1121, 0.1062, 0.0537]
    repulsion_range_m: [856.4, 375.3, 128.8]
