// The path that takes a landing UAV to its phase's goal, within its limits and clear of the zones.
#ifndef AD_FLIGHT_LANDING_PATH_H
#define AD_FLIGHT_LANDING_PATH_H

#include "flight/lander_state.h"

#include <stddef.h>

AD_INLINE real closing_gain(const ad_lander *lander, real distance) {
    return stopping_gain(lander->path_gain, 0.6f * lander->acceleration_mps2, distance);
}

// Relative to the pad.
AD_INLINE vec3 wanted_path_velocity(const ad_lander *lander, const lander_state *state) {
    const ad_landing_plan *plan = &lander->plan;
    const vec3 goal = phase_goal(plan, &state->now, state->phase, state->alarm,
                                 state->orders.station, state->reference);
    const vec3 to_go = sub(goal, state->reference);
    vec3 velocity = level_limited(scale(to_go, closing_gain(lander, level_norm(to_go))),
                                  splat(plan->speed_mps));
    const real climb = clamp(to_go.z * closing_gain(lander, absolute(to_go.z)), -plan->descent_mps,
                             plan->descent_mps);
    const mask last_part = (state->phase == AD_TOUCH_DOWN) | (state->phase == AD_SECURE);
    velocity.z = pick(last_part, splat(-plan->touchdown_mps), climb);
    return add_scaled(velocity, state->now.axis,
                      pick(in_funnel(state->phase), velocity.z, splat(0)));
}

// Moves the path on by a tick, and gives its acceleration.
AD_INLINE vec3 advance_path(const ad_lander *lander, lander_state *state, vec3 wanted_velocity) {
    const real dt = splat(lander->filter.step_s);
    const float limit = lander->acceleration_mps2;
    const vec3 shortfall = sub(wanted_velocity, state->reference_velocity);
    vec3 acceleration = level_limited(scale(shortfall, splat(4 * lander->path_gain)), splat(limit));
    acceleration.z = clamp(acceleration.z, -limit, limit);
    state->reference_velocity = add_scaled(state->reference_velocity, acceleration, dt);
    // The path waits for a UAV that cannot keep up.
    const float leash_m = 1;
    vec3 lead =
        sub(add_scaled(state->reference, state->reference_velocity, dt), state->now.position);
    lead = level_limited(lead, splat(leash_m));
    lead.z = clamp(lead.z, -leash_m, leash_m);
    state->reference = add(state->now.position, lead);
    return acceleration;
}

// A UAV whose drag differs from the platform's leans differently, and can match the deck's tilt
// only while it accelerates. So in its last second it sways out and back, to arrive over the pad's
// centre, at rest, and accelerating by just that much.
AD_INLINE void match_deck_tilt(const ad_lander *lander, const lander_state *state,
                               setpoint *wanted) {
    const float tolerated = 0.07f, most = 0.16f, rate = 2 * AD_PI;
    const vec3 mismatch = sub(state->lean.deck, state->lean.uav);
    // The first foot is down a little before the middle of them.
    const real gap = state->reference.z - lander->foot_m * tolerated;
    const real left_s = greater(splat(0), gap * (1 / lander->plan.touchdown_mps));
    const mask swaying = (state->phase == AD_TOUCH_DOWN) & (left_s < 1.0f) &
                         (level_square(mismatch) > tolerated * tolerated);
    if (!any(swaying)) {
        return;
    }
    const vec3 excess = sub(mismatch, level_limited(mismatch, splat(tolerated)));
    const vec3 push = scale(level_limited(excess, splat(most)), splat(AD_GRAVITY_MPS2));
    const turn now = turn_of(rate * left_s);
    // The attitude follows late, so it is asked for early.
    const turn soon = turn_of(rate * greater(splat(0), left_s - 0.45f * lander->guard.lag_s));
    wanted->position_error = pick_vec3(
        swaying, add_scaled(wanted->position_error, push, (1.0f - now.cos) / (rate * rate)),
        wanted->position_error);
    wanted->velocity =
        pick_vec3(swaying, add_scaled(wanted->velocity, push, now.sin / -rate), wanted->velocity);
    wanted->acceleration =
        pick_vec3(swaying, add_scaled(wanted->acceleration, push, soon.cos), wanted->acceleration);
}

// Fills in a barrier for each other UAV, each obstacle and the ground under them, and returns how
// many. `velocity`, which is relative to the pad, is routed round them.
static inline int meet_zones(const ad_lander *lander, const lander_state *state,
                             speed_bound *bounds, vec3 *velocity) {
    const ad_landing_zones *zones = &lander->zones;
    const approach *now = &state->now;
    const vec3 pad_velocity = pad_state(&state->estimate, PAD_VELOCITY);
    const vec3 own = add(pad_velocity, now->velocity);
    int count = 0;
    for (; count < zones->traffic_count + zones->obstacles.count; count++) {
        encounter met = {NULL, splat_mask(true), state->place, splat(zones->obstacle_margin_m),
                         vec3_zero()};
        if (count < zones->traffic_count) {
            const traffic_report *other = &state->traffic[count];
            met = (encounter){&zones->traffic, other->valid, sub(now->position, other->position),
                              3.0f * lesser(splat(3), other->sigma_m + now->level_sigma),
                              other->velocity};
        } else {
            met.shape = &zones->obstacles.list[count - zones->traffic_count];
        }
        // A swerve with its feet just off the deck would be the greater danger.
        met.present &=
            none_of(in_funnel(state->phase) & (now->over_deck < lander->plan.gate_height_m));
        bounds[count] = encounter_bound(&lander->guard, &met, own);
        const vec3 direct = add(*velocity, pad_velocity);
        // In the funnel there is no way round: it waits, or is pushed out and goes around.
        const mask held =
            none_of(in_funnel(state->phase)) & (shortfall_at(bounds[count], direct) > 0.0f);
        if (any(held)) {
            const vec3 routed = detour_round(&met, bounds[count], lander->plan.speed_mps, direct);
            *velocity = pick_vec3(held, sub(routed, pad_velocity), *velocity);
        }
    }
    if (zones->obstacles.count > 0) {
        bounds[count++] = bound_at(&lander->guard, (vec3){.z = splat(1)},
                                   state->place.z - zones->obstacle_margin_m, vec3_zero(), own);
    }
    return count;
}

// The way to a station may lie across the platform. Other phases have their own way round it.
AD_INLINE vec3 detour_round_platform(const ad_lander *lander, const lander_state *state,
                                     vec3 velocity) {
    const mask free = state->phase == AD_STAND_OFF;
    if (!any(free)) {
        return velocity;
    }
    const ad_platform_zone *zone = &lander->zones.platform;
    const vec3 pad_velocity = pad_state(&state->estimate, PAD_VELOCITY);
    const vec3 direct = add(velocity, pad_velocity);
    const speed_bound bound =
        platform_bound(&lander->guard, zone, &state->now, state->lean.deck, pad_velocity, direct);
    const ad_obstacle ball = {.radius_m = zone->radius_m + zone->level_doubt_m};
    const encounter met = {&ball, free, state->now.position, splat(0), pad_velocity};
    return pick_vec3(free & (shortfall_at(bound, direct) > 0.0f),
                     sub(detour_round(&met, bound, lander->plan.speed_mps, direct), pad_velocity),
                     velocity);
}

// The platform's barrier goes last, so that it wins any conflict. The path follows what the filter
// does, and so carries on smoothly when the filter lets go.
AD_INLINE void guard_path(const ad_lander *lander, lander_state *state, speed_bound *bounds,
                          int count, mask flying, setpoint *wanted) {
    const setpoint before = *wanted;
    bounds[count] = platform_bound(&lander->guard, &lander->zones.platform, &state->now,
                                   state->lean.deck, pad_state(&state->estimate, PAD_VELOCITY),
                                   demanded_velocity(&lander->guard, wanted));
    state->guarded = guard_setpoint(&lander->guard, bounds, count + 1, flying,
                                    pad_state(&state->estimate, PAD_ACCELERATION), wanted);
    state->reference = add(state->reference, sub(wanted->position_error, before.position_error));
    state->reference_velocity =
        add(state->reference_velocity, sub(wanted->velocity, before.velocity));
}

#endif
