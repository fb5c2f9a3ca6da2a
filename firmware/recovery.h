#ifndef AD_FIRMWARE_RECOVERY_H
#define AD_FIRMWARE_RECOVERY_H

#include "bridge.h"
#include "flight/recovery_setup.h"

static inline ad_flight_rates outward_rates(path_rates rates) {
    return (ad_flight_rates){rates.speed, rates.gamma, rates.psi};
}

static inline ad_flight_recovery_output recovery_output(path_rates command, pilot_outputs outputs,
                                                        const recovery_pilot *pilot) {
    return (ad_flight_recovery_output){outward_rates(command), pilot->capture.phase,
                                       outputs.filtered, outputs.waved_off};
}

static inline ad_flight_drogue drogue_output(ad_carrier_motion carrier, drogue_track now,
                                             mask trusted) {
    return (ad_flight_drogue){outward(now.position),
                              outward(add(carried_velocity(carrier, now.position), now.velocity)),
                              outward(now.acceleration), trusted};
}

#endif
