# The paper's second case: the carrier turns left on a circle of 72 km radius.
base: recovery-straight
carrier:
  turn_radius_m: 72000
start:
  offset_m: [-2500, 2500, -1000]
  speed_mps: 90.3
  psi_rad: -0.459
guidance:
  # aerodock tune recovery-circle --set guidance.law=apf --set step_s=0.05 --evaluations 30000
  apf:
    damping_per_s: [1.285, 1.639, 3.541]
    attraction_per_s: [0.1318, 0.1864, 0.4887]
    repulsion_per_s: [0.1076, 0.122, 0.1155]
    repulsion_range_m: [500, 284.7, 97.98]
