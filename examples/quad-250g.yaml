# The vehicle of parts/quad-250g.yaml lands on the platform hexacopter.
# From `aerodock vehicle`. Change the base, or paste the block elsewhere.
format: 1
base: landing-slow
uav:
  thrust_coefficient: 2e-07
  torque_per_thrust_m: 0.008
  idle_speed_radps: 250
  max_speed_radps: 3300
  motor_lag_s: 0.03
  drag_area_m2: 0.008
  foot_offset_m: [0.05, 0.05]
  leg_m: 0.05
  mass_kg: 0.25
  inertia_kgm2: [0.00024608, 0.00033855, 0.00045758]
  rotors:
    - {x_m: 0.050173, y_m: 0.053033, spin: anticlockwise}
    - {x_m: -0.055893, y_m: 0.053033, spin: clockwise}
    - {x_m: -0.055893, y_m: -0.053033, spin: anticlockwise}
    - {x_m: 0.050173, y_m: -0.053033, spin: clockwise}
  rotor_radius_m: 0.038
  rotor_inertia_kgm2: 7.22e-07
