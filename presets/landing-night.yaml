# landing-slow, flown on rendered frames in near-infrared, noisy and blurred.
base: landing-slow
camera:
  mode: rendered
  light: night
