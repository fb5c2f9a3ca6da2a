// A Kalman filter for where a moving pad is from the UAV, out of measurements that arrive late.
//
// Each axis has five states: the pad's offset, velocity and acceleration, the amount by which the
// two vehicles' GNSS positions disagree, and the bias between their velocities. The pad's velocity
// is the one that the UAV would measure while it kept pace. A measurement of age a is one of the
// present state, through
// offset(t - a) = offset - a velocity + a^2/2 acceleration + the UAV's own travel since.
#ifndef AD_FLIGHT_PAD_FILTER_H
#define AD_FLIGHT_PAD_FILTER_H

#include "flight/setpoint.h"
#include "math/history.h"
#include "math/level.h"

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
    float max_range_m; // of a sighting that is believed
    // Standard deviations
    float velocity_sigma_mps, attitude_sigma_rad, gnss_sigma_m;
    float latency_sigma_s; // of a frame's true age, about its stated one
    float disagreement_sigma_m[3], bias_sigma_mps;
    // Variances gained in a second, by each state after the offset
    float jostle_m2ps3, manoeuvre_m2ps5, drift_m2ps, wander_m2ps3;
} ad_pad_filter;

enum { PAD_OFFSET, PAD_VELOCITY, PAD_ACCELERATION, PAD_DISAGREEMENT, PAD_BIAS, PAD_STATES };

typedef struct axis_estimate {
    real mean[PAD_STATES];
    real covariance[PAD_STATES][PAD_STATES]; // the upper triangle
} axis_estimate;

typedef struct pad_estimate {
    mask started; // by the first report
    axis_estimate axis[3];
    vec3 own_velocity;
    real rocking;                  // the mean square of the UAV's roll and pitch rates
    vec3 travel[AD_HISTORY_TICKS]; // the UAV's, since each past tick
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
    axis->mean[PAD_VELOCITY] += dt * axis->mean[PAD_ACCELERATION];
    // Those two lines, in turn, for the covariance.
    p[0][0] += dt * (2.0f * p[0][1] + dt * p[1][1]) + travel_sigma * travel_sigma;
    p[0][1] += dt * p[1][1];
    p[0][2] += dt * p[1][2];
    p[0][3] += dt * p[1][3];
    p[0][4] += dt * p[1][4];
    p[0][1] += dt * p[0][2];
    p[1][1] += dt * (2.0f * p[1][2] + dt * p[2][2] + filter->jostle_m2ps3);
    p[1][2] += dt * p[2][2];
    p[1][3] += dt * p[2][3];
    p[1][4] += dt * p[2][4];
    p[2][2] += dt * filter->manoeuvre_m2ps5;
    p[3][3] += dt * filter->drift_m2ps;
    p[4][4] += dt * filter->wander_m2ps3;
}

// In a turn the acceleration turns with the velocity. An estimate that took it as steady would lag.
AD_INLINE void predict_turn(const ad_pad_filter *filter, pad_estimate *estimate) {
    const vec3 velocity = pad_state(estimate, PAD_VELOCITY);
    const vec3 acceleration = pad_state(estimate, PAD_ACCELERATION);
    const float hovering_m2ps2 = 1; // slower than this, a velocity has no heading to speak of
    const real angle = filter->step_s * cross(velocity, acceleration).z /
                       (level_square(velocity) + hovering_m2ps2);
    estimate->axis[0].mean[PAD_ACCELERATION] -= angle * acceleration.y;
    estimate->axis[1].mean[PAD_ACCELERATION] += angle * acceleration.x;
}

// Call once a tick, before that tick's measurements.
static inline void pad_filter_predict(const ad_pad_filter *filter, pad_estimate *estimate,
                                      const own_motion *own) {
    const vec3 travel =
        scale(add(estimate->own_velocity, own->velocity), splat(0.5f * filter->step_s));
    estimate->own_velocity = own->velocity;
    estimate->rocking += (level_square(own->rate) - estimate->rocking) * (filter->step_s / 0.5f);
    predict_axis(filter, &estimate->axis[0], travel.x);
    predict_axis(filter, &estimate->axis[1], travel.y);
    predict_axis(filter, &estimate->axis[2], travel.z);
    predict_turn(filter, estimate);
    for (int row = filter->depth - 1; row > 0; row--) {
        estimate->travel[row] = add(estimate->travel[row - 1], travel);
    }
    const axes body = axes_of(own->attitude);
    history_push(estimate->forward, filter->depth, body.x);
    history_push(estimate->up, filter->depth, body.z);
}

// What a sensor measures of one axis: its offset, velocity and acceleration by these weights, plus
// the state that is the sensor's steady error.
typedef struct axis_reading {
    vec3 weights;
    int error; // PAD_STATES if it has none
} axis_reading;

AD_INLINE real reading_of(axis_reading reading, const real states[PAD_STATES]) {
    const real motion = dot(reading.weights, (vec3){states[0], states[1], states[2]});
    return reading.error < PAD_STATES ? motion + states[reading.error] : motion;
}

AD_INLINE axis_reading past_offset(real age_s, int error) {
    return (axis_reading){{splat(1), -age_s, 0.5f * age_s * age_s}, error};
}

// Takes in one number.
AD_INLINE void correct_axis(axis_estimate *axis, mask valid, axis_reading h, real measured,
                            real variance) {
    real(*p)[PAD_STATES] = axis->covariance;
    real *mean = axis->mean;
    real shared[PAD_STATES];
#pragma GCC unroll 5
    for (int i = 0; i < PAD_STATES; i++) {
        real row[PAD_STATES];
#pragma GCC unroll 5
        for (int j = 0; j < PAD_STATES; j++) {
            row[j] = i < j ? p[i][j] : p[j][i];
        }
        shared[i] = reading_of(h, row);
    }
    const real spread = reading_of(h, shared) + variance;
    const real expected = reading_of(h, mean);
    const real weight = pick(valid, 1.0f / spread, splat(0));
    const real surprise = pick(valid, measured - expected, splat(0));
#pragma GCC unroll 5
    for (int i = 0; i < PAD_STATES; i++) {
        const real gain = shared[i] * weight;
        mean[i] += gain * surprise;
#pragma GCC unroll 5
        for (int j = i; j < PAD_STATES; j++) {
            p[i][j] -= gain * shared[j];
        }
    }
}

AD_INLINE void start_axis(axis_estimate *axis, mask first, real offset, real velocity,
                          float disagreement_sigma, float bias_sigma) {
    const float unknown = disagreement_sigma * disagreement_sigma;
    const real mean[PAD_STATES] = {offset, velocity, splat(0), splat(0), splat(0)};
    const float covariance[PAD_STATES][PAD_STATES] = {{unknown + 1, 0, 0, -unknown, 0},
                                                      {0, 1, 0, 0, 0},
                                                      {0, 0, 0.3f, 0, 0},
                                                      {0, 0, 0, unknown, 0},
                                                      {0, 0, 0, 0, bias_sigma * bias_sigma}};
    for (int i = 0; i < PAD_STATES; i++) {
        axis->mean[i] = pick(first, mean[i], axis->mean[i]);
        for (int j = i; j < PAD_STATES; j++) {
            axis->covariance[i][j] = pick(first, splat(covariance[i][j]), axis->covariance[i][j]);
        }
    }
}

// Starts again from GNSS, whose offset is wrong by just the unknown disagreement.
static inline void pad_filter_start(const ad_pad_filter *filter, pad_estimate *estimate, mask where,
                                    vec3 offset, vec3 velocity) {
    const real offsets[3] = {offset.x, offset.y, offset.z};
    const real velocities[3] = {velocity.x, velocity.y, velocity.z};
    for (int i = 0; i < 3; i++) {
        start_axis(&estimate->axis[i], where, offsets[i], velocities[i],
                   filter->disagreement_sigma_m[i], filter->bias_sigma_mps);
    }
    estimate->started |= where;
}

// With no news of the platform, following its last turn or descent for ever would be dangerous.
// The estimate holds its height and slows to a stop.
static inline void pad_filter_coast(const ad_pad_filter *filter, pad_estimate *estimate,
                                    mask where) {
    for (int i = 0; i < 3; i++) {
        real *mean = estimate->axis[i].mean;
        const float slowing_s = i < 2 ? 10 : 0.5f;
        mean[PAD_VELOCITY] *= pick(where, splat(1 - filter->step_s / slowing_s), splat(1));
        mean[PAD_ACCELERATION] = pick(where, splat(0), mean[PAD_ACCELERATION]);
    }
}

// Puts a jump of the GNSS positions down to their disagreement, so that the offset does not move.
static inline void pad_filter_rebase_gnss(pad_estimate *estimate, mask where, vec3 by_gnss) {
    const real offsets[3] = {by_gnss.x, by_gnss.y, by_gnss.z};
    for (int i = 0; i < 3; i++) {
        real *mean = estimate->axis[i].mean;
        mean[PAD_DISAGREEMENT] = pick(where, offsets[i] - mean[PAD_OFFSET], mean[PAD_DISAGREEMENT]);
        estimate->axis[i].covariance[3][3] += pick(where, splat(1), splat(0));
    }
}

// Allows that the offset is off by about `error`, and the disagreement by as much the other way.
static inline void pad_filter_doubt_offset(pad_estimate *estimate, vec3 error) {
    const real variance = dot(error, error);
    for (int i = 0; i < 3; i++) {
        real(*p)[PAD_STATES] = estimate->axis[i].covariance;
        p[0][0] += variance;
        p[0][3] -= variance;
        p[3][3] += variance;
    }
}

static inline void pad_filter_take_report(const ad_pad_filter *filter, pad_estimate *estimate,
                                          const platform_report *report) {
    const real offset[3] = {report->offset.x, report->offset.y, report->offset.z};
    const real velocity[3] = {report->velocity.x, report->velocity.y, report->velocity.z};
    // The pad may have changed speed since it reported.
    const real velocity_variance = filter->velocity_sigma_mps * filter->velocity_sigma_mps +
                                   filter->jostle_m2ps3 * report->age_s;
    const axis_reading past_velocity = {{splat(0), splat(1), -report->age_s}, PAD_BIAS};
    for (int i = 0; i < 3; i++) {
        axis_estimate *axis = &estimate->axis[i];
        // One that is far from the estimate counts for little. If it is right, positions will show.
        const real surprise = square(velocity[i] - axis->mean[PAD_VELOCITY] - axis->mean[PAD_BIAS]);
        correct_axis(axis, report->valid, past_velocity, velocity[i],
                     velocity_variance + pick(surprise > 1.5f * 1.5f, surprise, splat(0)));
        correct_axis(axis, report->valid, past_offset(report->age_s, PAD_DISAGREEMENT), offset[i],
                     splat(filter->gnss_sigma_m * filter->gnss_sigma_m));
    }
}

// A sighting in the level frame.
typedef struct pad_fix {
    mask valid;
    real age_s;
    vec3 offset, variance; // of the pad at the exposure, from the UAV now
    vec3 ray, off_axis;    // from the camera then, and the part of that across its axis
} pad_fix;

// The UAV's axes `age` ticks ago, from the histories of two of them.
AD_INLINE axes axes_at(const vec3 *forward, const vec3 *up, int depth, real age) {
    const vec3 x = history_at(forward, depth, age), z = history_at(up, depth, age);
    return (axes){x, cross(z, x), z};
}

// Turns the sighting by the attitude that the UAV had at the exposure, not the one it has now.
// One with a field that is out of range, or not a number, gives no fix.
AD_INLINE pad_fix pad_fix_of(const ad_pad_filter *filter, const pad_estimate *estimate,
                             const pad_sighting *sighting) {
    const real ticks = sighting->age_s * (1 / filter->step_s);
    const mask valid = sighting->valid & estimate->started & (ticks >= 0.0f) &
                       (ticks <= (float)filter->depth - 0.999f) & (sighting->position.z < -1e-3f) &
                       no_longer_than(sighting->position, splat(filter->max_range_m)) &
                       (absolute(sighting->bearing_sigma_rad) < 1.0f) &
                       (absolute(sighting->range_sigma_m) < filter->max_range_m);
    const real age = pick(valid, ticks, splat(0));
    const vec3 position = pick_vec3(valid, sighting->position, (vec3){.z = splat(-1)});
    const axes then = axes_at(estimate->forward, estimate->up, filter->depth, age);
    const vec3 ray = to_world(&then, position);
    const real range2 = dot(ray, ray);
    const real floor_m2 = splat(0.003f * 0.003f); // for the travel, and the mounting
    // A frame older than it says is turned by the wrong attitude. Unless it counted for less while
    // the UAV rocks, the UAV would chase that error and rock the more.
    const float usual_rocking = 0.15f;
    const real mistimed = greater(splat(0), estimate->rocking - usual_rocking) *
                          (filter->latency_sigma_s * filter->latency_sigma_s);
    const real across =
        floor_m2 + range2 * (square(sighting->bearing_sigma_rad) + mistimed +
                             filter->attitude_sigma_rad * filter->attitude_sigma_rad);
    const real along = square(sighting->range_sigma_m) / range2;
    return (pad_fix){
        .valid = valid,
        .age_s = age * filter->step_s,
        .offset = sub(add_scaled(ray, then.z, splat(-filter->camera_below_m)),
                      history_at(estimate->travel, filter->depth, age)),
        .variance = add_scaled((vec3){across, across, across}, per_axis(ray, ray), along),
        .ray = ray,
        .off_axis = add_scaled(ray, then.z, -position.z),
    };
}

AD_INLINE vec3 fix_surprise(const pad_estimate *estimate, const pad_fix *fix) {
    return sub(fix->offset, add_scaled(pad_state(estimate, PAD_OFFSET),
                                       pad_state(estimate, PAD_VELOCITY), -fix->age_s));
}

// Farther from the estimate than noise, or a latency that is somewhat off, could put it.
AD_INLINE mask fix_is_stray(const pad_estimate *estimate, const pad_fix *fix, vec3 surprise) {
    real variance = fix->variance.x + fix->variance.y + fix->variance.z;
    for (int i = 0; i < 3; i++) {
        variance += estimate->axis[i].covariance[PAD_OFFSET][PAD_OFFSET];
    }
    return dot(surprise, surprise) > 0.2f * 0.2f + 25.0f * variance;
}

static inline void pad_filter_take_fix(pad_estimate *estimate, const pad_fix *fix) {
    const axis_reading h = past_offset(fix->age_s, PAD_STATES);
    correct_axis(&estimate->axis[0], fix->valid, h, fix->offset.x, fix->variance.x);
    correct_axis(&estimate->axis[1], fix->valid, h, fix->offset.y, fix->variance.y);
    correct_axis(&estimate->axis[2], fix->valid, h, fix->offset.z, fix->variance.z);
}

#endif
