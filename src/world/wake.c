#include "world/wake.h"

#include <math.h>

// The linear theory fails as Mach 1 nears, so the correction grows no further than this.
static const float highest_mach = 0.9f;

static float stated_or(float stated, float typical) {
    return isnan(stated) ? typical : stated;
}

ad_carrier_shape ad_carrier_shape_of(float span_m, float length_m, float diameter_m,
                                     float top_z_m) {
    length_m = stated_or(length_m, 0.85f * span_m);
    diameter_m = stated_or(diameter_m, 0.11f * span_m);
    return (ad_carrier_shape){.span_m = span_m,
                              .nose_x_m = 0.4f * length_m,
                              .tail_x_m = -0.6f * length_m,
                              .fuselage_radius_m = 0.5f * diameter_m,
                              .axis_z_m = -0.25f * diameter_m,
                              .top_z_m = stated_or(top_z_m, 0.2f * span_m)};
}

static ad_line_source line_source(float front_x_m, float back_x_m, float outflow_m3ps) {
    return (ad_line_source){front_x_m, back_x_m,
                            outflow_m3ps / (4 * AD_PI * (front_x_m - back_x_m))};
}

ad_wake ad_wake_of(ad_carrier_shape airframe, float mass_kg, float speed_mps, ad_air air,
                   ad_wake_settings settings) {
    const float spacing_m = AD_PI / 4 * airframe.span_m;
    const float length_m = airframe.nose_x_m - airframe.tail_x_m;
    const float displaced_m3ps = speed_mps * AD_PI * square(airframe.fuselage_radius_m);
    ad_wake wake = {
        .airframe = airframe,
        .pair = {mass_kg * AD_GRAVITY_MPS2 / (air.density_kgpm3 * speed_mps * spacing_m), spacing_m,
                 0},
        .core = settings.core,
        .core_radius_m = stated_or(settings.core_radius_m, 0.035f * airframe.span_m),
        .speed_mps = speed_mps,
        .stretch = 1 / root(1 - square(lesser(speed_mps / air.sound_speed_mps, highest_mach))),
        .fuselage = {line_source(airframe.nose_x_m, airframe.nose_x_m - 0.18f * length_m,
                                 displaced_m3ps),
                     line_source(airframe.tail_x_m + 0.4f * length_m, airframe.tail_x_m,
                                 -displaced_m3ps)},
    };
    // By default the pair sinks six times its spacing in all, as long-lived wakes in calm air do.
    wake.decay_length_m =
        speed_mps * stated_or(settings.decay_time_s, 6 * spacing_m / wake_sink_mps(&wake));
    return wake;
}
