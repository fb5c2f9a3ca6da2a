#include "cli/command.h"

#include "files/presets.h"
#include "files/scenario_writer.h"
#include "report/json.h"

#include <stdlib.h>

static ad_status describe(const ad_preset *preset, json_t **description, ad_error *error) {
    ad_scenario scenario;
    AD_TRY(ad_scenario_read(preset->name, (ad_texts){}, (ad_texts){}, &scenario, error));
    char *yaml;
    const ad_status status = ad_scenario_text(&scenario, preset->about, nullptr, &yaml, error);
    *description = json_pack("{s:s, s:s, s:s, s:s}", "name", preset->name, "mission",
                             scenario.mission->name, "description", preset->about, "yaml", yaml);
    free(yaml);
    ad_scenario_free(&scenario);
    return *description || status != AD_OK ? status : AD_OUT_OF_MEMORY(error);
}

static ad_status print_one(const char *name, bool as_json, ad_error *error) {
    ad_preset preset;
    if (!ad_find_preset(name, &preset)) {
        return AD_FAIL(error, AD_BAD_INPUT, "unknown preset '%s'; did you mean '%s'?", name,
                       ad_nearest_preset(name).name);
    }
    json_t *description = nullptr;
    AD_TRY(describe(&preset, &description, error));
    if (as_json) {
        json_object_set_new(description, "format", json_integer(AD_SUMMARY_FORMAT));
        return ad_write_json(stdout, description, error);
    }
    fputs(json_string_value(json_object_get(description, "yaml")), stdout);
    json_decref(description);
    return AD_OK;
}

static ad_status list_as_json(ad_error *error) {
    json_t *list = json_array();
    for (ad_preset preset = {}; ad_next_preset(&preset);) {
        json_t *description = nullptr;
        const ad_status status = describe(&preset, &description, error);
        if (status != AD_OK) {
            json_decref(list);
            return status;
        }
        json_object_del(description, "yaml");
        json_array_append_new(list, description);
    }
    return ad_write_json(
        stdout, json_pack("{s:i, s:o}", "format", AD_SUMMARY_FORMAT, "presets", list), error);
}

static ad_status presets(invocation *call, ad_error *error) {
    AD_TRY(parse_options(call, (command_option[]){{}}, error));
    if (call->count > 0) {
        return print_one(call->words[0], call->json, error);
    }
    if (call->json) {
        return list_as_json(error);
    }
    for (ad_preset preset = {}; ad_next_preset(&preset);) {
        puts(preset.name);
        ad_write_wrapped(stdout, 4, "", preset.about);
    }
    return AD_OK;
}

const command presets_command = {
    .name = "presets",
    .operands = "[PRESET]",
    .summary = "List the presets, or print one as commented YAML to edit",
    .max_operands = 1,
    .details = "To start a scenario of your own: aerodock presets PRESET > mine.yaml\n",
    .run = presets,
};
