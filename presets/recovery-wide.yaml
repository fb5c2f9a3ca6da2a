# A straight carrier, met from any bearing, from above or below, at almost any speed.
base: recovery-straight
start:
  offset_m: [1750, 0, 0]
  offset_spread_m: [1250, 0, 1000]
  bearing_spread_deg: 180
  speed_mps: 130
  speed_spread_mps: 50
  psi_spread_rad: 0.8
