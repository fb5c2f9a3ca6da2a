// What a scenario can say about the UAV's camera.
#ifndef AD_MISSION_CAMERA_SETTINGS_H
#define AD_MISSION_CAMERA_SETTINGS_H

#include "aerodock/status.h"
#include "core/param.h"

typedef enum ad_camera_mode { AD_CAMERA_MODEL, AD_CAMERA_RENDERED } ad_camera_mode;
typedef enum ad_light { AD_LIGHT_DAY, AD_LIGHT_NIGHT } ad_light;

typedef struct ad_camera_settings {
    ad_camera_mode mode;
    float rate_hz, latency_s, latency_spread_s;
    int width_px, height_px;
    float view_deg, above_feet_m;
    float centre_noise_px, range_noise, dropout, min_pad_px;
    ad_light light;
    float distortion;
    char detector[AD_PATH_SIZE];
} ad_camera_settings;

extern const ad_param ad_camera_params[];

ad_camera_settings ad_camera_defaults(void);

ad_status ad_check_camera(const ad_camera_settings *camera, ad_error *error);

#endif
