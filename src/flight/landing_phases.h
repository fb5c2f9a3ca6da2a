// The phases of a landing on a moving deck: when each ends, and where each wants the UAV.
#ifndef AD_FLIGHT_LANDING_PHASES_H
#define AD_FLIGHT_LANDING_PHASES_H

#include "math/level.h"

typedef enum ad_landing_phase {
    AD_RENDEZVOUS, // by GNSS to a point above the platform, until the camera finds the pad
    AD_ALIGN,      // over the pad, at a constant height
    AD_DESCEND,    // down a funnel, to a gate just above the deck
    AD_TOUCH_DOWN, // from the gate at a constant sink rate; the pad may leave the view
    AD_SECURE,     // on the deck: thrust fades and the motors stop
    AD_GO_AROUND,  // back up, for another try
} ad_landing_phase;

// Heights are of the feet above the pad.
typedef struct ad_landing_plan {
    float rendezvous_height_m;
    float search_up_m, search_down_m, search_radius_m; // how far it roams from there for the pad
    float keep_away_m; // level distance at which the two vehicles cannot touch
    float gate_height_m, gate_radius_m;
    float go_around_height_m;
    float speed_mps, descent_mps, touchdown_mps;
    float lost_after_s; // without a sighting
} ad_landing_plan;

// What the phases know.
typedef struct approach {
    vec3 position, velocity; // of the feet, relative to the pad
    real off_centre;
    real level_sigma, height_sigma;
    real unseen_s, in_phase_s, stalled_s, searching_s;
} approach;

AD_INLINE real funnel_radius(const ad_landing_plan *plan, real height) {
    return plan->gate_radius_m + 0.15f * greater(splat(0), height - plan->gate_height_m);
}

// The feet are at the deck, and the UAV has stopped sinking although it is told to.
AD_INLINE mask descent_stalled(const ad_landing_plan *plan, const approach *now) {
    return (now->position.z < 0.02f + 2.0f * now->height_sigma) &
           (now->velocity.z > -0.4f * plan->touchdown_mps);
}

AD_INLINE whole next_phase(const ad_landing_plan *plan, const approach *now, whole phase) {
    const real height = now->position.z;
    const real funnel = funnel_radius(plan, height);
    const mask lost = now->unseen_s > plan->lost_after_s;
    const mask seen = now->unseen_s < 0.5f * plan->lost_after_s;
    const mask centred = seen & (now->off_centre < funnel);
    const mask at_gate = centred & (height < plan->gate_height_m + 0.1f) &
                         (level_square(now->velocity) < 0.15f * 0.15f);
    const mask drifted = now->off_centre > 2.0f * funnel;
    const mask overdue = now->in_phase_s > 2 + 2 * plan->gate_height_m / plan->touchdown_mps;
    const mask too_low =
        (height < 0.3f * plan->gate_height_m) | (drifted & (height < plan->gate_height_m));
    const mask climbed = height > 0.8f * plan->go_around_height_m;
    // Of two rows that hold, the later wins.
    const struct {
        ad_landing_phase from, to;
        mask when;
    } transitions[] = {
        {AD_RENDEZVOUS, AD_ALIGN, seen & (now->off_centre < 0.4f * height)},
        {AD_ALIGN, AD_DESCEND, centred},
        {AD_ALIGN, AD_GO_AROUND, lost | too_low},
        {AD_DESCEND, AD_TOUCH_DOWN, at_gate},
        {AD_DESCEND, AD_ALIGN, drifted},
        {AD_DESCEND, AD_GO_AROUND, lost | too_low},
        {AD_TOUCH_DOWN, AD_GO_AROUND, overdue | (drifted & (height > 0.05f))},
        {AD_TOUCH_DOWN, AD_SECURE, now->stalled_s > 0.05f},
        {AD_GO_AROUND, AD_RENDEZVOUS, climbed},
    };
    whole next = phase;
#pragma GCC unroll 16
    for (unsigned i = 0; i < sizeof transitions / sizeof transitions[0]; i++) {
        next = pick_whole((phase == (int)transitions[i].from) & transitions[i].when,
                          splat_whole(transitions[i].to), next);
    }
    return next;
}

// Where GNSS puts the rendezvous. If the pad is not in view from there, a point that swings up,
// down and around it, at rates that do not repeat together.
AD_INLINE vec3 search_point(const ad_landing_plan *plan, real searching_s) {
    vec3 point = {splat(0), splat(0), splat(plan->rendezvous_height_m)};
    const real roaming_s = greater(splat(0), searching_s - 2.0f);
    if (any(roaming_s > 0.0f)) {
        const real swing = turn_of(0.25f * roaming_s).sin;
        const turn around = turn_of(0.9f * roaming_s);
        const real radius = plan->search_radius_m * absolute(turn_of(0.11f * roaming_s).sin);
        const real climb =
            swing * pick(swing > 0.0f, splat(plan->search_up_m), splat(plan->search_down_m));
        point = pick_vec3(roaming_s > 0.0f,
                          (vec3){radius * around.cos, radius * around.sin, point.z + climb}, point);
    }
    return point;
}

// Over the platform, unless the UAV may be level with it or below: then out to a safe distance
// first, and up from there. `reference` is where the path has got to.
AD_INLINE vec3 rendezvous_goal(const ad_landing_plan *plan, const approach *now, vec3 reference) {
    const real safe_height = lesser(splat(plan->rendezvous_height_m - plan->search_down_m - 0.5f),
                                    0.2f + 1.8f * now->height_sigma);
    const real safe_distance = plan->keep_away_m + 2.5f * now->level_sigma;
    const mask low = now->position.z < safe_height;
    const mask close = now->off_centre < 0.8f * safe_distance;
    // The offset gives a way out even from exactly under the pad.
    const vec3 outward = {now->position.x + 1e-3f, now->position.y, splat(0)};
    vec3 aside = scale(outward, safe_distance / (level_norm(outward) + 1e-9f));
    aside.z = pick(close, reference.z, splat(plan->rendezvous_height_m));
    return pick_vec3(low, aside, search_point(plan, now->searching_s));
}

// The point that a phase makes for.
AD_INLINE vec3 phase_goal(const ad_landing_plan *plan, const approach *now, whole phase,
                          vec3 reference) {
    real height = greater(splat(plan->gate_height_m), reference.z);
    height = pick(phase == AD_DESCEND, splat(plan->gate_height_m), height);
    height = pick(phase == AD_GO_AROUND, splat(plan->go_around_height_m), height);
    return pick_vec3(phase == AD_RENDEZVOUS, rendezvous_goal(plan, now, reference),
                     (vec3){splat(0), splat(0), height});
}

#endif
