# The realistic case: the drogue swings on a cable in light turbulence, under a wake that does not
# end. Controls lag, the drogue is measured late and with noise, and the probe has three passes.
mission: recovery
time_limit_s: 400
uav:
  feels_wake: true
  control_lag_s: 0.2
drogue:
  model: towed
sensor:
  rate_hz: 20
  latency_s: 0.05
  noise_m: 0.03
hazard:
  model: computed
  crossflow_limit_mps: 2
wind:
  turbulence: light
start:
  offset_m: [1750, 0, 0]
  offset_spread_m: [1250, 0, 1000]
  bearing_spread_deg: 180
  min_clearance_m: 300
  speed_mps: 130
  speed_spread_mps: 50
  psi_spread_rad: 0.8
capture:
  rule: probe
