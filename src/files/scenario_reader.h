// The layers of a scenario, for scenario.c.
#ifndef AD_FILES_SCENARIO_READER_H
#define AD_FILES_SCENARIO_READER_H

#include "files/scenario.h"

// Chooses the mission, and applies a preset or file after the chain of its bases.
ad_status ad_apply_source(ad_scenario *scenario, const char *source_name, ad_error *error);

// Applies options as one layer.
ad_status ad_apply_options(ad_scenario *scenario, ad_texts overrides, ad_texts sweeps,
                           ad_error *error);

#endif
