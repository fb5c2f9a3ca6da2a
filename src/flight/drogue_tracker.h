// Estimates where a drogue is and how it moves, from fixes that are late and noisy: an
// alpha-beta-gamma filter that runs one latency behind, and is read ahead.
#ifndef AD_FLIGHT_DROGUE_TRACKER_H
#define AD_FLIGHT_DROGUE_TRACKER_H

#include "math/vec3.h"

#define AD_SWING_MEMORY_S 1.0f // for how long the drogue's acceleration is taken to last

typedef struct ad_drogue_tracker {
    float position_gain, velocity_gain_per_s, acceleration_gain_per_s2;
    float latency_s;
} ad_drogue_tracker;

// In the carrier's frame.
typedef struct drogue_track {
    vec3 position, velocity, acceleration;
} drogue_track;

// The steady Kalman gains for a target whose acceleration has this RMS.
static inline ad_drogue_tracker ad_drogue_tracker_for(float period_s, float latency_s,
                                                      float noise_m, float acceleration_mps2) {
    const float wander_m =
        acceleration_mps2 * __builtin_sqrtf(2 * period_s / AD_SWING_MEMORY_S) * period_s * period_s;
    // The share of an error that a fix leaves, by bisection. It is held up, because the gains for a
    // perfect sensor ring for ever.
    float kept = 0.4f;
    for (int halvings = 0; halvings < 20; halvings++) {
        const float tried = kept + 0.3f / (float)(1 << halvings);
        const float taken = 1 - tried;
        kept = 2 * taken * taken * taken * noise_m > wander_m * tried * (1 + tried) ? tried : kept;
    }
    const float alpha = 1 - kept * kept;
    const float beta_per_s = 2 * (1 - kept) * (1 - kept) / period_s;
    return (ad_drogue_tracker){alpha, beta_per_s, 0.5f * beta_per_s * beta_per_s / alpha,
                               latency_s};
}

AD_INLINE drogue_track track_after(const drogue_track *track, float time_s) {
    const float fading = AD_SWING_MEMORY_S / (AD_SWING_MEMORY_S + time_s);
    const vec3 gained = scale(track->acceleration, splat(time_s * fading));
    return (drogue_track){add_scaled(track->position,
                                     add_scaled(track->velocity, gained, splat(0.5f)),
                                     splat(time_s)),
                          add(track->velocity, gained), scale(track->acceleration, splat(fading))};
}

AD_INLINE void update_track(const ad_drogue_tracker *tracker, drogue_track *track, float dt,
                            mask has_fix, vec3 fix) {
    const drogue_track expected = track_after(track, dt);
    const vec3 surprise = pick_vec3(has_fix, sub(fix, expected.position), vec3_zero());
    track->position = add_scaled(expected.position, surprise, splat(tracker->position_gain));
    track->velocity = add_scaled(expected.velocity, surprise, splat(tracker->velocity_gain_per_s));
    track->acceleration =
        add_scaled(expected.acceleration, surprise, splat(tracker->acceleration_gain_per_s2));
}

AD_INLINE drogue_track track_now(const ad_drogue_tracker *tracker, const drogue_track *track) {
    return track_after(track, tracker->latency_s);
}

// When to believe a track.
typedef struct ad_track_watch {
    float jump_m;   // a fix this far from the track is a jump, and says nothing of the velocity
    float stale_s;  // with no fix for this long, the track comes to rest
    float settle_s; // after either, it is not trusted for this long
} ad_track_watch;

// It starts zeroed.
typedef struct track_health {
    real since_fix_s, since_upset_s;
    mask jumped; // at the last fix
} track_health;

// update_track(), for fixes that may stop or jump.
AD_INLINE void watch_track(const ad_drogue_tracker *tracker, const ad_track_watch *watch,
                           drogue_track *track, track_health *health, float dt, mask has_fix,
                           vec3 fix) {
    const vec3 surprise = sub(fix, add_scaled(track->position, track->velocity, splat(dt)));
    const mask surprised = has_fix & (dot(surprise, surprise) > square(splat(watch->jump_m)));
    // Two surprises running come from a wrong velocity, which the filter mends.
    const mask jumps = surprised & none_of(health->jumped);
    health->jumped = pick_whole(has_fix, jumps, health->jumped);
    health->since_fix_s = pick(has_fix, splat(0), health->since_fix_s + dt);
    const mask stale = health->since_fix_s > watch->stale_s;
    health->since_upset_s = pick(surprised | stale, splat(0), health->since_upset_s + dt);
    track->position = pick_vec3(jumps, add(track->position, surprise), track->position);
    track->velocity = pick_vec3(stale, scale(track->velocity, splat(1 - dt)), track->velocity);
    update_track(tracker, track, dt, has_fix, fix);
}

AD_INLINE mask is_trusted(const ad_track_watch *watch, const track_health *health) {
    return health->since_upset_s > watch->settle_s;
}

#endif
