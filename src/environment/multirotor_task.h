// What the tasks with a multirotor share, at every lane width.
#ifndef AD_ENVIRONMENT_MULTIROTOR_TASK_H
#define AD_ENVIRONMENT_MULTIROTOR_TASK_H

#include "environment/task.h"
#include "mission/episode.h"
#include "mission/piloted.h"
#include "nn/quads.h"

#include <string.h>

static_assert((int)AD_MAX_ROTORS <= AD_MAX_ACTIONS);

// What observations are divided by.
#define AD_SPEED_SCALE_MPS 2.0f
#define AD_RATE_SCALE_RADPS 4.0f

// The observations of the UAV's own attitude, with their scales.
// clang-format off
#define AD_ATTITUDE_ROWS                                                                           \
    {"up_x", 1},                                                                                   \
    {"up_y", 1},                                                                                   \
    {"up_z", 1},                                                                                   \
    {"nose_x", 1},                                                                                 \
    {"nose_y", 1},                                                                                 \
    {"roll_rate_radps", AD_RATE_SCALE_RADPS},                                                      \
    {"pitch_rate_radps", AD_RATE_SCALE_RADPS},                                                     \
    {"yaw_rate_radps", AD_RATE_SCALE_RADPS}
// clang-format on

// How an agent flies a multirotor.
typedef struct ad_handling {
    ad_action_kind kind;
    int action_count, interval_steps;
    bool true_state;
} ad_handling;

static inline ad_handling ad_handling_of(const ad_environment_options *options,
                                         const ad_autopilot *pilot) {
    const ad_action_kind kind = options->actions;
    const int counts[] = {[AD_ACT_ON_GAINS] = 4,
                          [AD_ACT_BY_COMMANDS] = 3,
                          [AD_ACT_ON_MOTORS] = pilot->frame.rotor_count};
    const float usual_s[] = {
        [AD_ACT_ON_GAINS] = 0.5f, [AD_ACT_BY_COMMANDS] = 0.1f, [AD_ACT_ON_MOTORS] = pilot->step_s};
    const float interval_s = options->interval_s > 0 ? options->interval_s : usual_s[kind];
    return (ad_handling){kind, counts[kind], steps_in(interval_s, pilot->step_s),
                         options->true_state};
}

// Gives factors for gains, shares of a speed for commands, and throttles for motors.
AD_INLINE void read_actions(const ad_handling *handling, const float *rows, real *actions) {
    const float log_gain_range = 1.0986123f; // ln 3
    for (int i = 0; i < handling->action_count; i++) {
        lane_view column;
#pragma GCC unroll 16
        for (int lane = 0; lane < AD_LANES; lane++) {
            column.floats[lane] = rows[lane * handling->action_count + i];
        }
        const real action = column.as_real;
        actions[i] = handling->kind == AD_ACT_ON_GAINS    ? exponential(log_gain_range * action)
                     : handling->kind == AD_ACT_ON_MOTORS ? 0.5f + 0.5f * action
                                                          : action;
    }
}

// The position loop is a potential well about the path. `factors` scale its attraction and its
// damping, each level and vertical.
AD_INLINE setpoint with_gains(setpoint wanted, const real *factors, vec3 own_velocity) {
    const vec3 more = {factors[2] - 1.0f, factors[2] - 1.0f, factors[3] - 1.0f};
    wanted.position_error =
        per_axis(wanted.position_error, (vec3){factors[0], factors[0], factors[1]});
    wanted.velocity = add(wanted.velocity, per_axis(more, sub(wanted.velocity, own_velocity)));
    return wanted;
}

// Observations and commands are in level axes that are turned to the heading that the autopilot
// holds.
AD_INLINE vec3 in_heading_axes(const piloted *uav, vec3 in_world) {
    return turn_about_z(in_world, (turn){-uav->pilot.heading.sin, uav->pilot.heading.cos});
}

// `count` is at least four.
AD_INLINE void write_observations(real *columns, int count, float *rows) {
#pragma GCC unroll 32
    for (int i = 0; i < count; i++) {
        columns[i] = bounded_observation(columns[i]);
    }
    if (AD_LANES == 1) {
        memcpy(rows, columns, count * sizeof *rows);
        return;
    }
#pragma GCC unroll 8
    for (int next = 0; next < count; next += 4) {
        const int i = next + 4 <= count ? next : count - 4; // the last tile may overlap
#pragma GCC unroll 4
        for (int lane = 0; lane < AD_LANES; lane += 4) {
            transpose_quads(&rows[lane * count + i], count, (const float *)&columns[i] + lane,
                            AD_LANES);
        }
    }
}

#endif
