// Where the pad is by GNSS alone. It screens the platform's reports for the pad filter, and is the
// witness that the camera is checked against, so nothing from the camera enters it.
#ifndef AD_FLIGHT_GNSS_TRACK_H
#define AD_FLIGHT_GNSS_TRACK_H

#include "flight/pad_filter.h"

typedef struct gnss_track {
    vec3 offset, velocity;
    real reports;   // in `offset`, since it last jumped
    real unheard_s; // since the last report that was believed
} gnss_track;

AD_INLINE void predict_track(gnss_track *track, float step_s, vec3 own_velocity) {
    track->offset = add_scaled(track->offset, sub(track->velocity, own_velocity), splat(step_s));
    track->unheard_s += step_s;
}

// Drops a report with a field that is out of range or not a number, or with a velocity that the
// platform cannot have reached since its last.
static inline platform_report screen_report(const gnss_track *track,
                                            const platform_report *report) {
    const real reachable = 3.0f + AD_GRAVITY_MPS2 * track->unheard_s;
    const vec3 change = sub(report->velocity, track->velocity);
    const mask valid = report->valid & (report->age_s >= 0.0f) & (report->age_s <= 5.0f) &
                       no_longer_than(report->offset, splat(2e4f)) &
                       no_longer_than(report->velocity, splat(100)) &
                       ((track->reports == 0.0f) | no_longer_than(change, reachable));
    return (platform_report){valid, pick(valid, report->age_s, splat(0)),
                             pick_vec3(valid, report->offset, vec3_zero()),
                             pick_vec3(valid, report->velocity, vec3_zero())};
}

// Returns the step in the reported position that no motion explains, as when either vehicle's
// estimator resets; zero if there is none.
static inline vec3 track_report(const ad_pad_filter *filter, gnss_track *track,
                                const platform_report *report) {
    const vec3 surprise =
        sub(add_scaled(report->offset, report->velocity, report->age_s), track->offset);
    const real explained =
        0.1f + 6 * filter->gnss_sigma_m + 2.0f * square(track->unheard_s + report->age_s);
    const mask jumped = report->valid & none_of(no_longer_than(surprise, explained));
    track->reports = pick(jumped, splat(0), track->reports) + to_real(count_of(report->valid));
    // The noisier the positions, the longer the velocities carry the track.
    const real gain = greater(1.0f / greater(splat(1), track->reports),
                              lesser(splat(1), track->unheard_s * (0.1f / filter->gnss_sigma_m)));
    track->offset =
        pick_vec3(report->valid, add_scaled(track->offset, surprise, gain), track->offset);
    track->velocity = pick_vec3(report->valid, report->velocity, track->velocity);
    track->unheard_s = pick(report->valid, splat(0), track->unheard_s);
    return pick_vec3(jumped, surprise, vec3_zero());
}

#endif
