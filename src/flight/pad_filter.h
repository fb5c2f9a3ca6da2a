// A Kalman filter for where a moving pad is from the UAV, out of measurements that arrive late.
//
// Each axis has three states: the pad's offset, the pad's velocity, and the amount by which the two
// vehicles' GNSS positions disagree. A measurement of age a is a measurement of the present state
// through offset(t - a) = offset - a * pad velocity + the UAV's own travel since then.
#ifndef AD_FLIGHT_PAD_FILTER_H
#define AD_FLIGHT_PAD_FILTER_H

#include "flight/setpoint.h"
#include "math/history.h"

// The platform's telemetry.
typedef struct platform_report {
    mask valid;
    real age_s;
    vec3 offset; // the pad's GNSS position when it was taken, minus the UAV's now
    vec3 velocity;
} platform_report;

// The pad in one camera frame, whether a model or a detector found it.
typedef struct pad_sighting {
    mask valid;
    real age_s;    // since the exposure
    vec3 position; // of the pad's centre from the camera, in the body's axes
    real bearing_sigma_rad, range_sigma_m;
} pad_sighting;

typedef struct ad_pad_filter {
    float step_s;
    int depth; // ticks of history; older sightings are dropped
    float camera_below_m;
    // Standard deviations
    float velocity_sigma_mps, attitude_sigma_rad, gnss_sigma_m;
    float disagreement_sigma_m[3];
    // Variances gained in a second, by the pad's velocity and by the disagreement
    float manoeuvre_m2ps3, drift_m2ps;
} ad_pad_filter;

enum { PAD_OFFSET, PAD_VELOCITY, PAD_DISAGREEMENT, PAD_STATES };

typedef struct axis_estimate {
    real mean[PAD_STATES];
    real covariance[PAD_STATES][PAD_STATES]; // the upper triangle
} axis_estimate;

typedef struct pad_estimate {
    mask started; // by the first report
    axis_estimate axis[3];
    vec3 own_velocity;
    vec3 travel[AD_HISTORY_TICKS];                        // the UAV's, since each past tick
    vec3 forward[AD_HISTORY_TICKS], up[AD_HISTORY_TICKS]; // its axes at each
} pad_estimate;

AD_INLINE vec3 pad_state(const pad_estimate *estimate, int state) {
    return (vec3){estimate->axis[0].mean[state], estimate->axis[1].mean[state],
                  estimate->axis[2].mean[state]};
}

AD_INLINE real offset_sigma(const pad_estimate *estimate, int axis) {
    return root(greater(splat(0), estimate->axis[axis].covariance[PAD_OFFSET][PAD_OFFSET]));
}

static inline void pad_filter_reset(const ad_pad_filter *filter, pad_estimate *estimate,
                                    const own_motion *own) {
    const axes body = axes_of(own->attitude);
    *estimate = (pad_estimate){.own_velocity = own->velocity, .forward = {body.x}, .up = {body.z}};
    history_fill(estimate->forward, filter->depth);
    history_fill(estimate->up, filter->depth);
}

AD_INLINE void predict_axis(const ad_pad_filter *filter, axis_estimate *axis, real travel) {
    const float dt = filter->step_s;
    const float travel_sigma = dt * filter->velocity_sigma_mps;
    real(*p)[PAD_STATES] = axis->covariance;
    axis->mean[PAD_OFFSET] += dt * axis->mean[PAD_VELOCITY] - travel;
    p[0][0] += dt * (2.0f * p[0][1] + dt * p[1][1]) + travel_sigma * travel_sigma;
    p[0][1] += dt * p[1][1];
    p[0][2] += dt * p[1][2];
    p[1][1] += dt * filter->manoeuvre_m2ps3;
    p[2][2] += dt * filter->drift_m2ps;
}

// Call once a tick, before that tick's measurements.
static inline void pad_filter_predict(const ad_pad_filter *filter, pad_estimate *estimate,
                                      const own_motion *own) {
    const vec3 travel =
        scale(add(estimate->own_velocity, own->velocity), splat(0.5f * filter->step_s));
    estimate->own_velocity = own->velocity;
    predict_axis(filter, &estimate->axis[0], travel.x);
    predict_axis(filter, &estimate->axis[1], travel.y);
    predict_axis(filter, &estimate->axis[2], travel.z);
    for (int row = filter->depth - 1; row > 0; row--) {
        estimate->travel[row] = add(estimate->travel[row - 1], travel);
    }
    const axes body = axes_of(own->attitude);
    history_push(estimate->forward, filter->depth, body.x);
    history_push(estimate->up, filter->depth, body.z);
}

// Takes in one number, which measures the states weighted by `h`.
AD_INLINE void correct_axis(axis_estimate *axis, mask valid, vec3 h, real measured, real variance) {
    real(*p)[PAD_STATES] = axis->covariance;
    const real shared[PAD_STATES] = {dot(h, (vec3){p[0][0], p[0][1], p[0][2]}),
                                     dot(h, (vec3){p[0][1], p[1][1], p[1][2]}),
                                     dot(h, (vec3){p[0][2], p[1][2], p[2][2]})};
    const real weight = 1.0f / (dot(h, (vec3){shared[0], shared[1], shared[2]}) + variance);
    const real surprise = measured - dot(h, (vec3){axis->mean[0], axis->mean[1], axis->mean[2]});
#pragma GCC unroll 3
    for (int i = 0; i < PAD_STATES; i++) {
        const real gain = shared[i] * weight;
        axis->mean[i] = pick(valid, axis->mean[i] + gain * surprise, axis->mean[i]);
#pragma GCC unroll 3
        for (int j = i; j < PAD_STATES; j++) {
            p[i][j] = pick(valid, p[i][j] - gain * shared[j], p[i][j]);
        }
    }
}

// The first report is taken as it stands: its offset is wrong by just the unknown disagreement.
AD_INLINE void start_axis(axis_estimate *axis, mask first, real offset, real velocity,
                          float disagreement_sigma) {
    const float unknown = disagreement_sigma * disagreement_sigma;
    const real mean[PAD_STATES] = {offset, velocity, splat(0)};
    const float covariance[PAD_STATES][PAD_STATES] = {
        {unknown + 1, 0, -unknown}, {0, 1, 0}, {0, 0, unknown}};
    for (int i = 0; i < PAD_STATES; i++) {
        axis->mean[i] = pick(first, mean[i], axis->mean[i]);
        for (int j = i; j < PAD_STATES; j++) {
            axis->covariance[i][j] = pick(first, splat(covariance[i][j]), axis->covariance[i][j]);
        }
    }
}

static inline void pad_filter_take_report(const ad_pad_filter *filter, pad_estimate *estimate,
                                          const platform_report *report) {
    const real offset[3] = {report->offset.x, report->offset.y, report->offset.z};
    const real velocity[3] = {report->velocity.x, report->velocity.y, report->velocity.z};
    const mask first = report->valid & none_of(estimate->started);
    // The pad may have changed speed since it reported.
    const real velocity_variance = filter->velocity_sigma_mps * filter->velocity_sigma_mps +
                                   filter->manoeuvre_m2ps3 * report->age_s;
    for (int i = 0; i < 3; i++) {
        axis_estimate *axis = &estimate->axis[i];
        if (any(first)) {
            start_axis(axis, first, offset[i] + velocity[i] * report->age_s, velocity[i],
                       filter->disagreement_sigma_m[i]);
        }
        correct_axis(axis, report->valid, (vec3){splat(0), splat(1), splat(0)}, velocity[i],
                     velocity_variance);
        correct_axis(axis, report->valid, (vec3){splat(1), -report->age_s, splat(1)}, offset[i],
                     splat(filter->gnss_sigma_m * filter->gnss_sigma_m));
    }
    estimate->started |= report->valid;
}

// Turns the sighting by the attitude that the UAV had at the exposure, not the one it has now.
// Returns where it was used.
static inline mask pad_filter_take_sighting(const ad_pad_filter *filter, pad_estimate *estimate,
                                            const pad_sighting *sighting) {
    const real age = sighting->age_s * (1 / filter->step_s);
    const mask usable =
        sighting->valid & estimate->started & (age >= 0.0f) & (age <= (float)(filter->depth - 1));
    axes then = {.x = history_at(estimate->forward, filter->depth, age),
                 .z = history_at(estimate->up, filter->depth, age)};
    then.y = cross(then.z, then.x);
    const vec3 ray = to_world(&then, sighting->position);
    const vec3 offset = sub(add_scaled(ray, then.z, splat(-filter->camera_below_m)),
                            history_at(estimate->travel, filter->depth, age));
    const real range2 = dot(ray, ray);
    const real floor_m2 = splat(0.003f * 0.003f); // for the travel, and the mounting
    const real across =
        floor_m2 + range2 * (square(sighting->bearing_sigma_rad) +
                             filter->attitude_sigma_rad * filter->attitude_sigma_rad);
    const real along = square(sighting->range_sigma_m) / range2;
    const vec3 h = {splat(1), -sighting->age_s, splat(0)};
    correct_axis(&estimate->axis[0], usable, h, offset.x, across + along * square(ray.x));
    correct_axis(&estimate->axis[1], usable, h, offset.y, across + along * square(ray.y));
    correct_axis(&estimate->axis[2], usable, h, offset.z, across + along * square(ray.z));
    return usable;
}

#endif
