// The contents of the files that a scenario's settings name.
#ifndef AD_FILES_ASSETS_H
#define AD_FILES_ASSETS_H

#include "mission/mission.h"

// Fills zeroed `assets`. Call ad_free_assets() afterwards, whatever the status.
ad_status ad_load_assets(const ad_mission *mission, const void *settings, ad_assets *assets,
                         ad_error *error);

void ad_free_assets(ad_assets *assets);

#endif
