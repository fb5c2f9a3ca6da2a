# A quad lands on a hexacopter that circles at 8 m/s in gusty wind, and loses a tenth of its frames.
base: landing-slow
carrier:
  speed_mps: 8
  turn_radius_m: 100
wind:
  speed_mps: 3
  turbulence: light
faults:
  frame_loss: 0.1
  burst_s: 0.2
