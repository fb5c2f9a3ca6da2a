# A quad lands on a hexacopter that flies straight at 1 m/s in calm air.
mission: landing
carrier:
  speed_mps: 1
camera:
  mode: model
start:
  offset_m: [20, 0, -6]
  offset_spread_m: [10, 0, 2]
  bearing_spread_deg: 180
