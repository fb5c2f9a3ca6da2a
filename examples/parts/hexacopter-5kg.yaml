# A 5 kg hexacopter with 15-inch propellers. The figures are typical, not measured.
format: 1
parts: hexacopter-parts.csv
stand: hexacopter-stand.csv
uav:
  motor_lag_s: 0.07
  drag_area_m2: 0.1
  foot_offset_m: [0.17, 0.17]
  leg_m: 0.25
