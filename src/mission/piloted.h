// A multirotor and its autopilot, as every multirotor mission starts and flies them.
#ifndef AD_MISSION_PILOTED_H
#define AD_MISSION_PILOTED_H

#include "core/error.h"
#include "mission/multirotor_settings.h"
#include "mission/start_offset.h"
#include "world/multirotor.h"

typedef struct ad_piloted {
    ad_autopilot pilot; // its frame is the design that the world varies
    ad_build_spread spread;
} ad_piloted;

typedef struct piloted {
    multirotor craft;
    autopilot_state pilot;
} piloted;

// Start channels. A vehicle's build takes three.
enum {
    AD_HEADING_CHANNEL = AD_FIRST_FREE_START_CHANNEL,
    AD_WIND_CHANNEL,
    AD_BUILD_CHANNEL,
    AD_FIRST_MISSION_CHANNEL = AD_BUILD_CHANNEL + 3,
};

// See ad_design_multirotor() for `name` and `load_kg`.
static inline ad_status ad_prepare_piloted(const char *name, const ad_multirotor_design *design,
                                           float load_kg, const ad_autopilot_design *control,
                                           float step_s, ad_piloted *vehicle, ad_error *error) {
    ad_autopilot *pilot = &vehicle->pilot;
    AD_TRY(ad_design_multirotor(name, design, load_kg, &pilot->frame, &pilot->mixer, error));
    ad_design_autopilot(control, step_s, pilot);
    vehicle->spread = design->spread;
    return AD_OK;
}

// NaN asks for any direction.
static inline real draw_direction(random_key key, uint32_t channel, float degrees) {
    return __builtin_isnan(degrees) ? draw_start(key, channel, 0, AD_PI)
                                    : splat(degrees * AD_RAD_PER_DEG);
}

static inline build_factors draw_build(random_key key, uint32_t channel,
                                       const ad_build_spread *spread) {
    return (build_factors){draw_start(key, channel, 1, spread->mass),
                           draw_start(key, channel + 1, 1, spread->inertia),
                           draw_start(key, channel + 2, 1, spread->motor_lag)};
}

// Level, at the origin.
static inline void piloted_reset(const ad_piloted *model, piloted *vehicle, build_factors build,
                                 real heading, vec3 velocity) {
    const ad_autopilot *pilot = &model->pilot;
    multirotor_reset(&pilot->frame, pilot->mixer.per_thrust, pilot->step_s, build, heading,
                     &vehicle->craft);
    vehicle->craft.body.velocity = velocity;
    autopilot_reset(pilot, &vehicle->pilot, heading, velocity);
}

// One step under the throttles that the autopilot last set.
AD_INLINE void piloted_move(const ad_piloted *model, piloted *vehicle,
                            const surroundings *outside) {
    multirotor_step(&model->pilot.frame, model->pilot.step_s, &vehicle->craft,
                    vehicle->pilot.mixer.throttle, outside);
}

AD_INLINE real mean_throttle(const ad_piloted *model, const piloted *vehicle) {
    real sum = splat(0);
    for (int i = 0; i < model->pilot.frame.rotor_count; i++) {
        sum += vehicle->pilot.mixer.throttle[i];
    }
    return sum / (float)model->pilot.frame.rotor_count;
}

// What both missions' traces hold of an autopilot: its lowest and highest throttle, then its gains.
enum { AD_PILOT_COLUMNS = 2 + 3 * AD_PID_TERMS };

#define AD_PILOT_COLUMN_ROWS                                                                       \
    {"least_throttle", "the lowest of the UAV's rotors' throttles", "Throttle"},                   \
        {"most_throttle", "the highest", "Throttle"},                                              \
        {"p_x", "PID gain along x; geometric does not use them", "Proportional gains"},            \
        {"i_x", "PID gain along x", "Integral gains"},                                             \
        {"d_x", "PID gain along x", "Derivative gains"},                                           \
        {"p_y", "PID gain along y", "Proportional gains"},                                         \
        {"i_y", "PID gain along y", "Integral gains"},                                             \
        {"d_y", "PID gain along y", "Derivative gains"},                                           \
        {"p_z", "PID gain for height", "Proportional gains"},                                      \
        {"i_z", "PID gain for height", "Integral gains"},                                          \
        {"d_z", "PID gain for height", "Derivative gains"}

static inline void trace_pilot(const ad_piloted *model, const piloted *vehicle,
                               real columns[AD_PILOT_COLUMNS]) {
    const real *throttle = vehicle->pilot.mixer.throttle;
    columns[0] = columns[1] = throttle[0];
    for (int i = 1; i < model->pilot.frame.rotor_count; i++) {
        columns[0] = lesser(columns[0], throttle[i]);
        columns[1] = greater(columns[1], throttle[i]);
    }
    for (int i = 0; i < 3 * AD_PID_TERMS; i++) {
        columns[2 + i] = vehicle->pilot.pid[i / AD_PID_TERMS].gains[i % AD_PID_TERMS];
    }
}

#endif
