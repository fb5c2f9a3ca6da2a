// LANDING_TARGET, for an autopilot's own precision landing.
#ifndef AD_LINK_LANDING_TARGET_H
#define AD_LINK_LANDING_TARGET_H

#include "flight/pad_filter.h"
#include "link/telemetry.h"

// The UAV at each of the last ticks, newest first.
typedef struct ad_target_history {
    vec3 forward[AD_HISTORY_TICKS], up[AD_HISTORY_TICKS], position[AD_HISTORY_TICKS];
} ad_target_history;

void ad_remember_pose(ad_target_history *history, const ad_telemetry *uav, int64_t tick_us);

// In the form that the UAV's firmware takes. `tick_us` is the time of the history's newest row.
void ad_send_landing_target(const ad_target_history *history, const ad_telemetry *uav,
                            const ad_pad_filter *filter, const pad_sighting *sighting,
                            int64_t exposed_us, int64_t tick_us);

#endif
