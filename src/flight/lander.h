// Landing guidance: measurements in, a setpoint out, for our autopilot or any other. Each tick,
// call lander_begin_tick(), then pass on whatever has arrived, then call lander_guide().
#ifndef AD_FLIGHT_LANDER_H
#define AD_FLIGHT_LANDER_H

#include "flight/landing_phases.h"
#include "flight/pad_filter.h"

typedef struct ad_lander {
    ad_pad_filter filter;
    ad_landing_plan plan;
    float leg_m;
    float acceleration_mps2;
    float path_gain; // 1/s: how the path closes the last of a distance
    float fade_s;    // from contact to stopped motors
} ad_lander;

typedef struct lander_state {
    whole phase, go_arounds;
    approach now;
    vec3 reference, reference_velocity; // the path, for the feet, relative to the pad
    vec3 mean_up; // the UAV's steady lean, which puts its feet ahead of or behind its centre
    pad_estimate estimate;
} lander_state;

static inline void lander_reset(const ad_lander *lander, lander_state *state,
                                const own_motion *own) {
    *state = (lander_state){.phase = splat_whole(AD_RENDEZVOUS),
                            .now.unseen_s = splat(1e3f),
                            .mean_up = up_of(own->attitude)};
    pad_filter_reset(&lander->filter, &state->estimate, own);
}

AD_INLINE void lander_begin_tick(const ad_lander *lander, lander_state *state,
                                 const own_motion *own) {
    pad_filter_predict(&lander->filter, &state->estimate, own);
    state->now.unseen_s += lander->filter.step_s;
    const float smoothing_s = 1;
    state->mean_up = add_scaled(state->mean_up, sub(state->estimate.up[0], state->mean_up),
                                splat(lander->filter.step_s / smoothing_s));
}

AD_INLINE vec3 feet_over_pad(const ad_lander *lander, const lander_state *state) {
    return scale(
        add_scaled(pad_state(&state->estimate, PAD_OFFSET), state->mean_up, splat(lander->leg_m)),
        splat(-1));
}

AD_INLINE vec3 velocity_over_pad(const pad_estimate *estimate) {
    return sub(estimate->own_velocity, pad_state(estimate, PAD_VELOCITY));
}

// The path starts, at the first report, from where the UAV is and as it moves.
static inline void lander_take_report(const ad_lander *lander, lander_state *state,
                                      const platform_report *report) {
    const mask first = report->valid & none_of(state->estimate.started);
    pad_filter_take_report(&lander->filter, &state->estimate, report);
    state->reference = pick_vec3(first, feet_over_pad(lander, state), state->reference);
    state->reference_velocity =
        pick_vec3(first, velocity_over_pad(&state->estimate), state->reference_velocity);
}

// A first sighting moves the estimate by metres. The path moves with it, so the UAV does not jump.
static inline void lander_take_sighting(const ad_lander *lander, lander_state *state,
                                        const pad_sighting *sighting) {
    const vec3 before = pad_state(&state->estimate, PAD_OFFSET);
    const mask used = pad_filter_take_sighting(&lander->filter, &state->estimate, sighting);
    const vec3 jump = sub(before, pad_state(&state->estimate, PAD_OFFSET));
    const mask far = state->now.height_sigma > 0.05f;
    state->reference = pick_vec3(used & far, add(state->reference, jump), state->reference);
    state->now.unseen_s = pick(used, splat(0), state->now.unseen_s);
}

AD_INLINE void update_approach(const ad_lander *lander, lander_state *state) {
    const float dt = lander->filter.step_s;
    const float smoothing_s = 0.05f;
    approach *now = &state->now;
    now->position = feet_over_pad(lander, state);
    now->velocity =
        add_scaled(now->velocity, sub(velocity_over_pad(&state->estimate), now->velocity),
                   splat(dt / (dt + smoothing_s)));
    now->off_centre = level_norm(now->position);
    now->level_sigma = offset_sigma(&state->estimate, 0);
    now->height_sigma = offset_sigma(&state->estimate, 2);
    now->in_phase_s += dt;
    now->stalled_s = pick(descent_stalled(&lander->plan, now), now->stalled_s + dt, splat(0));
    const mask searching =
        (state->phase == AD_RENDEZVOUS) & ((now->off_centre < 0.5f) | (now->searching_s > 0.0f));
    now->searching_s = pick(searching, now->searching_s + dt, splat(0));
}

// The speed, for each metre of `distance`, from which the path can still stop gently: it brakes at
// a constant rate from afar, and closes exponentially at the end.
AD_INLINE real closing_gain(const ad_lander *lander, real distance) {
    const float gain = lander->path_gain;
    const float braking = 0.6f * lander->acceleration_mps2;
    return 2 * gain / (1.0f + root(1.0f + distance * (2 * gain * gain / braking)));
}

AD_INLINE vec3 wanted_path_velocity(const ad_lander *lander, const lander_state *state) {
    const ad_landing_plan *plan = &lander->plan;
    const vec3 to_go =
        sub(phase_goal(plan, &state->now, state->phase, state->reference), state->reference);
    vec3 velocity = level_limited(scale(to_go, closing_gain(lander, level_norm(to_go))),
                                  splat(plan->speed_mps));
    const real climb = clamp(to_go.z * closing_gain(lander, absolute(to_go.z)), -plan->descent_mps,
                             plan->descent_mps);
    const mask last_part = (state->phase == AD_TOUCH_DOWN) | (state->phase == AD_SECURE);
    velocity.z = pick(last_part, splat(-plan->touchdown_mps), climb);
    return velocity;
}

// Moves the path on by a tick, and gives its acceleration.
AD_INLINE vec3 advance_path(const ad_lander *lander, lander_state *state) {
    const real dt = splat(lander->filter.step_s);
    const float limit = lander->acceleration_mps2;
    const vec3 shortfall = sub(wanted_path_velocity(lander, state), state->reference_velocity);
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

// Until the platform has reported, this asks for a hover.
static inline setpoint lander_guide(const ad_lander *lander, lander_state *state) {
    update_approach(lander, state);
    const whole phase = next_phase(&lander->plan, &state->now, state->phase);
    const mask changed = phase != state->phase;
    state->go_arounds += count_of(changed & (phase == AD_GO_AROUND));
    state->now.in_phase_s = pick(changed, splat(0), state->now.in_phase_s);
    state->phase = phase;

    const mask started = state->estimate.started;
    const vec3 error = sub(state->reference, state->now.position);
    const vec3 velocity = add(pad_state(&state->estimate, PAD_VELOCITY), state->reference_velocity);
    const vec3 acceleration =
        add(pad_state(&state->estimate, PAD_ACCELERATION), advance_path(lander, state));
    const real faded = (state->now.in_phase_s + lander->filter.step_s) * (1 / lander->fade_s);
    return (setpoint){
        .position_error = pick_vec3(started, error, vec3_zero()),
        .velocity = pick_vec3(started, velocity, vec3_zero()),
        .acceleration = pick_vec3(started, acceleration, vec3_zero()),
        .power = pick(phase == AD_SECURE, greater(splat(0), 1.0f - faded), splat(1)),
    };
}

#endif
