# landing-slow, flown on rendered frames in daylight with shadows.
base: landing-slow
camera:
  mode: rendered
  light: day
