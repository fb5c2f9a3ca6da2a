#include "cli/command.h"

#include "campaign/tune.h"
#include "cli/summary.h"
#include "files/file.h"
#include "files/scenario_writer.h"
#include "report/json.h"

#include <inttypes.h>
#include <omp.h>

typedef struct tune_options {
    scenario_options common;
    int64_t evaluations, runs, failure_weight;
    const char *out;
    bool force;
} tune_options;

// Both on the episodes that `run` starts with, which the search never flies.
typedef struct comparison {
    ad_summary before, after;
    double wall_s;
} comparison;

static ad_status measure(const ad_scenario *scenario, const ad_tuning *tuning, ad_summary *summary,
                         ad_error *error) {
    ad_scenario prepared;
    AD_TRY(ad_scenario_derive(scenario, (ad_texts){}, &prepared, error));
    const ad_campaign campaign = {.mission = prepared.mission,
                                  .model = prepared.model,
                                  .seed = prepared.seed,
                                  .runs = tuning->runs,
                                  .threads = tuning->threads};
    const ad_status status = ad_fly_campaign(&campaign, summary, error);
    ad_scenario_free(&prepared);
    return status;
}

static ad_status search(ad_scenario *scenario, const tune_options *options, comparison *result,
                        ad_error *error) {
    const double start_s = omp_get_wtime();
    const ad_tuning tuning = {options->evaluations, options->runs, (double)options->failure_weight,
                              (int)options->common.threads, start_progress()};
    AD_TRY(measure(scenario, &tuning, &result->before, error));
    AD_TRY(ad_tune(scenario, &tuning, error));
    AD_TRY(measure(scenario, &tuning, &result->after, error));
    end_progress();
    result->wall_s = omp_get_wtime() - start_s;
    return AD_OK;
}

static ad_phrase figures_phrase(const ad_mission *mission, const ad_summary *summary) {
    ad_phrase phrase = success_phrase(summary);
    if (summary->outcomes[AD_SUCCESS] > 0) {
        ad_append(phrase.text, sizeof phrase.text, ", mean %s %.4g",
                  mission->metrics[mission->cost_metric].name,
                  summary->metrics[mission->cost_metric].mean);
    }
    return phrase;
}

static ad_status save(const ad_scenario *scenario, const tune_options *options,
                      const comparison *result, ad_output *output, ad_error *error) {
    char about[2 * sizeof(ad_phrase)];
    snprintf(about, sizeof about,
             "Gains from `aerodock tune`. In %" PRIu64 " simulated episodes that the search never "
             "flew, %s.",
             result->after.runs, figures_phrase(scenario->mission, &result->after).text);
    AD_TRY(ad_write_scenario(output->stream, scenario, about, nullptr, error));
    AD_TRY(ad_output_flush(output, error));
    char kept[PATH_MAX] = "";
    AD_TRY(options->force ? AD_OK : ad_keep_earlier(options->out, kept, error));
    note_kept(kept);
    return ad_output_place(output, error);
}

static ad_status print_result(const invocation *call, const ad_scenario *scenario, const char *out,
                              const comparison *result, ad_error *error) {
    const ad_mission *mission = scenario->mission;
    const ad_setting root = ad_root_setting(mission->params);
    json_t *gains = json_object();
    for (const ad_gain_range *range = mission->gains(scenario->settings); range->key; range++) {
        ad_setting gain;
        ad_find_setting(&root, scenario->settings, range->key, &gain);
        json_object_set_new(gains, gain.key, ad_setting_json(&gain, scenario->settings));
        if (!call->json) {
            printf("  %s: %s\n", gain.key, ad_value_label(&gain, scenario->settings).text);
        }
    }
    if (call->json) {
        return ad_write_json(stdout,
                             json_pack("{s:i, s:o, s:o, s:o, s:o, s:f}", "format",
                                       AD_SUMMARY_FORMAT, "out", ad_json_text(out), "gains", gains,
                                       "before", ad_summary_json(mission, &result->before), "after",
                                       ad_summary_json(mission, &result->after), "wall_s",
                                       result->wall_s),
                             error);
    }
    json_decref(gains);
    printf("\nIn %" PRIu64 " episodes that the search never flew:\n  before: %s\n  after:  %s\n\n"
           "Wrote %s after %.1f s.\n",
           result->after.runs, figures_phrase(mission, &result->before).text,
           figures_phrase(mission, &result->after).text, out, result->wall_s);
    return AD_OK;
}

// The output is opened first, so that a path that cannot be written costs no search.
static ad_status tune_into(const invocation *call, const tune_options *options,
                           ad_scenario *scenario, ad_output *output, ad_error *error) {
    comparison result;
    AD_TRY(ad_output_open(output, options->out, error));
    AD_TRY(search(scenario, options, &result, error));
    AD_TRY(save(scenario, options, &result, output, error));
    return print_result(call, scenario, options->out, &result, error);
}

static ad_status tune(invocation *call, ad_error *error) {
    tune_options given = {SCENARIO_DEFAULTS, .evaluations = 12000, .runs = 2048,
                          .failure_weight = 10};
    const command_option options[] = {
        {"out", "FILE", "write the tuned scenario to FILE", .text = &given.out},
        {"force", nullptr, "replace FILE, instead of keeping it under another name",
         .flag = &given.force},
        SCENARIO_OPTIONS(given.common),
        {"evaluations", "N", "sets of gains to try (default: 12000)", .whole = &given.evaluations,
         .min = 1, .max = 10000000},
        {"runs", "N", "episodes on which to compare the best sets (default: 2048)",
         .whole = &given.runs, .min = 1, .max = 10000000},
        {"failure-weight", "W", "1% more failures is as bad as W% more cost (default: 10)",
         .whole = &given.failure_weight, .min = 1, .max = 100000},
        {},
    };
    AD_TRY(parse_options(call, options, error));
    if (!given.out) {
        return AD_FAIL(error, AD_BAD_INPUT, "tune needs --out FILE, for the tuned scenario");
    }
    ad_scenario scenario;
    AD_TRY(load_scenario(call, &given.common, &scenario, error));
    ad_output output = {};
    const ad_status status = tune_into(call, &given, &scenario, &output, error);
    ad_output_discard(&output);
    ad_scenario_free(&scenario);
    return status;
}

const command tune_command = {
    .name = "tune",
    .operands = "SCENARIO --out FILE",
    .summary = "Search for the selected law's best fixed gains",
    .min_operands = 1,
    .max_operands = 1,
    .details = "It minimises the mission's cost (for a recovery, the mean time to dock), with a\n"
               "penalty for failures. FILE is the whole scenario with the gains that it found.\n\n"
               "Example: aerodock tune recovery-wide --set guidance.law=apf --out tuned.yaml\n",
    .run = tune,
};
