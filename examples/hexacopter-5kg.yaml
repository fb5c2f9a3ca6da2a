# The vehicle of parts/hexacopter-5kg.yaml lands on the platform hexacopter.
# From `aerodock vehicle`. Change the base, or paste the block elsewhere.
format: 1
base: landing-slow
uav:
  motor_lag_s: 0.07
  drag_area_m2: 0.1
  foot_offset_m: [0.17, 0.17]
  leg_m: 0.25
  mass_kg: 5
  inertia_kgm2: [0.13347, 0.15101, 0.24713]
  rotors:
    - {x_m: 0.35867, y_m: 0.21327, spin: anticlockwise}
    - {x_m: -0.01372, y_m: 0.42827, spin: clockwise}
    - {x_m: -0.38611, y_m: 0.21327, spin: anticlockwise}
    - {x_m: -0.38611, y_m: -0.21673, spin: clockwise}
    - {x_m: -0.01372, y_m: -0.43173, spin: anticlockwise}
    - {x_m: 0.35867, y_m: -0.21673, spin: clockwise}
  rotor_radius_m: 0.1905
  rotor_inertia_kgm2: 0.00026613
  thrust_coefficient: 5.9874e-05
  torque_per_thrust_m: 0.020965
  idle_speed_radps: 47.696
  max_speed_radps: 567.09
