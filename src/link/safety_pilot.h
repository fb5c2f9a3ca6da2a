// The pilot of a rehearsal, on a ground station's link. It takes off, hands over, and after the
// landing arms and hands over again.
#ifndef AD_LINK_SAFETY_PILOT_H
#define AD_LINK_SAFETY_PILOT_H

#include "link/telemetry.h"

#define AD_PILOT_PORT "14550"

typedef enum ad_pilot_task {
    AD_PILOT_CLIMB,     // from the stand
    AD_PILOT_HOLD,      // in the air or on the deck, so that the next handover is a change of mode
    AD_PILOT_HAND_OVER, // which includes arming
    AD_PILOT_WATCH,
} ad_pilot_task;

typedef struct ad_safety_pilot {
    ad_pilot_task task; // the caller sets it
    // The caller may name a parameter to read. This is emptied when the autopilot gives it.
    char sought[MAVLINK_MSG_PARAM_VALUE_FIELD_PARAM_ID_LEN + 1];
    char last_text[64]; // the autopilot's last warning
    const ad_firmware *firmware;
    ad_channel channel;
    ad_telemetry uav;
} ad_safety_pilot;

// It must not move afterwards.
ad_status ad_open_safety_pilot(const ad_firmware *firmware, ad_safety_pilot *pilot,
                               ad_error *error);

// Call a few times a second.
void ad_step_safety_pilot(ad_safety_pilot *pilot, int64_t now_us);

#endif
