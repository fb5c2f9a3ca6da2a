// What the `rendered` camera needs before it flies.
#ifndef AD_FILES_CAMERA_ASSETS_H
#define AD_FILES_CAMERA_ASSETS_H

#include "mission/mission.h"

// Loads the detector and draws the scenery, if a landing's settings ask for rendered frames.
ad_status ad_load_camera_assets(const char *detector_path, const void *settings, ad_assets *assets,
                                ad_error *error);
void ad_free_camera_assets(ad_assets *assets);

#endif
