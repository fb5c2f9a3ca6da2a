#include "files/scenario.h"

#include "core/error.h"
#include "core/memory.h"
#include "files/assets.h"
#include "files/scenario_reader.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_RUNS = 1000, DEFAULT_SEED = 1 };

void *ad_new_model(const ad_mission *mission) {
    return ad_new_vector_memory(mission->model_size);
}

static ad_status build_model(ad_scenario *scenario, ad_error *error) {
    AD_TRY(ad_load_assets(scenario->mission, scenario->settings, &scenario->assets, error));
    scenario->model = ad_new_model(scenario->mission);
    if (!scenario->model) {
        return AD_OUT_OF_MEMORY(error);
    }
    return scenario->mission->prepare(scenario->settings, &scenario->assets, scenario->model,
                                      error);
}

static ad_status prepare(ad_scenario *scenario, ad_error *error) {
    const ad_status status = build_model(scenario, error);
    if (status == AD_BAD_INPUT) {
        ad_locate_error(&scenario->origins, error);
    }
    return status;
}

static ad_status free_if_failed(ad_scenario *scenario, ad_status status) {
    if (status != AD_OK) {
        ad_scenario_free(scenario);
    }
    return status;
}

ad_status ad_scenario_read(const char *source, ad_texts overrides, ad_texts sweeps,
                           ad_scenario *scenario, ad_error *error) {
    *scenario = (ad_scenario){.runs = DEFAULT_RUNS, .seed = DEFAULT_SEED, .episode = AD_NO_EPISODE};
    AD_TRY(free_if_failed(scenario, ad_apply_source(scenario, source, error)));
    return free_if_failed(scenario, ad_apply_options(scenario, overrides, sweeps, error));
}

ad_status ad_scenario_load(const char *source, ad_texts overrides, ad_scenario *scenario,
                           ad_error *error) {
    AD_TRY(ad_scenario_read(source, overrides, (ad_texts){}, scenario, error));
    return free_if_failed(scenario, prepare(scenario, error));
}

static void *duplicate(const void *data, size_t size) {
    void *copy = malloc(size + 1);
    return copy && size > 0 ? memcpy(copy, data, size) : copy;
}

static ad_status copy_settings(const ad_scenario *base, ad_scenario *copy, ad_error *error) {
    *copy = (ad_scenario){.mission = base->mission,
                          .settings = duplicate(base->settings, base->mission->settings_size),
                          .runs = base->runs,
                          .seed = base->seed,
                          .episode = base->episode,
                          .origins = base->origins};
    copy->origins.items = duplicate(base->origins.items, base->origins.count * sizeof(ad_origin));
    return free_if_failed(copy,
                          copy->settings && copy->origins.items ? AD_OK : AD_OUT_OF_MEMORY(error));
}

ad_status ad_scenario_derive(const ad_scenario *base, ad_texts overrides, ad_scenario *derived,
                             ad_error *error) {
    AD_TRY(copy_settings(base, derived, error));
    AD_TRY(free_if_failed(derived, ad_apply_options(derived, overrides, (ad_texts){}, error)));
    return free_if_failed(derived, prepare(derived, error));
}

ad_status ad_scenario_variant(const ad_scenario *base, int index, ad_scenario *variant,
                              ad_error *error) {
    AD_TRY(copy_settings(base, variant, error));
    ad_apply_variant(&base->sweep, index, variant->settings);
    return free_if_failed(variant, prepare(variant, error));
}

void ad_scenario_free(ad_scenario *scenario) {
    ad_free_sweep(&scenario->sweep);
    free(scenario->settings);
    free(scenario->origins.items);
    ad_free_assets(&scenario->assets);
    free(scenario->model);
    *scenario = (ad_scenario){};
}
