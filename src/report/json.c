#include "report/json.h"

#include "files/scenario_writer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

json_t *ad_json_number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *ad_json_text(const char *text) {
    json_t *string = json_string(text);
    char *plain = string ? nullptr : strdup(text);
    if (plain) {
        for (unsigned char *c = (unsigned char *)plain; *c; c++) {
            *c = *c < 0x80 ? *c : '?';
        }
        string = json_string(plain);
        free(plain);
    }
    return string;
}

json_t *ad_setting_json(const ad_setting *setting, const void *settings) {
    const ad_phrase label = ad_value_label(setting, settings);
    json_t *parsed = setting->param.type == AD_PARAM_PATH
                         ? nullptr
                         : json_loads(label.text, JSON_DECODE_ANY, nullptr);
    return parsed ? parsed : ad_json_text(label.text);
}

static json_t *spread_json(const ad_spread *spread) {
    json_t *figures = json_object();
    for (int i = 0; i < AD_FIGURE_COUNT; i++) {
        json_object_set_new(figures, ad_figure_names[i], ad_json_number(ad_figure(spread, i)));
    }
    return figures;
}

static json_t *examples_json(const ad_summary *summary, int outcome) {
    json_t *episodes = json_array();
    for (uint64_t i = 0; i < summary->outcomes[outcome] && i < AD_LISTED_FAILURES; i++) {
        json_array_append_new(episodes, json_integer((json_int_t)summary->examples[outcome][i]));
    }
    return episodes;
}

static json_t *heading_json(const ad_mission *mission, const ad_summary *summary) {
    return json_pack("{s:i, s:s, s:s, s:I, s:I}", "format", AD_SUMMARY_FORMAT, "version",
                     AD_VERSION, "mission", mission->name, "runs", (json_int_t)summary->runs,
                     "seed", (json_int_t)summary->seed);
}

// Adds `more` to `object`, and takes over both.
static json_t *merged(json_t *object, json_t *more) {
    if (json_object_update_new(object, more) != 0) {
        json_decref(object);
        return nullptr;
    }
    return object;
}

json_t *ad_summary_json(const ad_mission *mission, const ad_summary *summary) {
    json_t *outcomes = json_object();
    json_t *failures = json_object();
    for (int i = 0; i < AD_OUTCOME_COUNT; i++) {
        json_object_set_new(outcomes, ad_outcome_names[i],
                            json_integer((json_int_t)summary->outcomes[i]));
        if (i != AD_SUCCESS) {
            json_object_set_new(failures, ad_outcome_names[i], examples_json(summary, i));
        }
    }
    json_t *metrics = json_object();
    for (int i = 0; mission->metrics[i].name; i++) {
        json_object_set_new(metrics, mission->metrics[i].name, spread_json(&summary->metrics[i]));
    }
    return merged(heading_json(mission, summary),
                  json_pack("{s:o, s:f, s:[ff], s:o, s:o, s:I, s:f, s:i, s:i, s:i, s:I}",
                            "outcomes", outcomes, "success_rate", summary->success_rate,
                            "success_ci95", summary->success_ci95[0], summary->success_ci95[1],
                            "metrics", metrics, "first_failures", failures, "steps",
                            (json_int_t)summary->steps, "wall_s", summary->wall_s, "lanes",
                            summary->lanes, "threads", summary->threads, "ranks", summary->ranks,
                            "resumed", (json_int_t)summary->resumed));
}

static json_t *verdicts_json(const ad_study *study, const ad_variant *variant) {
    json_t *verdicts = json_array();
    for (size_t i = 0; i < study->requirements.count; i++) {
        json_array_append_new(verdicts,
                              json_pack("{s:o, s:o, s:b}", "require",
                                        ad_json_text(study->requirements.items[i]), "value",
                                        ad_json_number(variant->verdicts[i].value), "met",
                                        variant->verdicts[i].met));
    }
    return json_pack("{s:o}", "requirements", verdicts);
}

json_t *ad_variant_json(const ad_study *study, int index) {
    const ad_variant *variant = &study->variants[index];
    const ad_sweep *sweep = &study->scenario->sweep;
    json_t *result = ad_summary_json(study->scenario->mission, &variant->summary);
    if (study->scenario->episode != AD_NO_EPISODE) {
        result =
            merged(result, json_pack("{s:I}", "episode", (json_int_t)study->scenario->episode));
    }
    if (sweep->count > 0) {
        json_t *values = json_object();
        for (int axis = 0; axis < sweep->count; axis++) {
            const ad_setting *setting = &sweep->axes[axis].setting;
            json_object_set_new(values, setting->key,
                                ad_setting_json(setting, ad_swept_value(sweep, axis, index)));
        }
        result = merged(result, json_pack("{s:i, s:o}", "variant", index, "settings", values));
    }
    return study->requirements.count > 0 ? merged(result, verdicts_json(study, variant)) : result;
}

json_t *ad_study_json(const ad_study *study) {
    if (study->scenario->sweep.count == 0) {
        return ad_variant_json(study, 0);
    }
    json_t *variants = json_array();
    for (int i = 0; i < study->variant_count; i++) {
        json_array_append_new(variants, ad_variant_json(study, i));
    }
    return merged(heading_json(study->scenario->mission, &study->variants[0].summary),
                  json_pack("{s:o}", "variants", variants));
}

ad_status ad_write_json(FILE *stream, json_t *value, ad_error *error) {
    if (!value) {
        return AD_OUT_OF_MEMORY(error);
    }
    const int failed = json_dumpf(value, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    json_decref(value);
    fputc('\n', stream);
    return failed ? AD_FAIL(error, AD_FAILED, "cannot write JSON: %m") : AD_OK;
}
