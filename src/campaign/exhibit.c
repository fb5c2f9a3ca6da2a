#include "campaign/exhibit.h"

#include "campaign/sample.h"
#include "core/error.h"
#include "mission/scene.h"

#include <stdlib.h>
#include <sys/param.h>

// These bound the report's size.
enum {
    SAMPLED_VARIANTS = 100,
    SAMPLED_EPISODES = 2000,
    SAMPLED_IN_ALL = 6000,
    REPLAYED_VARIANTS = 16,
    FLIGHT_ROWS = 1200,
    FLIGHT_ROWS_ALONE = 8000,
    FLIGHT_NUMBERS_IN_ALL = 600000,
};

ad_status ad_open_exhibit(const ad_study *study, const ad_scenario *prepared, uint64_t runs,
                          ad_variant *variant, ad_error *error) {
    if (variant - study->variants >= SAMPLED_VARIANTS) {
        return AD_OK;
    }
    const int sampled = MIN(ad_variant_count(&study->scenario->sweep), SAMPLED_VARIANTS);
    const uint64_t share = MIN(SAMPLED_EPISODES, SAMPLED_IN_ALL / sampled);
    variant->sample = ad_new_sample(prepared->mission, MIN(runs, share));
    variant->scene = calloc(1, sizeof *variant->scene);
    if (!variant->sample || !variant->scene) {
        return AD_OUT_OF_MEMORY(error);
    }
    prepared->mission->scene(prepared->settings, prepared->model, variant->scene);
    return AD_OK;
}

// First a typical success, or in a sweep the first episode, which every variant starts alike. Then
// the worst of each outcome, gravest first.
static int choose_flights(const ad_variant *variant, bool is_sweep, int most,
                          const ad_episode *chosen[AD_KEPT_FLIGHTS]) {
    static const ad_outcome gravest[] = {AD_BREACH, AD_DIVERGED, AD_MISSED, AD_TIMEOUT, AD_SUCCESS};
    const ad_sample *sample = variant->sample;
    const double median_cost = variant->summary.metrics[sample->mission->cost_metric].p50;
    chosen[0] = is_sweep ? sample->episodes : ad_typical_success(sample, median_cost);
    int count = chosen[0] != nullptr;
    for (int i = 0; i < AD_OUTCOME_COUNT && count < most; i++) {
        const ad_episode *worst = sample->worst[gravest[i]];
        if (sample->worst_count[gravest[i]] > 0 &&
            (count == 0 || worst->index != chosen[0]->index)) {
            chosen[count++] = worst;
        }
    }
    return count;
}

ad_status ad_keep_flights(const ad_study *study, const ad_campaign *campaign,
                          const ad_trace *traced, ad_variant *variant, ad_error *error) {
    if (variant - study->variants >= REPLAYED_VARIANTS) {
        return AD_OK;
    }
    const ad_mission *mission = campaign->mission;
    const int replayed = MIN(ad_variant_count(&study->scenario->sweep), REPLAYED_VARIANTS);
    const bool is_costly = replayed > 1 || ad_solo_flight_of(mission, campaign->model);
    const ad_episode *chosen[AD_KEPT_FLIGHTS];
    const int count =
        choose_flights(variant, replayed > 1, is_costly ? 2 : AD_KEPT_FLIGHTS, chosen);
    const int columns = ad_column_count(mission->trace) + variant->scene->pose_size;
    const int rows = MIN(campaign->runs == 1 ? FLIGHT_ROWS_ALONE : FLIGHT_ROWS,
                         FLIGHT_NUMBERS_IN_ALL / (replayed * MAX(count, 1) * columns));
    ad_status status = AD_OK;
    variant->flight_count = count;
#pragma omp parallel for schedule(dynamic)                                                         \
    num_threads(MAX(1, MIN(count, ad_thread_count(study->threads))))
    for (int i = 0; i < count; i++) {
        ad_trace *flight = &variant->flights[i];
        *flight = (ad_trace){
            .episode = chosen[i]->index, .result = chosen[i]->result, .columns = columns};
        ad_error cause;
        const ad_status flown =
            ad_retrace(mission, campaign->model, campaign->seed, traced, rows, flight, &cause);
#pragma omp critical
        if (flown != AD_OK) {
            status = flown;
            *error = cause;
        }
    }
    return status;
}

void ad_free_exhibit(ad_variant *variant) {
    for (int i = 0; i < variant->flight_count; i++) {
        free(variant->flights[i].values);
    }
    free(variant->sample);
    free(variant->scene);
}
