#include "files/assets.h"

#include "core/error.h"
#include "core/setting.h"
#include "files/camera_assets.h"
#include "files/policy_file.h"
#include "mission/recovery_settings.h"

#include <stdlib.h>

// Gets an absolute path, or "" if the setting names no file.
typedef ad_status loader(const char *path, const void *settings, ad_assets *assets,
                         ad_error *error);

static ad_status load_policy(const char *path, const void *settings, ad_assets *assets,
                             ad_error *error) {
    if (((const ad_recovery_settings *)settings)->guidance.law != AD_LAW_PRL) {
        return AD_OK;
    }
    return ad_policy_load(path, &assets->policy, error);
}

// A loader runs for each mission that has its key.
static const struct {
    const char *key;
    loader *load;
} loaders[] = {
    {"camera.detector", ad_load_camera_assets},
    {"guidance.policy", load_policy},
    {},
};

ad_status ad_load_assets(const ad_mission *mission, const void *settings, ad_assets *assets,
                         ad_error *error) {
    const ad_setting root = ad_root_setting(mission->params);
    for (size_t i = 0; loaders[i].key; i++) {
        ad_setting path;
        if (!ad_find_setting(&root, settings, loaders[i].key, &path)) {
            continue;
        }
        const ad_status status =
            loaders[i].load((const char *)settings + path.offset, settings, assets, error);
        if (status != AD_OK) {
            return AD_FAIL(error, status, "%s: %s", path.key, error->message);
        }
    }
    return AD_OK;
}

void ad_free_assets(ad_assets *assets) {
    free(assets->policy);
    ad_free_camera_assets(assets);
    *assets = (ad_assets){};
}
