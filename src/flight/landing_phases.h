// The phases of a flight to and from a moving deck: when each ends, and where each wants the UAV.
#ifndef AD_FLIGHT_LANDING_PHASES_H
#define AD_FLIGHT_LANDING_PHASES_H

#include "flight/search_pattern.h"

#define AD_OVERHEAD_M 1.0f // from the funnel's axis, at which a UAV has arrived

typedef enum ad_landing_phase {
    AD_RENDEZVOUS, // by GNSS to a point above the platform, until the camera finds the pad
    AD_ALIGN,      // over the pad, at a constant height
    AD_DESCEND,    // down a funnel, to a gate just above the deck
    AD_TOUCH_DOWN, // from the gate at a constant sink rate; the pad may leave the view
    AD_SECURE,     // on the deck: thrust fades and the motors stop
    AD_GO_AROUND,  // back up, for another try
    AD_TAKE_OFF,   // the motors spool up, and it climbs at the deck's velocity
    AD_STAND_OFF,  // at the station that it was ordered to
    AD_RETREAT,    // clear of the platform, while there is an alarm
} ad_landing_phase;

// Why the UAV will not land or take off. The two about the camera last for the flight.
typedef enum ad_alarm {
    AD_NO_ALARM,
    AD_LINK_LOST,
    AD_TOO_ROUGH,
    AD_CAMERA_TURNED,
    AD_WRONG_PAD_SIZE,
} ad_alarm;

// Heights are of the feet above the pad.
typedef struct ad_landing_plan {
    float rendezvous_height_m;
    ad_search_pattern search;
    float keep_away_m;                 // level distance at which the two vehicles cannot touch
    float check_from_m, check_until_m; // the heights between which the camera has to prove right
    float gate_height_m, gate_radius_m;
    float go_around_height_m;
    float speed_mps, descent_mps, touchdown_mps;
    float blind_after_s, lost_after_s; // without a sighting: it stops sinking, then goes around
    float silent_after_s, link_lost_after_s; // without a report: it needs the camera, then retreats
} ad_landing_plan;

// Zeroed orders are to land.
typedef struct landing_orders {
    mask away;    // take off if parked, and hold at the station
    vec3 station; // from the pad
} landing_orders;

// What the phases know.
typedef struct approach {
    vec3 position, velocity; // of the feet, relative to the pad
    // The funnel leans as the UAV does, which keeps the pad in the middle of the camera's view.
    vec3 axis;
    vec3 slip;       // its velocity, less the setpoint's
    real off_centre; // level distance from that axis
    real over_deck;  // height over the plane of the tilted deck
    real held_up;    // height over the path
    real level_sigma, height_sigma;
    real unseen_s, in_phase_s, stalled_s, searching_s;
    mask facing_right, trusted; // how far the camera's check has got
    mask alarmed, away;
    mask adrift; // neither the camera nor the reports tell how the deck moves
} approach;

AD_INLINE vec3 on_axis(const approach *now, real height) {
    return (vec3){now->axis.x * height, now->axis.y * height, height};
}

AD_INLINE real funnel_radius(const ad_landing_plan *plan, real height) {
    return plan->gate_radius_m + 0.15f * greater(splat(0), height - plan->gate_height_m);
}

AD_INLINE mask descent_stalled(const ad_landing_plan *plan, const approach *now) {
    return now->velocity.z > -0.4f * plan->touchdown_mps;
}

// The feet are at the deck, and the UAV has stopped sinking although it is told to. Left half on
// its feet it would tip over, so either sign alone will do once it is plain.
AD_INLINE mask on_deck(const approach *now) {
    const real doubt = 0.02f + 2.0f * now->height_sigma;
    return ((now->stalled_s > 0.05f) & (now->over_deck < doubt)) |
           ((now->stalled_s > 0.25f) & (now->over_deck < 0.2f) & (now->held_up > 0.08f)) |
           (now->over_deck < -0.08f - doubt);
}

typedef struct transition {
    ad_landing_phase from, to;
    mask when;
} transition;

// Of two rows that hold, the later wins.
AD_INLINE whole follow_transitions(const transition *rows, int count, whole phase, whole next) {
#pragma GCC unroll 16
    for (int i = 0; i < count; i++) {
        next =
            pick_whole((phase == (int)rows[i].from) & rows[i].when, splat_whole(rows[i].to), next);
    }
    return next;
}

AD_INLINE whole next_on_approach(const ad_landing_plan *plan, const approach *now, whole phase) {
    const real height = now->position.z;
    const real funnel = funnel_radius(plan, height);
    const mask seen = now->unseen_s < plan->blind_after_s;
    const mask found = seen & (now->off_centre < 0.4f * height) &
                       (now->trusted | (height > 0.9f * plan->check_from_m));
    const mask centred = seen & (now->off_centre < funnel);
    const mask at_gate = centred & now->trusted & (height < plan->gate_height_m + 0.1f) &
                         (level_square(now->velocity) < 0.15f * 0.15f);
    const mask drifted = now->off_centre > 2.0f * funnel;
    const mask overdue = now->in_phase_s > 2 + 2 * plan->gate_height_m / plan->touchdown_mps;
    const mask slipping = level_square(now->slip) > 0.25f * 0.25f;
    const mask too_low = (now->over_deck < 0.3f * plan->gate_height_m) |
                         (drifted & (now->over_deck < 2 * plan->gate_height_m)) |
                         (none_of(now->trusted) & (height < plan->check_until_m));
    const mask called_off = now->alarmed | now->away | now->adrift;
    const mask given_up = called_off | too_low | (now->unseen_s > plan->lost_after_s);
    const transition rows[] = {
        {AD_RENDEZVOUS, AD_ALIGN, found},
        {AD_ALIGN, AD_DESCEND, centred & now->facing_right},
        {AD_ALIGN, AD_GO_AROUND, given_up},
        {AD_DESCEND, AD_TOUCH_DOWN, at_gate},
        {AD_DESCEND, AD_ALIGN, drifted},
        {AD_DESCEND, AD_GO_AROUND, given_up},
        {AD_TOUCH_DOWN, AD_DESCEND, none_of(seen) & (height > 0.85f * plan->gate_height_m)},
        {AD_TOUCH_DOWN, AD_GO_AROUND,
         overdue | ((drifted | slipping | called_off) & (now->over_deck > 0.05f))},
        {AD_TOUCH_DOWN, AD_SECURE, on_deck(now)},
    };
    return follow_transitions(rows, sizeof rows / sizeof rows[0], phase, phase);
}

AD_INLINE whole next_phase(const ad_landing_plan *plan, const approach *now, whole phase) {
    const mask climbed = now->position.z > 0.8f * plan->go_around_height_m;
    const mask calm = none_of(now->alarmed) & (now->in_phase_s > 3.0f);
    const transition rows[] = {
        {AD_RENDEZVOUS, AD_RETREAT, now->alarmed},
        {AD_RENDEZVOUS, AD_STAND_OFF, now->away},
        {AD_GO_AROUND, AD_RENDEZVOUS, climbed},
        {AD_SECURE, AD_TAKE_OFF, calm & now->away},
        {AD_TAKE_OFF, AD_STAND_OFF, climbed},
        {AD_STAND_OFF, AD_RENDEZVOUS, none_of(now->away)},
        {AD_RETREAT, AD_RENDEZVOUS, calm | now->away},
    };
    return follow_transitions(rows, sizeof rows / sizeof rows[0], phase,
                              next_on_approach(plan, now, phase));
}

// Where the pad should be in the middle of the view, or wherever the search has got to.
// A UAV that arrives higher keeps its height until it is overhead, and so can look before it sinks:
// GNSS may have the pad lower than it is.
AD_INLINE vec3 rendezvous_point(const ad_landing_plan *plan, const approach *now,
                                real path_height) {
    const mask checking = none_of(now->trusted) & (now->unseen_s < plan->lost_after_s);
    const real height = greater(splat(plan->rendezvous_height_m),
                                pick(checking, splat(plan->check_from_m), splat(0)));
    const real roaming_s = now->searching_s - 2.0f;
    const mask arriving = (now->off_centre > AD_OVERHEAD_M) & (now->searching_s <= 0.0f);
    const real kept = greater(height, lesser(path_height, 2.0f * height));
    vec3 point = on_axis(now, pick(arriving, kept, height));
    if (any(roaming_s > 0.0f)) {
        const vec3 offset = search_offset(&plan->search, greater(splat(0), roaming_s));
        vec3 roamed = on_axis(now, height + offset.z);
        roamed.x += offset.x;
        roamed.y += offset.y;
        point = pick_vec3(roaming_s > 0.0f, roamed, point);
    }
    return point;
}

// To the rendezvous, unless the UAV may be level with the platform or below: then out to a safe
// distance first, and up from there. Where it is to keep `aside`, it goes out twice as far.
AD_INLINE vec3 rendezvous_goal(const ad_landing_plan *plan, const approach *now, mask aside,
                               vec3 reference) {
    const real safe_height = lesser(splat(plan->rendezvous_height_m - plan->search.down_m - 0.5f),
                                    0.2f + 1.8f * now->height_sigma);
    const mask low = now->position.z < safe_height;
    const vec3 point = rendezvous_point(plan, now, reference.z);
    if (!any(low | aside)) {
        return point;
    }
    const real safe_distance = plan->keep_away_m + lesser(splat(5), 2.5f * now->level_sigma);
    // The offset gives a way out even from exactly under the pad.
    const vec3 outward = {now->position.x + 1e-3f, now->position.y, splat(0)};
    const real distance = level_norm(outward) + 1e-9f;
    vec3 out = scale(outward, pick(aside, 2.0f * safe_distance, safe_distance) / distance);
    out.z = pick(low & (distance < 0.8f * safe_distance), reference.z,
                 splat(plan->rendezvous_height_m));
    return pick_vec3(low | aside, out, point);
}

// A point on the funnel's axis at the path's height, moved up or down to where the phase wants it.
AD_INLINE vec3 funnel_goal(const ad_landing_plan *plan, const approach *now, whole phase,
                           vec3 reference) {
    const mask sinking = (phase == AD_DESCEND) & (now->unseen_s < plan->blind_after_s);
    const mask climbing = (phase == AD_GO_AROUND) | (phase == AD_TAKE_OFF);
    vec3 goal = on_axis(now, reference.z);
    goal.z = greater(splat(plan->gate_height_m), pick(sinking, splat(0), reference.z));
    goal.z = pick(climbing, greater(splat(plan->go_around_height_m), reference.z), goal.z);
    // A turned camera shows only in level motion. If the arrival gave too little, it circles.
    const mask circling = (phase == AD_ALIGN) & none_of(now->facing_right);
    if (any(circling)) {
        const turn around = turn_of(0.8f * now->in_phase_s);
        const real radius = lesser(splat(1.2f), 0.3f * reference.z);
        goal = pick_vec3(circling,
                         add_scaled(goal, (vec3){around.cos, around.sin, splat(0)}, radius), goal);
    }
    return goal;
}

AD_INLINE mask in_funnel(whole phase) {
    return (phase != AD_RENDEZVOUS) & (phase != AD_STAND_OFF) & (phase != AD_RETREAT);
}

// The point that a phase makes for. `reference` is where the path has got to.
AD_INLINE vec3 phase_goal(const ad_landing_plan *plan, const approach *now, whole phase,
                          whole alarm, vec3 station, vec3 reference) {
    // Without the link it stays overhead, where the camera can still follow the platform.
    const mask aside = (phase == AD_RETREAT) & (alarm > (int)AD_LINK_LOST);
    const vec3 far =
        pick_vec3(phase == AD_STAND_OFF, station, rendezvous_goal(plan, now, aside, reference));
    return pick_vec3(in_funnel(phase), funnel_goal(plan, now, phase, reference), far);
}

#endif
