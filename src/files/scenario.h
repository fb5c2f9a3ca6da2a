// A scenario: a mission's settings, built up in layers from its defaults, the chain of `base:`
// files, the file itself, and options.
#ifndef AD_FILES_SCENARIO_H
#define AD_FILES_SCENARIO_H

#include "files/layer.h"
#include "files/sweep.h"
#include "mission/mission.h"

enum { AD_SCENARIO_FORMAT = 1, AD_MAX_RUNS = 1000000000, AD_NO_EPISODE = -1 };

typedef struct ad_scenario {
    const ad_mission *mission;
    void *settings;
    int64_t runs, seed;
    int64_t episode; // to fly alone and trace, or AD_NO_EPISODE
    ad_sweep sweep;
    ad_origins origins;
    // Once prepared:
    ad_assets assets;
    void *model;
} ad_scenario;

typedef struct ad_texts {
    const char *const *items;
    size_t count;
} ad_texts;

// Reads and prepares `source`, a preset's name or a file. Each of `overrides` is KEY=VALUE, with
// the value in YAML. Like the calls below, it leaves nothing to free when it fails.
ad_status ad_scenario_load(const char *source, ad_texts overrides, ad_scenario *scenario,
                           ad_error *error);

// Reads without preparing, as a sweep needs: only its variants have to make sense as a whole. Each
// of `sweeps` is KEY=A,B,C.
ad_status ad_scenario_read(const char *source, ad_texts overrides, ad_texts sweeps,
                           ad_scenario *scenario, ad_error *error);

// A prepared copy of `base` with more overrides, and no sweep. It may outlive `base`.
ad_status ad_scenario_derive(const ad_scenario *base, ad_texts overrides, ad_scenario *derived,
                             ad_error *error);

// The same for one of the ad_variant_count() combinations of the swept values.
ad_status ad_scenario_variant(const ad_scenario *base, int index, ad_scenario *variant,
                              ad_error *error);

// Zeroed room for a mission's model, aligned for any lanes; nullptr without memory. Use free().
void *ad_new_model(const ad_mission *mission);

// Also takes a zeroed scenario.
void ad_scenario_free(ad_scenario *scenario);

#endif
