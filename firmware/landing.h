#ifndef AD_FIRMWARE_LANDING_H
#define AD_FIRMWARE_LANDING_H

#include "bridge.h"
#include "flight/lander.h"

static inline ad_flight_landing_output landing_output(setpoint wanted, const lander_state *state) {
    return (ad_flight_landing_output){
        .position_error_m = outward(wanted.position_error),
        .velocity_mps = outward(wanted.velocity),
        .acceleration_mps2 = outward(wanted.acceleration),
        .power = wanted.power,
        .phase = state->phase,
        .alarm = state->alarm,
        .guarded = state->guarded,
    };
}

#endif
