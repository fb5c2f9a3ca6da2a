# A straight carrier, met from any bearing, from above or below, at almost any speed.
base: recovery-straight
start:
  offset_m: [1750, 0, 0]
  offset_spread_m: [1250, 0, 1000]
  bearing_spread_deg: 180
  speed_mps: 130
  speed_spread_mps: 50
  psi_spread_rad: 0.8
guidance:
  # From the gains of recovery-straight, with a coarse step for speed:
  # aerodock tune recovery-wide --set guidance.law=apf --set step_s=0.05 --evaluations 24000
  apf:
    damping_per_s: [15.4, 2.081, 12.02]
    attraction_per_s: [0.1107, 0.1797, 0.2894]
    repulsion_per_s: [0.1987, 0.1557, 0.9724]
    repulsion_range_m: [565.1, 179.7, 503.5]
