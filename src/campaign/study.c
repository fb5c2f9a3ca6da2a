#include "campaign/study.h"

#include "campaign/checkpoint.h"
#include "campaign/crew.h"
#include "campaign/csv.h"
#include "campaign/exhibit.h"
#include "files/scenario_writer.h"
#include "mission/scene.h"

#include <omp.h>
#include <stdlib.h>
#include <sys/param.h>

typedef struct cells {
    char text[(AD_MAX_AXES + 1) * 2 * (sizeof(ad_phrase) + 2)];
} cells;

ad_phrase ad_swept_label(const ad_sweep *sweep, int axis, int variant) {
    return ad_value_label(&sweep->axes[axis].setting, ad_swept_value(sweep, axis, variant));
}

ad_phrase ad_variant_label(const ad_sweep *sweep, int variant) {
    ad_phrase label = {""};
    for (int axis = 0; axis < sweep->count; axis++) {
        ad_append_item(label.text, sizeof label.text, sweep->axes[axis].setting.key);
        ad_append(label.text, sizeof label.text, "=%s", ad_swept_label(sweep, axis, variant).text);
    }
    return label;
}

static ad_status judge(const ad_study *study, ad_variant *variant, ad_error *error) {
    for (size_t i = 0; i < study->requirements.count; i++) {
        AD_TRY(ad_judge(study->requirements.items[i], study->scenario->mission, &variant->summary,
                        &variant->verdicts[i], error));
    }
    return AD_OK;
}

ad_status ad_check_study(const ad_study *study, ad_error *error) {
    const ad_sweep *sweep = &study->scenario->sweep;
    const ad_kernel *kernel = nullptr;
    AD_TRY(ad_choose_kernel(study->scenario->mission, study->lanes, &kernel, error));
    if (study->requirements.count > AD_MAX_REQUIREMENTS) {
        return AD_FAIL(error, AD_BAD_INPUT, "more than %d requirements", AD_MAX_REQUIREMENTS);
    }
    AD_TRY(judge(study, &(ad_variant){}, error));
    for (int index = 0; index < ad_variant_count(sweep); index++) {
        ad_scenario variant;
        const ad_status status = ad_scenario_variant(study->scenario, index, &variant, error);
        if (status != AD_OK && sweep->count > 0) {
            ad_set_error(error, "%s (with %s)", error->message,
                         ad_variant_label(sweep, index).text);
        }
        AD_TRY(status);
        ad_scenario_free(&variant);
    }
    return AD_OK;
}

static void write_headers(const ad_study *study) {
    const ad_sweep *sweep = &study->scenario->sweep;
    cells end = {""};
    ad_append(end.text, sizeof end.text, "%s", sweep->count > 0 ? ",variant" : "");
    for (int axis = 0; axis < sweep->count; axis++) {
        ad_append_cell(end.text, sizeof end.text, sweep->axes[axis].setting.key);
    }
    if (study->runs) {
        ad_write_runs_header(study->runs, study->scenario->mission, end.text);
    }
    if (study->trace) {
        ad_write_trace_header(study->trace, study->scenario->mission, end.text);
    }
}

static cells variant_cells(const ad_sweep *sweep, int index) {
    cells end = {""};
    if (sweep->count > 0) {
        ad_append(end.text, sizeof end.text, ",%d", index);
    }
    for (int axis = 0; axis < sweep->count; axis++) {
        ad_append_cell(end.text, sizeof end.text, ad_swept_label(sweep, axis, index).text);
    }
    return end;
}

static uint64_t resumed(const ad_study *study) {
    return study->checkpoint ? study->checkpoint->resumed : 0;
}

// The share is of what was left to fly at the start, so that it gives the time to go.
static bool report_variant(void *context, double done, const char *note) {
    const ad_study *study = context;
    const int count = ad_variant_count(&study->scenario->sweep);
    char longer[AD_KEY_SIZE];
    snprintf(longer, sizeof longer, "variant %d: %s", study->variant_count - 1, note);
    const double before = (double)resumed(study) / (double)study->scenario->runs; // in variants
    const double since = study->variant_count - 1 + done - before;
    ad_error unused;
    return ad_report_progress(&study->progress,
                              since > 0 && before < count ? since / (count - before) : 0,
                              count > 1 ? longer : note, &unused) == AD_OK;
}

// One flight serves runs.csv, trace.csv and the replay, as a rendered one takes seconds.
static ad_status fly_alone(const ad_study *study, ad_campaign campaign, ad_variant *variant,
                           ad_trace *trace, ad_error *error) {
    const double start_s = omp_get_wtime();
    trace->episode = campaign.first;
    trace->columns =
        ad_column_count(campaign.mission->trace) + (variant->scene ? variant->scene->pose_size : 0);
    AD_TRY(study->keeps_flights
               ? ad_trace_episode(campaign.mission, campaign.model, campaign.seed, trace, error)
               : ad_fly_episode(campaign.mission, campaign.model, campaign.seed, campaign.first,
                                nullptr, &trace->result, error));
    campaign.lanes = MAX(campaign.lanes, 1);
    campaign.known = campaign.lanes == 1 ? &trace->result : nullptr;
    AD_TRY(ad_fly_campaign(&campaign, &variant->summary, error));
    variant->summary.wall_s = omp_get_wtime() - start_s;
    for (size_t row = 0; study->trace && row < trace->rows; row++) {
        ad_write_trace_row(study->trace, campaign.mission, trace->values + row * trace->columns,
                           campaign.row_end);
    }
    return ad_keep_flights(study, &campaign, trace, variant, error);
}

static ad_status fly_many(const ad_study *study, const ad_campaign *campaign, ad_variant *variant,
                          ad_error *error) {
    AD_TRY(ad_fly_campaign(campaign, &variant->summary, error));
    return study->keeps_flights ? ad_keep_flights(study, campaign, nullptr, variant, error) : AD_OK;
}

static ad_status fly_variant(ad_study *study, const ad_scenario *scenario, ad_error *error) {
    const int index = study->variant_count++;
    ad_variant *variant = &study->variants[index];
    const bool alone = scenario->episode != AD_NO_EPISODE;
    const cells end = variant_cells(&study->scenario->sweep, index);
    const uint64_t runs = alone ? 1 : scenario->runs;
    const bool exhibits = study->keeps_flights || alone;
    AD_TRY(exhibits ? ad_open_exhibit(study, scenario, runs, variant, error) : AD_OK);
    const ad_campaign campaign = {.mission = scenario->mission,
                                  .model = scenario->model,
                                  .seed = scenario->seed,
                                  .first = alone ? scenario->episode : 0,
                                  .runs = runs,
                                  .threads = study->threads,
                                  .lanes = study->lanes,
                                  .rows = study->runs,
                                  .row_end = end.text,
                                  .checkpoint = study->checkpoint,
                                  .crew = study->crew,
                                  .sample = variant->sample,
                                  .progress = {report_variant, study}};
    ad_trace trace = {};
    const ad_status status = alone ? fly_alone(study, campaign, variant, &trace, error)
                                   : fly_many(study, &campaign, variant, error);
    free(trace.values);
    return status == AD_OK ? judge(study, variant, error) : status;
}

static ad_status fly_variants(ad_study *study, ad_error *error) {
    const int count = ad_variant_count(&study->scenario->sweep);
    study->variants = calloc(count, sizeof *study->variants);
    if (!study->variants) {
        return AD_OUT_OF_MEMORY(error);
    }
    write_headers(study);
    for (int index = 0; index < count; index++) {
        ad_scenario scenario;
        AD_TRY(ad_scenario_variant(study->scenario, index, &scenario, error));
        const ad_status status = fly_variant(study, &scenario, error);
        ad_scenario_free(&scenario);
        AD_TRY(status);
    }
    return AD_OK;
}

ad_status ad_fly_study(ad_study *study, ad_error *error) {
    ad_status status = AD_OK;
    if (study->ranks && study->scenario->episode == AD_NO_EPISODE) {
        status = ad_start_crew(study->ranks, study->scenario, resumed(study), study->threads,
                               study->lanes, &study->crew, error);
    }
    if (status == AD_OK) {
        status = fly_variants(study, error);
    }
    ad_stop_crew(study->crew);
    study->crew = nullptr;
    return status;
}

void ad_free_study(ad_study *study) {
    for (int i = 0; i < study->variant_count; i++) {
        ad_free_exhibit(&study->variants[i]);
    }
    free(study->variants);
    study->variants = nullptr;
    study->variant_count = 0;
}

bool ad_variant_passes(const ad_study *study, const ad_variant *variant) {
    for (size_t i = 0; i < study->requirements.count; i++) {
        if (!variant->verdicts[i].met) {
            return false;
        }
    }
    return true;
}

bool ad_requirements_met(const ad_study *study) {
    for (int i = 0; i < study->variant_count; i++) {
        if (!ad_variant_passes(study, &study->variants[i])) {
            return false;
        }
    }
    return true;
}
