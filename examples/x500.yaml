# The Holybro x500, with the figures of PX4's Gazebo model, lands on the platform hexacopter.
# Copy this file to describe your own vehicle: its gains follow from these figures.
base: landing-slow
uav:
  mass_kg: 2.064
  inertia_kgm2: [0.02167, 0.02167, 0.04]
  rotor_count: 4
  arm_m: 0.246
  rotor_radius_m: 0.165
  thrust_coefficient: 8.54858e-6
  torque_per_thrust_m: 0.016
  motor_lag_s: 0.0125
  motor_lag_down_s: 0.025
  idle_speed_radps: 150
  max_speed_radps: 1000
