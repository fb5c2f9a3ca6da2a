#include "mission/fault_settings.h"

const ad_param ad_landing_fault_params[] = {
    AD_NUMBER(ad_landing_faults, frame_loss, 0, 1, "share of the camera's frames that are lost"),
    AD_NUMBER(ad_landing_faults, report_loss, 0, 1, "the same for the platform's reports"),
    AD_NUMBER(ad_landing_faults, burst_s, 0, 60, "mean length of a run of such losses"),
    AD_NUMBER(ad_landing_faults, frame_delay_s, 0, 1,
              "latency beyond camera.latency_s, which a frame's time stamp does not show"),
    AD_NUMBER(ad_landing_faults, frame_delay_spread_s, 0, 1, "half-range of it, for each frame"),
    AD_NUMBER(ad_landing_faults, report_delay_s, 0, 2, "the same kind of latency, for reports"),
    AD_NUMBER(ad_landing_faults, corrupt_share, 0, 1,
              "share of frames and reports with a field that is wrong, huge or not a number"),
    AD_NUMBERS(ad_landing_faults, gnss_bias_m, -100, 100,
               "added to sensors.gnss_disagreement_m: x, y, up"),
    AD_NUMBERS(ad_landing_faults, gnss_drift_mps, -2, 2, "how fast that bias grows"),
    AD_NUMBERS(ad_landing_faults, velocity_bias_mps, -5, 5, "error of the UAV's own velocity"),
    AD_NUMBER(ad_landing_faults, camera_turn_deg, -360, 360,
              "how far the camera is mounted turned about its axis"),
    AD_NUMBER(ad_landing_faults, pad_scale, 0.2f, 5, "the pad's true size, over deck.pad_size_m"),
    AD_NUMBER(ad_landing_faults, strike_height_m, 0, 100,
              "the next three strike once, when the UAV descends to this height over the pad",
              .word = "start"),
    AD_NUMBER(ad_landing_faults, blind_s, 0, 3600, "the camera sees nothing for this long"),
    AD_NUMBER(ad_landing_faults, link_outage_s, 0, 3600, "no report arrives for this long"),
    AD_NUMBERS(ad_landing_faults, gnss_jump_m, -100, 100,
               "the disagreement steps by this, as when an autopilot's estimate resets"),
    {},
};

ad_landing_faults ad_no_landing_faults(void) {
    return (ad_landing_faults){.burst_s = 0.2f, .pad_scale = 1, .strike_height_m = 1};
}
