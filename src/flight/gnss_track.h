// Where the pad is by GNSS alone. It screens the platform's reports for the pad filter, and is the
// witness that the camera is checked against, so nothing from the camera enters it.
#ifndef AD_FLIGHT_GNSS_TRACK_H
#define AD_FLIGHT_GNSS_TRACK_H

#include "flight/pad_filter.h"

// A report is believed only if it agrees with the one before it.
typedef struct gnss_track {
    vec3 offset, velocity;
    real reports;   // that agree in a row, with the newest
    real since_s;   // the newest
    real unheard_s; // since the last that was believed
} gnss_track;

AD_INLINE void predict_track(gnss_track *track, float step_s, vec3 own_velocity) {
    track->offset = add_scaled(track->offset, sub(track->velocity, own_velocity), splat(step_s));
    track->since_s += step_s;
    track->unheard_s += step_s;
}

AD_INLINE mask track_confirmed(const gnss_track *track) {
    return track->reports >= 2.0f;
}

// Where the platform can have changed to this velocity since the newest report.
AD_INLINE mask within_reach(const ad_pad_filter *filter, const gnss_track *track, vec3 velocity) {
    return no_longer_than(sub(velocity, track->velocity),
                          0.3f + 8 * filter->velocity_sigma_mps +
                              (0.7f * AD_GRAVITY_MPS2) * track->since_s);
}

// Drops a report with a field that is out of range or not a number.
static inline platform_report screen_report(const ad_pad_filter *filter, const gnss_track *track,
                                            const platform_report *report) {
    const mask valid =
        report->valid & (report->age_s >= 0.0f) & (report->age_s <= 5.0f) &
        no_longer_than(report->offset, splat(2e4f)) & no_longer_than(report->velocity, splat(100)) &
        (absolute(report->velocity.z) <= 15.0f) &
        (none_of(track_confirmed(track)) | within_reach(filter, track, report->velocity));
    return (platform_report){valid, pick(valid, report->age_s, splat(0)),
                             pick_vec3(valid, report->offset, vec3_zero()),
                             pick_vec3(valid, report->velocity, vec3_zero())};
}

// The track starts again after `silence_s`, and at a step that no motion explains, as when either
// vehicle's estimator resets. Returns where the report is believed.
static inline mask track_report(const ad_pad_filter *filter, gnss_track *track,
                                const platform_report *report, float silence_s) {
    const vec3 surprise =
        sub(add_scaled(report->offset, report->velocity, report->age_s), track->offset);
    const real explained =
        0.1f + 6 * filter->gnss_sigma_m + 2.0f * square(track->since_s + report->age_s);
    const mask agrees = no_longer_than(surprise, explained) & (track->since_s < silence_s) &
                        within_reach(filter, track, report->velocity);
    track->reports =
        pick(report->valid, pick(agrees, track->reports + 1.0f, splat(1)), track->reports);
    // The noisier the positions, the longer the velocities carry the track.
    const real gain = greater(1.0f / greater(splat(1), track->reports),
                              lesser(splat(1), track->since_s * (0.1f / filter->gnss_sigma_m)));
    track->offset =
        pick_vec3(report->valid, add_scaled(track->offset, surprise, gain), track->offset);
    track->velocity = pick_vec3(report->valid, report->velocity, track->velocity);
    track->since_s = pick(report->valid, splat(0), track->since_s);
    const mask believed = report->valid & track_confirmed(track);
    track->unheard_s = pick(believed, splat(0), track->unheard_s);
    return believed;
}

#endif
