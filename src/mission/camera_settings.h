// What a scenario can say about the UAV's camera.
#ifndef AD_MISSION_CAMERA_SETTINGS_H
#define AD_MISSION_CAMERA_SETTINGS_H

#include "core/param.h"

typedef enum ad_camera_mode { AD_CAMERA_MODEL } ad_camera_mode;

typedef struct ad_camera_settings {
    ad_camera_mode mode;
    float rate_hz, latency_s, latency_spread_s;
    int width_px, height_px;
    float view_deg, above_feet_m;
    float centre_noise_px, range_noise, min_pad_px;
} ad_camera_settings;

extern const ad_param ad_camera_params[];

ad_camera_settings ad_camera_defaults(void);

#endif
