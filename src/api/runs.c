// The host API: flying a scenario into tables.
#include "api/shared.h"
#include "campaign/campaign.h"
#include "campaign/trace.h"
#include "report/json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static_assert(AD_MAX_STARTS + AD_MAX_METRICS <= AD_MAX_TABLE_COLUMNS);

typedef struct collector {
    const ad_run_options *options;
    ad_runs *runs;
    size_t start_count;
} collector;

static void add_names(ad_named_table *table, const ad_column *columns) {
    for (; columns->name && table->columns < AD_MAX_TABLE_COLUMNS; columns++) {
        table->names[table->columns++] = columns->name;
    }
}

static void collect(void *context, uint64_t from, const ad_result *results, size_t count) {
    const collector *self = context;
    const size_t columns = self->runs->table.columns, starts = self->start_count;
    for (size_t i = 0; i < count; i++) {
        float *row = &self->runs->table.values[(from + i) * columns];
        memcpy(row, results[i].start, starts * sizeof *row);
        memcpy(row + starts, results[i].metrics, (columns - starts) * sizeof *row);
        self->runs->outcomes[from + i] = results[i].outcome;
    }
}

static bool pass_on_progress(void *context, double done, [[maybe_unused]] const char *note) {
    const ad_run_options *options = ((const collector *)context)->options;
    return !options->progress || options->progress(options->context, done);
}

static ad_status fly(const ad_scenario *scenario, const ad_run_options *options, ad_runs *runs,
                     ad_error *error) {
    const ad_mission *mission = scenario->mission;
    ad_named_table *table = &runs->table;
    add_names(table, mission->starts);
    collector sink = {options, runs, table->columns};
    add_names(table, mission->metrics);
    table->rows = options->runs;
    table->values = calloc(table->rows, table->columns * sizeof *table->values);
    runs->outcomes = calloc(table->rows, sizeof *runs->outcomes);
    if (!table->values || !runs->outcomes) {
        return AD_OUT_OF_MEMORY(error);
    }
    const ad_campaign campaign = {.mission = mission,
                                  .model = scenario->model,
                                  .seed = options->seed,
                                  .first = options->first,
                                  .runs = options->runs,
                                  .threads = options->threads,
                                  .progress = {pass_on_progress, &sink},
                                  .collect = collect,
                                  .collector = &sink};
    ad_summary summary;
    AD_TRY(ad_fly_campaign(&campaign, &summary, error));
    runs->success_rate = summary.success_rate;
    memcpy(runs->success_ci95, summary.success_ci95, sizeof runs->success_ci95);
    return ad_give_json(ad_summary_json(mission, &summary), &runs->summary_json, error);
}

ad_status ad_run_scenario(const ad_scenario *scenario, const ad_run_options *options, ad_runs *runs,
                          ad_error *error) {
    *runs = (ad_runs){};
    AD_TRY(ad_check_single(scenario, error));
    AD_TRY(ad_check_threads(options->threads, error));
    if (options->runs < 1 || options->runs > AD_MAX_HELD_RUNS) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "runs: expected 1 to %d, got %" PRIu64 "; fly more in parts, with `first`",
                       AD_MAX_HELD_RUNS, options->runs);
    }
    const ad_status status = fly(scenario, options, runs, error);
    if (status != AD_OK) {
        ad_free_runs(runs);
    }
    return status;
}

void ad_free_runs(ad_runs *runs) {
    free(runs->table.values);
    free(runs->outcomes);
    free(runs->summary_json);
    *runs = (ad_runs){};
}

ad_status ad_trace_scenario(const ad_scenario *scenario, uint64_t seed, uint64_t episode,
                            ad_named_table *trace, ad_outcome *outcome, ad_error *error) {
    *trace = (ad_named_table){};
    AD_TRY(ad_check_single(scenario, error));
    ad_trace flown = {.episode = episode, .columns = ad_column_count(scenario->mission->trace)};
    const ad_status status =
        ad_trace_episode(scenario->mission, scenario->model, seed, &flown, error);
    if (status != AD_OK) {
        free(flown.values);
        return status;
    }
    *trace = (ad_named_table){.rows = flown.rows, .values = flown.values};
    add_names(trace, scenario->mission->trace);
    *outcome = flown.result.outcome;
    return AD_OK;
}
