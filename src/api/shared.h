// What the files of the host API share.
#ifndef AD_API_SHARED_H
#define AD_API_SHARED_H

#include "aerodock/aerodock.h"
#include "core/error.h"
#include "files/scenario.h"

#include <jansson.h>

// Refuses a scenario with a sweep, which has no model of its own.
ad_status ad_check_single(const ad_scenario *scenario, ad_error *error);

ad_status ad_check_threads(int threads, ad_error *error);

// Releases `value`, which may be nullptr for want of memory.
ad_status ad_give_json(json_t *value, char **text, ad_error *error);

#endif
