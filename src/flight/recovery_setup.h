// All that a recovery's flight code holds constant, as `export` writes it for firmware.
#ifndef AD_FLIGHT_RECOVERY_SETUP_H
#define AD_FLIGHT_RECOVERY_SETUP_H

#include "flight/drogue_tracker.h"
#include "flight/recovery_pilot.h"

// It is exported as words, so its members must have the same sizes on every target: no enum types,
// and no pointer but the one that opens `guidance`.
typedef struct ad_recovery_setup {
    float step_s;
    int32_t decision_steps;
    float drogue_m[3]; // at rest
    ad_drogue_tracker tracker;
    ad_track_watch watch;
    ad_recovery_pilot pilot;
    ad_recovery_guidance guidance;
} ad_recovery_setup;

#endif
