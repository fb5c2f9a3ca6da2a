# Three quads take off in turn from a hexacopter at 3 m/s, fly out 30 m and land again in turn.
mission: landing
time_limit_s: 300
carrier:
  speed_mps: 3
  mass_kg: 25
  arm_m: 1.4
  inertia_kgm2: [6.2067, 6.2067, 11.433]  # the 15 kg platform's, by mass and the square of the arm
  max_speed_radps: 385.47  # a thrust of twice its weight
deck:
  radius_m: 0.85
  pad_ring_m: 0.5
camera:
  mode: model
fleet:
  count: 3
  take_off: true
  distance_m: 30
