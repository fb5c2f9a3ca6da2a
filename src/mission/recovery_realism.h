// What a real recovery has beyond the paper's: a drogue that swings, air that moves the UAV,
// controls that lag, and a sensor. Each part can be left out.
#ifndef AD_MISSION_RECOVERY_REALISM_H
#define AD_MISSION_RECOVERY_REALISM_H

#include "flight/drogue_tracker.h"
#include "math/turning_frame.h"
#include "world/cable.h"
#include "world/sensor_faults.h"
#include "world/wake.h"

enum {
    AD_TOW_GUST_CHANNEL = 16,
    AD_DROGUE_FIX_CHANNEL = AD_TOW_GUST_CHANNEL + AD_DRYDEN_CHANNELS,
    AD_FIX_FAULT_CHANNEL = AD_DROGUE_FIX_CHANNEL + 2,
    AD_CARRIER_ERROR_CHANNEL = AD_FIX_FAULT_CHANNEL + AD_SENSOR_FAULT_CHANNELS,
};

typedef struct ad_recovery_realism {
    float step_s;
    ad_cable cable; // with no links, the drogue is fixed at its only node
    int cable_substeps;
    ad_gust_line gusts; // at each link, then at the drogue
    bool feels_wake;
    ad_wake wake;
    float lift_per_m, side_force_per_m; // acceleration over airspeed and crosswind
    float response_per_step;            // the share of a change in command that takes effect
    bool has_sensor;
    ad_position_sensor sensor;
    ad_sensor_faults faults;
    ad_drogue_tracker tracker;
    ad_track_watch watch;
    float carrier_error_m;
} ad_recovery_realism;

typedef struct realism_state {
    random_key key;
    path_rates controls;
    vec3 drift;        // the velocity that the air has added to the UAV's own
    vec3 buffet;       // its rate of change
    vec3 misplacement; // the error in where the UAV takes itself to be, from the carrier
    drogue_track track;
    track_health health;
    position_sensor sensor;
    sensor_faults faults;
    gust_line gusts;
    cable_state cable;
} realism_state;

AD_INLINE drogue_track true_drogue(const ad_recovery_realism *model, const realism_state *state) {
    const int last = model->cable.tow.link_count;
    return (drogue_track){state->cable.position[last], state->cable.velocity[last], vec3_zero()};
}

AD_INLINE drogue_track sensed_drogue(const ad_recovery_realism *model, const realism_state *state) {
    return model->has_sensor ? track_now(&model->tracker, &state->track)
                             : true_drogue(model, state);
}

// `state` starts zeroed.
static inline void start_realism(const ad_recovery_realism *model, realism_state *state,
                                 random_key key) {
    state->key = key;
    if (model->carrier_error_m > 0) {
        state->misplacement = scale(draw_on_sphere(key, splat_whole(-1), AD_CARRIER_ERROR_CHANNEL),
                                    splat(model->carrier_error_m));
    }
    rest_cable(&model->cable, &state->cable);
    state->track = true_drogue(model, state);
    start_sensor(&state->sensor, state->track.position);
    if (model->gusts.point_count > 0) {
        start_gust_line(&model->gusts, &state->gusts, key, AD_TOW_GUST_CHANNEL);
    }
}

AD_INLINE path_rates lagged_controls(const ad_recovery_realism *model, realism_state *state,
                                     path_rates wanted) {
    path_rates *controls = &state->controls;
    controls->speed += model->response_per_step * (wanted.speed - controls->speed);
    controls->gamma += model->response_per_step * (wanted.gamma - controls->gamma);
    controls->psi += model->response_per_step * (wanted.psi - controls->psi);
    return *controls;
}

// The UAV meets the drogue's gusts: exactly so as it docks, and in their statistics elsewhere.
AD_INLINE vec3 air_at_uav(const ad_recovery_realism *model, const realism_state *state,
                          vec3 position) {
    const vec3 gust = gust_at(&state->gusts, model->cable.tow.link_count);
    if (!model->feels_wake) {
        return gust;
    }
    const ad_carrier_motion carrier = model->cable.tow.carrier;
    if (carrier.turn_rate_radps != 0) {
        position = along_track(position, carrier.turn_rate_radps / carrier.speed_mps).straightened;
    }
    return add(gust, wake_velocity(&model->wake, position));
}

// The autopilot holds the attitude that its controls ask for. An updraught then adds lift until
// the UAV rises with it, and a headwind adds lift through the dynamic pressure.
AD_INLINE void buffet_uav(const ad_recovery_realism *model, realism_state *state, point_mass *uav) {
    const vec3 wind = sub(air_at_uav(model, state, uav->position), state->drift);
    const real travel = uav->path.speed * model->step_s;
    const vec3 before = state->drift;
    state->drift.y += lesser(travel * model->side_force_per_m, splat(1)) * wind.y;
    state->drift.z += lesser(travel * model->lift_per_m, splat(1)) * wind.z -
                      (2 * AD_GRAVITY_MPS2 * model->step_s) * wind.x / uav->path.speed;
    state->buffet = scale(sub(state->drift, before), splat(1 / model->step_s));
    uav->position = add_scaled(uav->position, state->drift, splat(model->step_s));
}

static inline void advance_drogue(const ad_recovery_realism *model, realism_state *state,
                                  whole tick) {
    if (model->gusts.point_count > 0) {
        advance_gust_line(&model->gusts, &state->gusts, state->key, tick, AD_TOW_GUST_CHANNEL);
    }
    for (int i = 0; i < model->cable_substeps; i++) {
        advance_cable(&model->cable, &state->cable, &state->gusts,
                      model->step_s / (float)model->cable_substeps);
    }
    if (model->has_sensor) {
        const position_fix sound =
            sense_position(&model->sensor, &state->sensor, true_drogue(model, state).position,
                           state->key, tick, AD_DROGUE_FIX_CHANNEL);
        const position_fix fix = spoil_fix(&model->faults, &state->faults, sound, state->key, tick,
                                           AD_FIX_FAULT_CHANNEL);
        watch_track(&model->tracker, &model->watch, &state->track, &state->health, model->step_s,
                    fix.is_new, fix.position);
    }
}

#endif
