// What `vehicle` writes: a scenario, and its figures as JSON.
#ifndef AD_REPORT_VEHICLE_RESULTS_H
#define AD_REPORT_VEHICLE_RESULTS_H

#include "campaign/vehicle_study.h"

#include <jansson.h>

// Only the keys that are known, so that the block can be pasted into any scenario.
void ad_write_vehicle_scenario(FILE *stream, const ad_vehicle_study *study);

// A new reference, or nullptr without memory.
json_t *ad_vehicle_json(const ad_vehicle_study *study);

#endif
