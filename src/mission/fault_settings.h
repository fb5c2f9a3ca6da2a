// What a scenario can make go wrong in a landing. The flight code is told of none of it.
#ifndef AD_MISSION_FAULT_SETTINGS_H
#define AD_MISSION_FAULT_SETTINGS_H

#include "core/param.h"

typedef struct ad_landing_faults {
    float frame_loss, report_loss, burst_s;
    float frame_delay_s, frame_delay_spread_s, report_delay_s;
    float corrupt_share;
    float gnss_bias_m[3], gnss_drift_mps[3], velocity_bias_mps[3];
    float camera_turn_deg, pad_scale;
    float strike_height_m, blind_s, link_outage_s, gnss_jump_m[3];
} ad_landing_faults;

extern const ad_param ad_landing_fault_params[];

ad_landing_faults ad_no_landing_faults(void);

#endif
