// A multirotor's autopilot: position loop, attitude loop and mixer, from a setpoint to throttles.
#ifndef AD_FLIGHT_AUTOPILOT_H
#define AD_FLIGHT_AUTOPILOT_H

#include "flight/attitude_loop.h"
#include "flight/geometric.h"
#include "flight/mixer.h"
#include "flight/rbf_pid.h"
#include "math/level.h"

typedef enum ad_control_law { AD_LAW_PID, AD_LAW_RBF_PID, AD_LAW_GEOMETRIC } ad_control_law;

typedef struct ad_autopilot {
    ad_airframe frame; // as the controller believes it to be
    float step_s;
    int law;
    float max_lean; // tangent of the greatest tilt
    float max_thrust_n;
    float pid_position_gain; // 1/s: from position error to the velocity that the PIDs follow
    ad_pid pid[3];           // along x, y and z
    ad_gain_tuner tuner[3];
    ad_geometric geometric;
    ad_attitude_loop attitude;
    ad_mixer mixer;
} ad_autopilot;

typedef struct autopilot_state {
    turn heading; // held from the start
    disturbance_observer observer;
    mixer_state mixer;
    pid_state pid[3];
    tuner_state tuner[3];
} autopilot_state;

// Takes over a vehicle in steady flight.
static inline void autopilot_reset(const ad_autopilot *pilot, autopilot_state *state, real heading,
                                   vec3 velocity) {
    state->heading = turn_of(heading);
    state->observer = (disturbance_observer){velocity, vec3_zero()};
    mixer_reset(&pilot->mixer, &pilot->frame, &state->mixer);
    for (int axis = 0; axis < 3; axis++) {
        pid_reset(&pilot->pid[axis], &state->pid[axis]);
        tuner_reset(&state->tuner[axis]);
    }
}

static inline thrust_demand pid_demand(const ad_autopilot *pilot, autopilot_state *state,
                                       const own_motion *own, const setpoint *wanted) {
    const vec3 over_path = sub(own->velocity, wanted->velocity);
    const vec3 closing = scale(wanted->position_error, splat(pilot->pid_position_gain));
    const real velocity[3] = {over_path.x, over_path.y, over_path.z};
    const real wanted_velocity[3] = {closing.x, closing.y, closing.z};
    real output[3];
    for (int axis = 0; axis < 3; axis++) {
        const real error = wanted_velocity[axis] - velocity[axis];
        if (pilot->law == AD_LAW_RBF_PID) {
            tune_gains(&pilot->tuner[axis], &pilot->pid[axis], &state->tuner[axis],
                       &state->pid[axis], velocity[axis], error);
        }
        output[axis] = pid_step(&pilot->pid[axis], &state->pid[axis], error);
    }
    return (thrust_demand){{output[0], output[1], splat(1)},
                           thrust_at_throttle(&pilot->frame, output[2])};
}

// On the deck the loops would learn that the UAV needs no thrust. They are held instead at what it
// needs to fly on beside the platform: its weight, and about the deck's own lean.
static inline void hold_on_deck(const ad_autopilot *pilot, autopilot_state *state, mask parked,
                                const axes *body, vec3 velocity) {
    const vec3 lean = scale(body->z, 1.0f / greater(splat(0.5f), body->z.z));
    const vec3 drag = {-AD_GRAVITY_MPS2 * lean.x, -AD_GRAVITY_MPS2 * lean.y, splat(0)};
    state->observer.velocity = pick_vec3(parked, velocity, state->observer.velocity);
    state->observer.disturbance = pick_vec3(parked, drag, state->observer.disturbance);
    const real trims[3] = {lean.x, lean.y, splat(pilot->pid[2].trim)};
    for (int axis = 0; axis < 3; axis++) {
        pid_hold(&state->pid[axis], parked, trims[axis]);
    }
    const real per_length = 1.0f / (level_norm(body->x) + 1e-6f);
    state->heading.sin = pick(parked, body->x.y * per_length, state->heading.sin);
    state->heading.cos = pick(parked, body->x.x * per_length, state->heading.cos);
}

// Leaves the throttles in state->mixer.throttle.
static inline void autopilot_step(const ad_autopilot *pilot, autopilot_state *state,
                                  const own_motion *own, const setpoint *wanted) {
    const axes body = axes_of(own->attitude);
    const mask parked = wanted->power < 1.0f;
    if (any(parked)) {
        hold_on_deck(pilot, state, parked, &body, own->velocity);
    }
    thrust_demand demand;
    if (pilot->law == AD_LAW_GEOMETRIC) {
        observe_disturbance(&pilot->geometric, pilot->step_s, &state->observer,
                            scale(body.z, state->mixer.thrust * (1 / pilot->frame.mass_kg)),
                            own->velocity);
        demand =
            geometric_demand(&pilot->geometric, pilot->frame.mass_kg, &state->observer, wanted);
    } else {
        demand = pid_demand(pilot, state, own, wanted);
    }
    // On its legs a vehicle cannot correct its position, and must not tip over trying.
    const vec3 lean = pick_vec3(parked, body.z, level_limited(demand.lean, splat(pilot->max_lean)));
    const real thrust =
        lesser(splat(pilot->max_thrust_n), demand.upward_thrust / greater(splat(0.5f), body.z.z));
    const vec3 torque = attitude_torque(&pilot->attitude, &body, own->rate, lean, state->heading);
    mix(&pilot->mixer, &pilot->frame, &state->mixer, thrust, torque, wanted->power);
}

#endif
