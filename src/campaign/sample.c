#include "campaign/sample.h"

#include "campaign/statistics.h"

#include <math.h>
#include <stdlib.h>

ad_sample *ad_new_sample(const ad_mission *mission, size_t fair_count) {
    const size_t capacity = fair_count + fair_count / 4;
    ad_sample *sample = calloc(1, sizeof *sample + capacity * sizeof(ad_episode));
    if (sample) {
        sample->mission = mission;
        sample->start_count = ad_column_count(mission->starts);
        sample->fair_count = fair_count;
        sample->capacity = capacity;
    }
    return sample;
}

static float badness(const ad_mission *mission, const ad_result *result) {
    const int metric = result->outcome == AD_SUCCESS ? mission->cost_metric : mission->miss_metric;
    return isnan(result->metrics[metric]) ? -INFINITY : result->metrics[metric];
}

// Of equals, the earlier episode stays ahead.
static void rank(ad_sample *sample, const ad_episode *episode) {
    ad_episode *worst = sample->worst[episode->result.outcome];
    int *count = &sample->worst_count[episode->result.outcome];
    const float own = badness(sample->mission, &episode->result);
    int place = *count;
    for (; place > 0 && own > badness(sample->mission, &worst[place - 1].result); place--) {
        if (place < AD_WORST_KEPT) {
            worst[place] = worst[place - 1];
        }
    }
    if (place < AD_WORST_KEPT) {
        worst[place] = *episode;
    }
    *count += *count < AD_WORST_KEPT;
}

static void count_in_bins(ad_sample *sample, const ad_result *result) {
    for (int i = 0; i < sample->start_count; i++) {
        ad_start_bins *bins = &sample->bins[i];
        const float place =
            AD_START_BINS * (result->start[i] - bins->low) / (bins->high - bins->low);
        // A start that never varies has a place of NaN, and so the first bin.
        const int bin = place >= AD_START_BINS ? AD_START_BINS - 1 : place > 0 ? (int)place : 0;
        bins->outcomes[bin][result->outcome]++;
    }
}

static void lay_out_bins(ad_sample *sample) {
    for (int i = 0; i < sample->start_count; i++) {
        ad_start_bins *bins = &sample->bins[i];
        bins->low = bins->high = sample->episodes[0].result.start[i];
        for (size_t k = 1; k < sample->count; k++) {
            bins->low = fminf(bins->low, sample->episodes[k].result.start[i]);
            bins->high = fmaxf(bins->high, sample->episodes[k].result.start[i]);
        }
    }
    for (size_t k = 0; k < sample->count; k++) {
        count_in_bins(sample, &sample->episodes[k].result);
    }
}

void ad_add_to_sample(ad_sample *sample, const ad_episode *episode) {
    rank(sample, episode);
    if (sample->count < sample->fair_count) {
        sample->episodes[sample->count++] = *episode;
        if (sample->count == sample->fair_count) {
            lay_out_bins(sample);
        }
        return;
    }
    count_in_bins(sample, &episode->result);
    if (episode->result.outcome != AD_SUCCESS && sample->count < sample->capacity) {
        sample->episodes[sample->count++] = *episode;
    }
}

const ad_episode *ad_typical_success(const ad_sample *sample, double median_cost) {
    const ad_episode *nearest = nullptr;
    double least = INFINITY;
    for (const ad_episode *each = sample->episodes; each < sample->episodes + sample->count;
         each++) {
        const double off = fabs(each->result.metrics[sample->mission->cost_metric] - median_cost);
        if (each->result.outcome == AD_SUCCESS && off < least) {
            nearest = each;
            least = off;
        }
    }
    return nearest;
}
