// The companion's camera. One thread reads frames as they come and another finds the pad in the
// newest, so a slow frame delays neither the setpoints nor the frames after it.
#ifndef AD_CLI_ONBOARD_CAMERA_H
#define AD_CLI_ONBOARD_CAMERA_H

#include "files/frame_source.h"
#include "link/companion.h"
#include "link/feed.h"
#include "mission/landing.h"

typedef struct onboard_camera onboard_camera;

typedef struct camera_options {
    const char *video, *calibration, *pixels, *size, *turn_deg;
    bool lockstep;
} camera_options;

typedef struct camera_counts {
    int64_t frames, skipped, sightings;
} camera_counts;

// Starts its threads, unless it is in lockstep.
ad_status open_camera(const camera_options *options, const ad_landing_model *model,
                      onboard_camera **camera, ad_error *error);

// Also takes nullptr. Gives the reason why the camera failed, if it did.
ad_status close_camera(onboard_camera *camera, camera_counts *counts, ad_error *error);

// What has happened since the last call. It never waits.
ad_news camera_news(onboard_camera *camera);

// In lockstep: tells the simulator that the last step is done, and takes its next record. False
// once it has gone.
bool next_lockstep(onboard_camera *camera, int64_t *now_us);

#endif
