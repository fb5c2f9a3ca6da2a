// Potential-field guidance to a drogue (recovery paper, eq. 7-12), with diagonal matrices in the
// carrier's axes.
#ifndef AD_FLIGHT_POTENTIAL_FIELD_H
#define AD_FLIGHT_POTENTIAL_FIELD_H

#include "math/prism.h"

typedef struct ad_field_gains {
    float damping_per_s[3];     // K_a
    float attraction_per_s[3];  // W_a
    float repulsion_per_s[3];   // W_b
    float repulsion_range_m[3]; // W_c is 1 / range^2
} ad_field_gains;

// The actions a^a and a^b of eq. 10, per axis. Plain APF keeps them at 1.
typedef struct field_scales {
    vec3 attraction, repulsion;
} field_scales;

// The gains that are in use, in 1/s.
AD_INLINE field_scales scaled_gains(const ad_field_gains *gains, field_scales scales) {
    return (field_scales){per_axis(scales.attraction, vec3_splat(gains->attraction_per_s)),
                          per_axis(scales.repulsion, vec3_splat(gains->repulsion_per_s))};
}

// Drogue minus UAV: the paper's six-element state.
typedef struct docking_error {
    vec3 position, velocity;
} docking_error;

// Beyond four ranges eq. 8 has fallen by e^-16, and the repulsion is taken as zero.
AD_INLINE real repulsion_reach(const ad_field_gains *gains) {
    const vec3 range = vec3_splat(gains->repulsion_range_m);
    return 4.0f * greater(range.x, greater(range.y, range.z));
}

// Eq. 12: the gradient of eq. 8 in `to_drogue`. Its second term pushes away from the hazard; the
// paper prints it with the other sign.
AD_INLINE vec3 repulsive_gradient(const ad_field_gains *gains, vec3 to_drogue, vec3 from_hazard) {
    const float *range = gains->repulsion_range_m;
    const float falloff[3] = {1 / (range[0] * range[0]), 1 / (range[1] * range[1]),
                              1 / (range[2] * range[2])};
    const vec3 pull = per_axis(vec3_splat(gains->repulsion_per_s), to_drogue);
    const vec3 push = per_axis(vec3_splat(falloff), from_hazard);
    return scale(add_scaled(pull, push, dot(to_drogue, pull)),
                 exponential(1.0f - dot(from_hazard, push)));
}

// Eq. 10: the acceleration to command, on top of the drogue's own.
AD_INLINE vec3 field_acceleration(const ad_field_gains *gains, field_scales scales,
                                  docking_error error, const ad_prism *hazard, vec3 position) {
    const vec3 attraction = per_axis(vec3_splat(gains->attraction_per_s), error.position); // eq. 11
    vec3 shortfall = add(error.velocity, per_axis(scales.attraction, attraction));
    const real reach = repulsion_reach(gains);
    const proximity nearest = prism_proximity(hazard, position, reach);
    const mask repelled = nearest.clearance < reach;
    if (any(repelled)) {
        const vec3 repulsion = repulsive_gradient(gains, error.position, nearest.offset);
        shortfall =
            pick_vec3(repelled, add(shortfall, per_axis(scales.repulsion, repulsion)), shortfall);
    }
    return per_axis(vec3_splat(gains->damping_per_s), shortfall);
}

#endif
