#include "report/html.h"

#include "campaign/choices.h"
#include "campaign/sample.h"
#include "files/scenario_writer.h"
#include "mission/scene.h"
#include "report/json.h"
#include "report/page.h"

#include <stdlib.h>
#include <string.h>

// The page puts an episode's index in place of this, in a replay command.
static const uint64_t any_episode = UINT64_MAX;

static json_t *columns_json(const ad_column *columns) {
    json_t *list = json_array();
    for (; columns->name; columns++) {
        json_array_append_new(list, json_pack("{s:s, s:s?, s:s?}", "name", columns->name, "help",
                                              columns->help, "plot", columns->plot));
    }
    return list;
}

static json_t *counts_json(const uint32_t *counts, int length) {
    json_t *list = json_array();
    for (int i = 0; i < length; i++) {
        json_array_append_new(list, json_integer(counts[i]));
    }
    return list;
}

// A row has the outcome, the point of contact, the starts and the metrics.
static json_t *episodes_json(const ad_mission *mission, const ad_episode *episodes, size_t count) {
    const int starts = ad_column_count(mission->starts);
    const int metrics = ad_column_count(mission->metrics);
    float *rows = calloc(count + 1, (3 + starts + metrics) * sizeof(float));
    if (!rows) {
        return nullptr;
    }
    json_t *indices = json_array();
    float *end = rows;
    for (size_t i = 0; i < count; i++) {
        const ad_result *result = &episodes[i].result;
        json_array_append_new(indices, json_sprintf("%llu", (unsigned long long)episodes[i].index));
        *end++ = (float)result->outcome;
        end = mempcpy(end, result->contact_m, sizeof result->contact_m);
        end = mempcpy(end, result->start, starts * sizeof(float));
        end = mempcpy(end, result->metrics, metrics * sizeof(float));
    }
    json_t *packed = ad_packed_floats(rows, end - rows);
    free(rows);
    return json_pack("{s:o, s:o}", "indices", indices, "rows", packed);
}

static json_t *flight_json(const ad_mission *mission, const ad_trace *trace) {
    return json_pack("{s:o, s:i, s:i, s:o}", "episode",
                     episodes_json(mission, &(ad_episode){trace->episode, trace->result}, 1),
                     "steps", trace->result.steps, "width", trace->columns, "rows",
                     ad_packed_floats(trace->values, trace->rows * trace->columns));
}

static json_t *bins_json(const ad_start_bins *bins) {
    json_t *outcomes = json_array();
    for (int i = 0; i < AD_START_BINS; i++) {
        json_array_append_new(outcomes, counts_json(bins->outcomes[i], AD_OUTCOME_COUNT));
    }
    return json_pack("{s:o, s:o, s:o}", "low", ad_json_number(bins->low), "high",
                     ad_json_number(bins->high), "outcomes", outcomes);
}

static json_t *sample_json(const ad_sample *sample) {
    json_t *bins = json_array();
    for (int i = 0; i < sample->start_count; i++) {
        json_array_append_new(bins, bins_json(&sample->bins[i]));
    }
    ad_episode worst[AD_OUTCOME_COUNT * AD_WORST_KEPT];
    ad_episode *end = worst;
    for (int outcome = 0; outcome < AD_OUTCOME_COUNT; outcome++) {
        end = mempcpy(end, sample->worst[outcome], sample->worst_count[outcome] * sizeof *end);
    }
    return json_pack("{s:I, s:o, s:o, s:o}", "fair_count", (json_int_t)sample->fair_count, "bins",
                     bins, "episodes",
                     episodes_json(sample->mission, sample->episodes, sample->count), "worst",
                     episodes_json(sample->mission, worst, end - worst));
}

static json_t *scene_json(const ad_replay_scene *scene) {
    json_t *parts = json_object();
    for (const ad_scene_part *part = scene->parts; part < scene->parts + scene->part_count;
         part++) {
        json_object_set_new(parts, part->name,
                            ad_packed_floats(scene->values + part->first, part->count));
    }
    json_t *limits = json_object();
    for (const ad_limit *limit = scene->limits; limit < scene->limits + scene->limit_count;
         limit++) {
        json_object_set_new(
            limits, limit->column,
            json_pack("[oo]", ad_json_number(limit->low), ad_json_number(limit->high)));
    }
    return json_pack("{s:o, s:o}", "parts", parts, "limits", limits);
}

static json_t *detail_json(const ad_study *study, const ad_replay_plan *replay, int index) {
    const ad_mission *mission = study->scenario->mission;
    const ad_variant *variant = &study->variants[index];
    json_t *histograms = json_array();
    for (int i = 0; mission->metrics[i].name; i++) {
        json_array_append_new(
            histograms, counts_json(variant->summary.metrics[i].histogram, AD_HISTOGRAM_BINS));
    }
    json_t *flights = json_array();
    for (int i = 0; i < variant->flight_count; i++) {
        json_array_append_new(flights, flight_json(mission, &variant->flights[i]));
    }
    const int number = study->scenario->sweep.count > 0 ? index : -1;
    return json_pack("{s:o, s:o, s:o, s:o*, s:o*}", "histograms", histograms, "flights", flights,
                     "replay", ad_json_text(ad_replay_command(replay, number, any_episode).text),
                     "sample", variant->sample ? sample_json(variant->sample) : nullptr, "scene",
                     variant->scene ? scene_json(variant->scene) : nullptr);
}

// Its outcomes; then its interval, whether it met the requirements, and each metric's mean and p95.
static json_t *brief_json(const ad_study *study, const ad_variant *variant) {
    const ad_summary *summary = &variant->summary;
    const int metrics = ad_column_count(study->scenario->mission->metrics);
    uint32_t outcomes[AD_OUTCOME_COUNT];
    for (int i = 0; i < AD_OUTCOME_COUNT; i++) {
        outcomes[i] = (uint32_t)summary->outcomes[i];
    }
    float row[3 + 2 * AD_MAX_METRICS] = {(float)summary->success_ci95[0],
                                         (float)summary->success_ci95[1],
                                         ad_variant_passes(study, variant)};
    for (int i = 0; i < metrics; i++) {
        row[3 + i] = (float)summary->metrics[i].mean;
        row[3 + metrics + i] = (float)summary->metrics[i].p95;
    }
    return json_pack("[oo]", counts_json(outcomes, AD_OUTCOME_COUNT),
                     ad_packed_floats(row, 3 + 2 * metrics));
}

static json_t *axes_json(const ad_sweep *sweep) {
    json_t *axes = json_array();
    int stride = ad_variant_count(sweep);
    for (int axis = 0; axis < sweep->count; axis++) {
        json_t *values = json_array();
        stride /= sweep->axes[axis].count;
        for (int i = 0; i < sweep->axes[axis].count; i++) {
            json_array_append_new(values,
                                  ad_json_text(ad_swept_label(sweep, axis, i * stride).text));
        }
        json_array_append_new(axes,
                              json_pack("{s:s, s:i, s:o}", "key", sweep->axes[axis].setting.key,
                                        "stride", stride, "values", values));
    }
    return axes;
}

// A flight on a real autopilot has no settings to show.
static json_t *scenario_json(const ad_scenario *scenario) {
    char *text;
    if (!scenario->settings ||
        ad_scenario_text(scenario, "As flown.", nullptr, &text, &(ad_error){}) != AD_OK) {
        return nullptr;
    }
    json_t *yaml = ad_json_text(text);
    free(text);
    return yaml;
}

ad_status ad_write_report(FILE *stream, const ad_study *study, const char *title,
                          const ad_replay_plan *replay, ad_error *error) {
    const ad_scenario *scenario = study->scenario;
    const ad_mission *mission = scenario->mission;
    json_t *briefs = json_array();
    json_t *variants = json_array();
    json_t *details = json_array();
    for (int i = 0; i < study->variant_count; i++) {
        json_array_append_new(briefs, brief_json(study, &study->variants[i]));
        if (i == 0 || study->variants[i].sample) {
            json_array_append_new(variants, ad_variant_json(study, i));
            json_array_append_new(details, detail_json(study, replay, i));
        }
    }
    // Seeds and episodes are text, since JavaScript rounds large integers.
    // clang-format off
    json_t *data = json_pack(
        "{s:o, s:o, s:o, s:o, s:o, s:o*, s:o, s:o, s:o, s:i, s:i, s:o, s:o, s:o, s:o}",
        "title", ad_json_text(title),
        "choices", ad_json_text(ad_describe_choices(scenario).text),
        "seed", json_sprintf("%lld", (long long)scenario->seed),
        "any_episode", json_sprintf("%llu", (unsigned long long)any_episode),
        "rerun", ad_json_text(replay->start.text),
        "scenario", scenario_json(scenario),
        "starts", columns_json(mission->starts),
        "metrics", columns_json(mission->metrics),
        "trace", columns_json(mission->trace),
        "cost_metric", mission->cost_metric,
        "miss_metric", mission->miss_metric,
        "axes", axes_json(&scenario->sweep),
        "briefs", briefs,
        "variants", variants,
        "details", details);
    // clang-format on
    return ad_write_page(stream, "web/report.html", data, error);
}
