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
  # aerodock tune recovery-wide --set guidance.law=apf --set step_s=0.05 --evaluations 30000
  apf:
    damping_per_s: [16.22, 1.227, 2.631]
    attraction_per_s: [0.1147, 0.1998, 0.4187]
    repulsion_per_s: [0.176, 0.07417, 0.2044]
    repulsion_range_m: [125.7, 104.1, 72.3]
