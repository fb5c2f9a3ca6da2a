// Landing guidance: measurements in, a setpoint out, for our autopilot or any other. Call
// lander_step() once a tick. It takes off, searches, lands, retreats and keeps clear by itself.
#ifndef AD_FLIGHT_LANDER_H
#define AD_FLIGHT_LANDER_H

#include "flight/lander_sensing.h"
#include "flight/landing_path.h"

static inline void lander_reset(const ad_lander *lander, lander_state *state,
                                const own_motion *own) {
    const mask unchecked = splat_mask(!lander->checks_camera);
    *state = (lander_state){
        .phase = splat_whole(lander->starts_on_deck ? AD_SECURE : AD_RENDEZVOUS),
        .now = {.unseen_s = splat(1e3f), .in_phase_s = splat(lander->fade_s)},
        .own = *own,
        .deck_up.z = splat(1),
        .check = {.facing_right = unchecked, .sized_right = unchecked},
    };
    pad_filter_reset(&lander->filter, &state->estimate, own);
}

// The UAV needs lean to spare for gusts, and a deck whose tilt it can match. Standing on that with
// its rotors still, the UAV is held by its feet against the deck's tilt, less the drag of its body.
// A gust may change that drag before the deck has tilted to match.
AD_INLINE mask too_rough(const ad_lander *lander, const lander_state *state) {
    const lean_estimate *lean = &state->lean;
    const real tilt = level_norm(lean->deck);
    const real drag = lander->leans.uav.quadratic * square(lean->airspeed);
    const real gust = root(lean->gust_square);
    const mask low = (state->phase == AD_TOUCH_DOWN) |
                     ((state->phase == AD_DESCEND) & (state->now.position.z < 1.0f));
    const real needed =
        greater(level_norm(lean->uav) + gust, pick(low, level_norm(lean->held), splat(0)));
    const real mismatch = lander->envelope.mismatch * (1.0f + dot(lean->uav, lean->deck));
    return (needed > lander->envelope.uav_lean) | (gust > lander->envelope.gust) |
           (absolute(tilt - drag) + drag + gust > lander->envelope.grip) |
           (level_square(sub(lean->uav, lean->deck)) > square(mismatch));
}

AD_INLINE void update_alarm(const ad_lander *lander, lander_state *state) {
    const float settling_s = 2;
    state->rough_s = pick(too_rough(lander, state), splat(settling_s),
                          greater(splat(0), state->rough_s - lander->filter.step_s));
    const mask unheard = state->track.unheard_s > lander->plan.link_lost_after_s;
    whole alarm = pick_whole(state->rough_s > 0.0f, splat_whole(AD_TOO_ROUGH), splat_whole(0));
    alarm = pick_whole(unheard, splat_whole(AD_LINK_LOST), alarm);
    alarm = pick_whole(state->check.turned, splat_whole(AD_CAMERA_TURNED), alarm);
    state->alarm = pick_whole(state->check.wrong_size, splat_whole(AD_WRONG_PAD_SIZE), alarm);
}

AD_INLINE void update_approach(const ad_lander *lander, lander_state *state) {
    const float dt = lander->filter.step_s;
    const float smoothing_s = 0.05f;
    approach *now = &state->now;
    now->position = feet_over_pad(lander, state);
    now->velocity =
        add_scaled(now->velocity, sub(velocity_over_pad(&state->estimate), now->velocity),
                   splat(dt / (dt + smoothing_s)));
    now->slip =
        add_scaled(now->slip, sub(sub(state->own.velocity, state->last_velocity), now->slip),
                   splat(dt / (dt + smoothing_s)));
    now->axis = state->lean.uav;
    now->off_centre = level_norm(sub(now->position, on_axis(now, now->position.z)));
    now->over_deck = dot(now->position, state->deck_up);
    now->held_up = now->position.z - state->reference.z;
    now->level_sigma = offset_sigma(&state->estimate, 0);
    now->height_sigma = offset_sigma(&state->estimate, 2);
    now->in_phase_s += dt;
    now->stalled_s = pick(descent_stalled(&lander->plan, now), now->stalled_s + dt, splat(0));
    const mask searching = (state->phase == AD_RENDEZVOUS) & state->estimate.started &
                           (now->unseen_s > lander->plan.blind_after_s) &
                           ((now->off_centre < AD_OVERHEAD_M) | (now->searching_s > 0.0f));
    now->searching_s = pick(searching, now->searching_s + dt, splat(0));
    now->facing_right = state->check.facing_right;
    now->trusted = camera_trusted(&state->check);
    now->alarmed = state->alarm != AD_NO_ALARM;
    now->adrift = (now->unseen_s > lander->plan.blind_after_s) &
                  (state->track.unheard_s > lander->plan.silent_after_s);
    now->away = state->orders.away & state->estimate.started;
}

AD_INLINE void update_phase(const ad_lander *lander, lander_state *state) {
    const whole phase = next_phase(&lander->plan, &state->now, state->phase);
    const mask changed = phase != state->phase;
    state->go_arounds += count_of(changed & (phase == AD_GO_AROUND));
    state->now.in_phase_s = pick(changed, splat(0), state->now.in_phase_s);
    state->phase = phase;
}

AD_INLINE real phase_power(const ad_lander *lander, const lander_state *state) {
    const real elapsed_s = state->now.in_phase_s + lander->filter.step_s;
    const real fading = greater(splat(0), 1.0f - elapsed_s * (1 / lander->fade_s));
    const real spooling = lesser(splat(1), elapsed_s * (1 / lander->spool_s));
    return pick(state->phase == AD_SECURE, fading,
                pick(state->phase == AD_TAKE_OFF, spooling, splat(1)));
}

// Until the platform has reported, this asks for a hover.
static inline setpoint lander_guide(const ad_lander *lander, lander_state *state) {
    forget_glimpse(lander, state);
    update_alarm(lander, state);
    update_approach(lander, state);
    update_phase(lander, state);
    const real power = phase_power(lander, state);
    const mask started = state->estimate.started;
    restart_path(lander, state, (power <= 0.0f) | ((state->phase == AD_TAKE_OFF) & (power < 1.0f)));

    speed_bound bounds[AD_MAX_BOUNDS];
    const vec3 direct = wanted_path_velocity(lander, state);
    vec3 path_velocity = direct;
    int count = 0;
    if (lander->guarded) {
        path_velocity = detour_round_platform(lander, state, path_velocity);
        count = meet_zones(lander, state, bounds, &path_velocity);
    }
    setpoint wanted = {
        .position_error = sub(state->reference, state->now.position),
        .velocity = add(pad_state(&state->estimate, PAD_VELOCITY), state->reference_velocity),
    };
    wanted.acceleration = add(pad_state(&state->estimate, PAD_ACCELERATION),
                              advance_path(lander, state, path_velocity));
    match_deck_tilt(lander, state, &wanted);
    if (lander->guarded) {
        guard_path(lander, state, bounds, count, started & (power >= 1.0f), &wanted);
        state->guarded |= started & none_of(no_longer_than(sub(path_velocity, direct), splat(0)));
    }
    state->last_velocity = wanted.velocity;
    return (setpoint){pick_vec3(started, wanted.position_error, vec3_zero()),
                      pick_vec3(started, wanted.velocity, vec3_zero()),
                      pick_vec3(started, wanted.acceleration, vec3_zero()), power};
}

// For a caller that knows better, such as one whose own check finds no contact with the deck.
static inline void lander_go_around(lander_state *state, mask where) {
    const mask changed = where & (state->phase != AD_GO_AROUND);
    state->phase = pick_whole(changed, splat_whole(AD_GO_AROUND), state->phase);
    state->go_arounds += count_of(changed);
    state->now.in_phase_s = pick(changed, splat(0), state->now.in_phase_s);
}

AD_INLINE setpoint lander_step(const ad_lander *lander, lander_state *state,
                               const lander_input *input) {
    lander_begin_tick(lander, state, &input->own);
    if (any(input->report.valid)) {
        lander_take_report(lander, state, &input->report);
    }
    if (any(input->sighting.valid)) {
        lander_take_sighting(lander, state, &input->sighting);
    }
    for (int i = 0; i < lander->zones.traffic_count; i++) {
        follow_traffic(&lander->zones, lander->filter.step_s,
                       pad_state(&state->estimate, PAD_VELOCITY), &input->traffic[i],
                       &state->traffic[i]);
    }
    if (lander->zones.obstacles.count > 0) {
        state->place =
            pick_vec3(no_longer_than(input->place, splat(1e6f)), input->place,
                      add_scaled(state->place, state->own.velocity, splat(lander->filter.step_s)));
    }
    const mask ordered = no_longer_than(input->orders.station, splat(2e4f));
    state->orders.away = input->orders.away & (ordered | state->orders.away);
    state->orders.station = pick_vec3(ordered, input->orders.station, state->orders.station);
    return lander_guide(lander, state);
}

#endif
