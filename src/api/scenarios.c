// The host API: scenarios.
#include "api/shared.h"
#include "campaign/statistics.h"
#include "core/text_stream.h"
#include "files/presets.h"
#include "files/scenario_writer.h"
#include "report/json.h"

#include <stdlib.h>

enum { MAX_THREADS = 4096 };

const char *ad_version(void) {
    return AD_VERSION;
}

const char *ad_outcome_name(int outcome) {
    if (outcome == AD_FLYING) {
        return "flying";
    }
    return outcome >= 0 && outcome < AD_OUTCOME_COUNT ? ad_outcome_names[outcome] : nullptr;
}

ad_status ad_check_single(const ad_scenario *scenario, ad_error *error) {
    return scenario->sweep.count == 0
               ? AD_OK
               : AD_FAIL(error, AD_BAD_INPUT,
                         "the scenario sweeps %s; take one of its %d variants at a time",
                         scenario->sweep.axes[0].setting.key, ad_variant_count(&scenario->sweep));
}

ad_status ad_check_threads(int threads, ad_error *error) {
    return threads >= 0 && threads <= MAX_THREADS
               ? AD_OK
               : AD_FAIL(error, AD_BAD_INPUT, "threads: expected 0 to %d, got %d", MAX_THREADS,
                         threads);
}

ad_status ad_give_json(json_t *value, char **text, ad_error *error) {
    AD_USE_C_LOCALE;
    *text = nullptr;
    ad_text_stream memory;
    if (ad_open_text(&memory, error) != AD_OK) {
        json_decref(value);
        return AD_FAILED;
    }
    return ad_close_text(&memory, ad_write_json(memory.stream, value, error), text, error);
}

ad_status ad_list_presets(char **names, ad_error *error) {
    *names = nullptr;
    ad_text_stream memory;
    AD_TRY(ad_open_text(&memory, error));
    for (ad_preset preset = {}; ad_next_preset(&preset);) {
        fprintf(memory.stream, "%s\n", preset.name);
    }
    return ad_close_text(&memory, AD_OK, names, error);
}

static ad_texts texts_in(const char *const *list) {
    ad_texts texts = {list, 0};
    while (list && list[texts.count]) {
        texts.count++;
    }
    return texts;
}

// Moves a scenario to the heap.
static ad_status hand_over(ad_scenario *made, ad_scenario **scenario, ad_error *error) {
    *scenario = malloc(sizeof **scenario);
    if (!*scenario) {
        ad_scenario_free(made);
        return AD_OUT_OF_MEMORY(error);
    }
    **scenario = *made;
    return AD_OK;
}

ad_status ad_open_scenario(const char *source, const char *const *changes, ad_scenario **scenario,
                           ad_error *error) {
    AD_USE_C_LOCALE;
    *scenario = nullptr;
    ad_scenario read;
    AD_TRY(ad_scenario_read(source, texts_in(changes), (ad_texts){}, &read, error));
    if (read.sweep.count > 0) {
        return hand_over(&read, scenario, error);
    }
    const ad_status status = ad_open_variant(&read, 0, nullptr, scenario, error);
    ad_scenario_free(&read);
    return status;
}

ad_status ad_open_variant(const ad_scenario *base, int variant, const char *const *changes,
                          ad_scenario **scenario, ad_error *error) {
    AD_USE_C_LOCALE;
    *scenario = nullptr;
    if (variant < 0 || variant >= ad_variant_count(&base->sweep)) {
        return AD_FAIL(error, AD_BAD_INPUT, "variant: expected 0 to %d, got %d",
                       ad_variant_count(&base->sweep) - 1, variant);
    }
    const bool swept = base->sweep.count > 0;
    ad_scenario chosen = {}, made;
    AD_TRY(swept ? ad_scenario_variant(base, variant, &chosen, error) : AD_OK);
    const ad_status status =
        ad_scenario_derive(swept ? &chosen : base, texts_in(changes), &made, error);
    ad_scenario_free(&chosen);
    return status == AD_OK ? hand_over(&made, scenario, error) : status;
}

void ad_close_scenario(ad_scenario *scenario) {
    if (scenario) {
        ad_scenario_free(scenario);
    }
    free(scenario);
}

ad_scenario_facts ad_describe_scenario(const ad_scenario *scenario) {
    return (ad_scenario_facts){scenario->mission->name, scenario->runs, scenario->seed,
                               scenario->sweep.count > 0 ? ad_variant_count(&scenario->sweep) : 0};
}

ad_status ad_read_setting(const ad_scenario *scenario, const char *key, char **json,
                          ad_error *error) {
    AD_USE_C_LOCALE;
    const ad_setting root = ad_root_setting(scenario->mission->params);
    ad_setting found;
    if (!ad_find_setting(&root, scenario->settings, key, &found) ||
        found.param.type == AD_PARAM_GROUP) {
        ad_nearest nearest = {.typed = key};
        ad_offer_keys(&root, scenario->settings, &nearest);
        return AD_FAIL(error, AD_BAD_INPUT, "%.200s is not a setting; the nearest is %s", key,
                       nearest.name);
    }
    json_t *value = ad_setting_json(&found, scenario->settings);
    *json = json_dumps(value, JSON_ENCODE_ANY);
    json_decref(value);
    return *json ? AD_OK : AD_OUT_OF_MEMORY(error);
}

ad_status ad_scenario_yaml(const ad_scenario *scenario, char **yaml, ad_error *error) {
    AD_USE_C_LOCALE;
    return ad_scenario_text(scenario, "A complete scenario.", nullptr, yaml, error);
}
