#include "files/camera_assets.h"

#include "core/error.h"
#include "files/detector_file.h"
#include "mission/landing_settings.h"
#include "vision/scenery.h"

#include <stdlib.h>

// The shipped detector has never seen this ground. Each episode draws its own part of it.
#define SCENERY_SEED 1000003

ad_status ad_load_camera_assets(const char *detector_path, const void *settings, ad_assets *assets,
                                ad_error *error) {
    if (((const ad_landing_settings *)settings)->camera.mode != AD_CAMERA_RENDERED) {
        return AD_OK;
    }
    AD_TRY(
        ad_load_detector(&(ad_detector_paths){.model = detector_path}, &assets->detector, error));
    if (!ad_detector_model_info(assets->detector)->built_in_pad) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "%s was trained on another pad, and rendered frames show the built-in one",
                       detector_path);
    }
    assets->scenery = malloc(sizeof *assets->scenery);
    return assets->scenery ? ad_make_scenery(SCENERY_SEED, assets->scenery, error)
                           : AD_OUT_OF_MEMORY(error);
}

void ad_free_camera_assets(ad_assets *assets) {
    ad_detector_model_free(assets->detector);
    if (assets->scenery) {
        ad_free_scenery(assets->scenery);
    }
    free(assets->scenery);
}
