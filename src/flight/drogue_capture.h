// Capture of a swinging drogue: wait astern, follow it, close at a set speed, and back off while
// there is still room to if the probe would miss.
#ifndef AD_FLIGHT_DROGUE_CAPTURE_H
#define AD_FLIGHT_DROGUE_CAPTURE_H

#include "flight/channel.h"
#include "flight/potential_field.h"
#include "flight/relative_motion.h"

typedef enum ad_capture_phase { AD_APPROACHING, AD_WAITING, AD_CLOSING } ad_capture_phase;

typedef struct ad_drogue_capture {
    float entry_m[3]; // from the drogue: where a law brings the UAV to
    float standoff_m, closing_mps;
    float tolerance_m;       // the largest expected miss with which it closes
    float closing_slack_mps; // and the largest error in closing speed with which it commits
    float bandwidth_radps;
} ad_drogue_capture;

// It starts zeroed.
typedef struct drogue_capture {
    whole phase;
} drogue_capture;

typedef struct capture_step {
    path_rates command; // for the lanes that are no longer approaching
    mask waved_off;
} capture_step;

// The acceleration that closes a gap along one axis, no faster than `most` and than can be stopped.
AD_INLINE real close_gap(float bandwidth_radps, real gap, real opening, float braking, real most) {
    const real speed = stopping_value(gap, splat(0.5f * braking), 1.4f / bandwidth_radps);
    return (1.4f * bandwidth_radps) * (lesser(speed, most) + opening);
}

// `trusted` holds where the drogue's track is fresh and the UAV is free to follow it.
AD_INLINE mask advance_phase(const ad_drogue_capture *capture, const ad_pursuit *pursuit,
                             docking_error error, mask trusted, drogue_capture *state) {
    const float braking = pursuit->limits.max_acceleration_mps2;
    const real closing = -error.velocity.x;
    const real to_entry = norm(add(error.position, vec3_splat(capture->entry_m)));
    const mask arrives = (to_entry < 2 * capture->standoff_m) &
                         (dot(error.velocity, error.velocity) < 2 * braking * capture->standoff_m);
    // The miss is predicted for the time that the UAV needs to answer; beyond it, it will correct.
    const real answer_s = lesser(greater(splat(0), error.position.x) * (1 / capture->closing_mps),
                                 splat(0.5f / capture->bandwidth_radps + 0.5f * pursuit->lag_s));
    const vec3 expected = add_scaled(error.position, error.velocity, answer_s);
    const mask lined_up =
        trusted & (square(expected.y) + square(expected.z) < square(splat(capture->tolerance_m)));
    const mask on_station =
        absolute(error.position.x - capture->standoff_m) < 0.25f * capture->standoff_m;
    // The last moment to call a miss is when a stop would end just short of the drogue.
    const real stop = closing * (pursuit->lag_s + 0.1f + absolute(closing) * (0.6f / braking));
    const mask deciding =
        (error.position.x > stop) & (error.position.x < stop + 0.25f * capture->closing_mps);
    const mask steady = absolute(closing - capture->closing_mps) < capture->closing_slack_mps;
    const mask is_closing = state->phase == (int)AD_CLOSING;
    const mask waved_off = is_closing & deciding & none_of(lined_up & steady);
    const mask passed = is_closing & (error.position.x < -capture->tolerance_m);
    const mask starts = (state->phase == (int)AD_WAITING) & lined_up & on_station;
    const mask waits = waved_off | passed | ((state->phase == (int)AD_APPROACHING) & arrives);
    state->phase = pick_whole(waits, splat_whole(AD_WAITING),
                              pick_whole(starts, splat_whole(AD_CLOSING), state->phase));
    return waved_off;
}

// `carried` is the drogue's acceleration.
AD_INLINE capture_step capture_drogue(const ad_drogue_capture *capture, const ad_pursuit *pursuit,
                                      const own_state *own, docking_error error, vec3 carried,
                                      mask trusted, drogue_capture *state) {
    const mask waved_off = advance_phase(capture, pursuit, error, trusted, state);
    const ad_point_mass_limits *limits = &pursuit->limits;
    const path_axes triad = path_axes_of(own->path);
    const vec3 unforced = sub(own->buffet, carried);
    const vec3 gaining = add(acceleration_by(&triad, own->controls), unforced);
    // As they will be when a command takes effect.
    const vec3 gap = add_scaled(error.position, error.velocity, splat(pursuit->lag_s));
    const vec3 opening = add_scaled(error.velocity, gaining, splat(-pursuit->lag_s));
    const mask is_closing = state->phase == (int)AD_CLOSING;
    const float speed = pursuit->carrier.speed_mps;
    const float turning = __builtin_fabsf(pursuit->carrier.turn_rate_radps);
    const real unlimited = splat(__builtin_inff());
    const vec3 wanted = {
        close_gap(0.4f * capture->bandwidth_radps,
                  pick(is_closing, splat(1e6f), gap.x - capture->standoff_m), opening.x,
                  limits->max_acceleration_mps2,
                  pick(is_closing, splat(capture->closing_mps), unlimited)),
        close_gap(capture->bandwidth_radps, gap.y, opening.y,
                  speed * (limits->max_psi_rate_radps - turning), unlimited),
        close_gap(capture->bandwidth_radps, gap.z, opening.z, speed * limits->max_gamma_rate_radps,
                  unlimited),
    };
    return (capture_step){rates_for(own->path, sub(wanted, unforced)), waved_off};
}

#endif
