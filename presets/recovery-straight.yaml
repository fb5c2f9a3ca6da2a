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
