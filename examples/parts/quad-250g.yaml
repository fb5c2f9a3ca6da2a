# The parts of a 250 g quad with 3-inch propellers. The figures are typical, not measured.
# x is forward, y left and z up, from the middle of the frame.
format: 1
parts:
  frame: {mass_kg: 0.022, length_m: 0.09, width_m: 0.03, height_m: 0.004}
  arm: {mass_kg: 0.005, ring: 4, bearing_deg: 45, x_m: 0.045,
        length_m: 0.07, width_m: 0.01, height_m: 0.004}
  motor: {mass_kg: 0.0095, ring: 4, bearing_deg: 45, x_m: 0.075, z_m: 0.009,
          diameter_m: 0.018, height_m: 0.014}
  propeller: {mass_kg: 0.0015, ring: 4, bearing_deg: 45, x_m: 0.075, z_m: 0.02,
              diameter_m: 0.076, spin: anticlockwise}
  leg: {mass_kg: 0.002, ring: 4, bearing_deg: 45, x_m: 0.07, z_m: -0.02,
        diameter_m: 0.005, height_m: 0.036}
  autopilot: {mass_kg: 0.018, z_m: 0.008, length_m: 0.03, width_m: 0.03, height_m: 0.012}
  computer: {mass_kg: 0.024, x_m: 0.005, z_m: -0.008, length_m: 0.065, width_m: 0.03, height_m: 0.01}
  camera: {mass_kg: 0.012, x_m: 0.05, z_m: -0.01, length_m: 0.02, width_m: 0.02, height_m: 0.02}
  gnss: {mass_kg: 0.007, x_m: -0.055, z_m: 0.01, length_m: 0.02, width_m: 0.02, height_m: 0.007}
  battery: {mass_kg: 0.095, x_m: 0.004, z_m: 0.028, travel_x_m: 0.015,
            length_m: 0.06, width_m: 0.03, height_m: 0.028}
# Any of a scenario's keys, for what the parts do not give
uav:
  thrust_coefficient: 2.0e-7
  torque_per_thrust_m: 0.008
  idle_speed_radps: 250
  max_speed_radps: 3300
  motor_lag_s: 0.03
  drag_area_m2: 0.008
  foot_offset_m: [0.05, 0.05]
  leg_m: 0.05
