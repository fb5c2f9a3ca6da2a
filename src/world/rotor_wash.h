// The air that one multirotor moves, and what it does to another.
#ifndef AD_WORLD_ROTOR_WASH_H
#define AD_WORLD_ROTOR_WASH_H

#include "math/airframe.h"
#include "math/level.h"

// The downwash at one depth: a round jet, whose speed at radius r is
// centre_speed / (1 + (r / width)^2)^2.
typedef struct jet {
    real centre_speed, width;
    real momentum_flux; // the force on a plate that stops all of it
} jet;

AD_INLINE float rotor_area(const ad_airframe *frame) {
    return AD_PI * frame->rotor_radius_m * frame->rotor_radius_m * (float)frame->rotor_count;
}

// Through the rotors in a hover, by momentum theory.
AD_INLINE real induced_speed(const ad_airframe *frame, real thrust) {
    return root(thrust * (0.5f / (AD_SEA_LEVEL_DENSITY_KGPM3 * rotor_area(frame))));
}

// Beyond 2.5 motor diagonals this is the fit of Bauersfeld et al. (arXiv:2403.13321), whose
// momentum flux is only roughly the thrust. Within one diagonal the flux is the thrust exactly, so
// that a deck under a hovering vehicle already bears its weight. Between the two it blends.
AD_INLINE jet downwash_at(const ad_airframe *frame, real thrust, real depth) {
    const float diagonal = 2 * frame->arm_m;
    const float spread =
        0.07668f * 1.553774f * diagonal; // the fit's half-width, over sqrt(sqrt 2 - 1)
    const float flux_per_square = AD_SEA_LEVEL_DENSITY_KGPM3 * AD_PI / 3; // of centre_speed * width
    const float far_share = flux_per_square * (10.11f * spread) * (10.11f * spread) /
                            (2 * AD_SEA_LEVEL_DENSITY_KGPM3 * rotor_area(frame));
    const real diagonals = greater(splat(0), depth) * (1 / diagonal);
    const real far = clamp((diagonals - 1.0f) * (1 / 1.5f), 0, 1);
    const real flux = thrust * (1.0f + far * (far_share - 1));
    const real width = spread * (diagonals + 5.817f);
    return (jet){root(flux * (1 / flux_per_square)) / width, width, flux};
}

// In proportion to the momentum flux between the jet's axis and a line `u` widths from it.
AD_INLINE real flux_up_to_line(real u) {
    const real t = u / root(1.0f + u * u);
    const real t2 = t * t;
    return t * (1.0f + t2 * (t2 * 0.2f - 2.0f / 3));
}

// The share of the jet's momentum that meets a disc `offset` from its axis. It is exact on the
// axis, and falls away from there as it would for a strip as wide as the disc.
AD_INLINE real share_on_disc(jet wash, float radius, real offset) {
    const real per_width = 1.0f / wash.width;
    const real edge = radius * per_width;
    const real centre = offset * per_width;
    const real spill = 1.0f + edge * edge;
    const real cube = spill * spill * spill;
    return (cube - 1.0f) * (flux_up_to_line(centre + edge) - flux_up_to_line(centre - edge)) /
           (2.0f * cube * flux_up_to_line(edge));
}

// The downward force on a multirotor `offset` from the jet's axis. Its deck (radius 0: none) stops
// the air that meets it; farther out, only the part that its rotors cover does.
AD_INLINE real downwash_force(jet wash, const ad_airframe *below, float deck_radius, real offset) {
    const float ring = AD_PI * (below->reach_m * below->reach_m - deck_radius * deck_radius);
    const float covered = ring > rotor_area(below) ? rotor_area(below) / ring : 1;
    const real on_deck = deck_radius > 0 ? share_on_disc(wash, deck_radius, offset) : splat(0);
    const real within_reach = greater(on_deck, share_on_disc(wash, below->reach_m, offset));
    return wash.momentum_flux * (on_deck + covered * (within_reach - on_deck));
}

// The air drawn towards a multirotor's rotors at a point above them, both in its body frame. Each
// rotor is a sink, softened so that on its axis it follows an actuator disc from one radius out.
AD_INLINE vec3 inflow_at(const ad_airframe *frame, real thrust, vec3 point) {
    const float core = 0.5f * frame->rotor_radius_m * frame->rotor_radius_m;
    vec3 sum = vec3_zero();
    for (int i = 0; i < frame->rotor_count; i++) {
        const vec3 to_rotor = {frame->rotors[i].x_m - point.x, frame->rotors[i].y_m - point.y,
                               -point.z};
        const real softened = dot(to_rotor, to_rotor) + core;
        sum = add_scaled(sum, to_rotor, 1.0f / (softened * root(softened)));
    }
    return scale(sum, core * induced_speed(frame, thrust));
}

// The factor on thrust in air that already moves down through the rotors: momentum theory at
// constant power, for a draught that is small against the induced speed.
AD_INLINE real draught_factor(const ad_airframe *frame, real draught) {
    const real hover = induced_speed(frame, splat(frame->mass_kg * AD_GRAVITY_MPS2));
    return clamp(1.0f - draught / (3.0f * hover), 0.5f, 1.5f);
}

// The factor on thrust of rotors `height` above a round deck and `offset` from its centre:
// Cheeseman and Bennett's 1 / (1 - (R / 4z)^2), fading as the rotors pass the deck's edge.
AD_INLINE real ground_effect(const ad_airframe *frame, float deck_radius, real height,
                             real offset) {
    const float radius = frame->rotor_radius_m;
    const real over_deck = clamp(0.5f + (deck_radius - offset) * (0.5f / frame->reach_m), 0, 1);
    const real image = square(0.25f * radius / greater(splat(0.5f * radius), height));
    return pick(height > 0.0f, 1.0f / (1.0f - over_deck * image), splat(1));
}

#endif
