// Estimates where a drogue is and how it moves, from fixes that are late and noisy: an alpha-beta
// filter that runs one latency behind, and is read ahead.
#ifndef AD_FLIGHT_DROGUE_TRACKER_H
#define AD_FLIGHT_DROGUE_TRACKER_H

#include "math/vec3.h"

typedef struct ad_drogue_tracker {
    float position_gain, velocity_gain_per_s;
    float latency_s;
} ad_drogue_tracker;

// In the carrier's frame.
typedef struct drogue_track {
    vec3 position, velocity;
} drogue_track;

// The steady Kalman gains for a target with this random acceleration.
static inline ad_drogue_tracker ad_drogue_tracker_for(float period_s, float latency_s,
                                                      float noise_m, float acceleration_mps2) {
    // Held down, because the gains for a perfect sensor ring for ever.
    const float wander_m = acceleration_mps2 * period_s * period_s;
    const float index = wander_m < 2 * noise_m ? wander_m / noise_m : 2;
    const float kept = (4 + index - __builtin_sqrtf(index * (8 + index))) / 4;
    return (ad_drogue_tracker){1 - kept * kept, 2 * (1 - kept) * (1 - kept) / period_s, latency_s};
}

AD_INLINE void update_track(const ad_drogue_tracker *tracker, drogue_track *track, float dt,
                            mask has_fix, vec3 fix) {
    const vec3 expected = add_scaled(track->position, track->velocity, splat(dt));
    const vec3 surprise = pick_vec3(has_fix, sub(fix, expected), vec3_zero());
    track->position = add_scaled(expected, surprise, splat(tracker->position_gain));
    track->velocity = add_scaled(track->velocity, surprise, splat(tracker->velocity_gain_per_s));
}

AD_INLINE drogue_track track_now(const ad_drogue_tracker *tracker, const drogue_track *track) {
    return (drogue_track){add_scaled(track->position, track->velocity, splat(tracker->latency_s)),
                          track->velocity};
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
    // Two surprises running that go on alike come from a wrong velocity, which the filter mends.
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
