// The air's disturbance around a carrier, in its frame: a horseshoe vortex whose trailing pair
// sinks and decays, and a slender fuselage. Compressibility enters by Prandtl and Glauert's rule.
#ifndef AD_WORLD_WAKE_H
#define AD_WORLD_WAKE_H

#include "math/vec3.h"
#include "world/atmosphere.h"

typedef enum ad_vortex_core {
    AD_CORE_BURNHAM_HALLOCK,
    AD_CORE_LAMB_OSEEN,
    AD_CORE_RANKINE,
} ad_vortex_core;

// The wing's centre is the origin, on top of the fuselage's axis by a quarter of its diameter.
typedef struct ad_carrier_shape {
    float span_m;
    float nose_x_m, tail_x_m;
    float fuselage_radius_m, axis_z_m;
    float top_z_m;
} ad_carrier_shape;

typedef struct ad_vortex_pair {
    float circulation_m2ps, spacing_m;
    float z_m; // where it leaves the wing
} ad_vortex_pair;

// A stretch of fuselage whose cross-section changes evenly.
typedef struct ad_line_source {
    float front_x_m, back_x_m;
    float strength_m2ps; // outflow per metre, over 4 pi
} ad_line_source;

typedef struct ad_wake {
    ad_carrier_shape airframe;
    ad_vortex_pair pair;
    ad_vortex_core core;
    float core_radius_m;
    float speed_mps;
    float decay_length_m; // over which the circulation falls by e
    float stretch;        // 1 / sqrt(1 - Mach^2)
    ad_line_source fuselage[2];
} ad_wake;

typedef struct ad_wake_settings {
    ad_vortex_core core;
    float core_radius_m, decay_time_s; // NaN for those typical of the carrier
} ad_wake_settings;

// `length_m`, `diameter_m` and `top_z_m` may be NaN, for a transport's proportions.
ad_carrier_shape ad_carrier_shape_of(float span_m, float length_m, float diameter_m, float top_z_m);

// In level flight, with elliptic loading (recovery paper, eq. 3).
ad_wake ad_wake_of(ad_carrier_shape airframe, float mass_kg, float speed_mps, ad_air air,
                   ad_wake_settings settings);

// How fast each vortex carries the other down, at first.
AD_INLINE float wake_sink_mps(const ad_wake *wake) {
    return wake->pair.circulation_m2ps / (2 * AD_PI * wake->pair.spacing_m);
}

// The share of the circulation that is left at `x`.
AD_INLINE real wake_vigour(const ad_wake *wake, real x) {
    return exponential(lesser(x, splat(0)) * (1 / wake->decay_length_m));
}

// The height of the trailing pair where it has this vigour.
AD_INLINE real wake_height(const ad_wake *wake, real vigour) {
    const float final_drop_m = wake_sink_mps(wake) * wake->decay_length_m / wake->speed_mps;
    return wake->pair.z_m - final_drop_m * (1.0f - vigour);
}

// An endless vortex's speed over its distance, as a multiple of circulation / 2 pi (eq. 2).
AD_INLINE real vortex_swirl(ad_vortex_core core, float core_radius_m, real distance_squared) {
    const float core_squared = core_radius_m * core_radius_m;
    if (core == AD_CORE_RANKINE) {
        return 1.0f / greater(distance_squared, splat(core_squared));
    }
    if (core == AD_CORE_LAMB_OSEEN) {
        const real squared = greater(distance_squared, splat(1e-3f * core_squared));
        return (1.0f - exponential(squared * (-1.25643f / core_squared))) / squared;
    }
    return 1.0f / (distance_squared + core_squared);
}

// Biot and Savart's law for the bound vortex and both trailing ones.
AD_INLINE vec3 horseshoe_velocity(const ad_wake *wake, vec3 point) {
    const real vigour = wake_vigour(wake, point.x);
    const real x = point.x * wake->stretch;
    const real z = point.z - wake_height(wake, vigour);
    const real from_wing = square(x) + square(z) + 1e-12f;
    vec3 velocity = vec3_zero();
    real subtended = splat(0);
    for (int tip = -1; tip <= 1; tip += 2) {
        const float side = (float)tip;
        const real y = point.y - side * 0.5f * wake->pair.spacing_m;
        const real per_distance = 1.0f / root(from_wing + square(y));
        const real swirl = side * (1.0f - x * per_distance) *
                           vortex_swirl(wake->core, wake->core_radius_m, square(y) + square(z));
        velocity.y -= swirl * z;
        velocity.z += swirl * y;
        subtended -= side * y * per_distance;
    }
    const real bound = subtended * vortex_swirl(wake->core, wake->core_radius_m, from_wing);
    velocity.x = -bound * z * wake->stretch;
    velocity.z += bound * x;
    return scale(velocity, vigour * (wake->pair.circulation_m2ps / (4 * AD_PI)));
}

// Within the fuselage, where there is no air, the result is merely bounded.
AD_INLINE vec3 fuselage_velocity(const ad_wake *wake, vec3 point) {
    const real z = point.z - wake->airframe.axis_z_m;
    const real from_axis = greater(square(point.y) + square(z),
                                   square(splat(0.5f * wake->airframe.fuselage_radius_m)));
    real axial = splat(0);
    real radial = splat(0);
    for (int i = 0; i < 2; i++) {
        const ad_line_source *source = &wake->fuselage[i];
        const real front = (point.x - source->front_x_m) * wake->stretch;
        const real back = (point.x - source->back_x_m) * wake->stretch;
        const real per_front = source->strength_m2ps / root(square(front) + from_axis);
        const real per_back = source->strength_m2ps / root(square(back) + from_axis);
        axial += per_front - per_back;
        radial += back * per_back - front * per_front;
    }
    radial /= from_axis;
    return (vec3){axial * wake->stretch, radial * point.y, radial * z};
}

// The air's velocity less the freestream's.
AD_INLINE vec3 wake_velocity(const ad_wake *wake, vec3 point) {
    return add(horseshoe_velocity(wake, point), fuselage_velocity(wake, point));
}

#endif
