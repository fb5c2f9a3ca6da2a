// What `hazard --json` prints.
#ifndef AD_REPORT_HAZARD_JSON_H
#define AD_REPORT_HAZARD_JSON_H

#include "campaign/hazard_study.h"

#include <jansson.h>

// A new reference, or nullptr without memory.
json_t *ad_hazard_json(const ad_hazard_study *study);

#endif
