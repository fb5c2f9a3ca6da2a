# The paper's first case: the carrier flies straight, and the UAV starts ahead, above and slow.
mission: recovery
hazard:
  model: paper
start:
  offset_m: [-1000, 1000, -1000]
  offset_spread_m: [500, 500, 500]
  speed_mps: 81
  speed_spread_mps: 10
  gamma_spread_rad: 0.05
  psi_spread_rad: 0.2
guidance:
  # From the mission's default gains, with a coarse step for speed:
  # aerodock tune recovery-straight --set guidance.law=apf --set step_s=0.05 --evaluations 30000
  apf:
    damping_per_s: [18.36, 3.25, 2.403]
    attraction_per_s: [0.09344, 0.2401, 0.3183]
    repulsion_per_s: [0.5671, 0.1844, 0.1877]
    repulsion_range_m: [366.7, 132.6, 293]
