// What a report keeps of a campaign's episodes, in memory that does not grow with their number.
#ifndef AD_CAMPAIGN_SAMPLE_H
#define AD_CAMPAIGN_SAMPLE_H

#include "mission/mission.h"

enum { AD_WORST_KEPT = 5, AD_START_BINS = 12 };

typedef struct ad_episode {
    uint64_t index;
    ad_result result;
} ad_episode;

// The outcomes of every episode, by equal bins of one start value. The bins span the first
// episodes' values, and the outer two also take any beyond them.
typedef struct ad_start_bins {
    float low, high;
    uint32_t outcomes[AD_START_BINS][AD_OUTCOME_COUNT];
} ad_start_bins;

typedef struct ad_sample {
    const ad_mission *mission;
    int start_count;
    ad_start_bins bins[AD_MAX_STARTS];
    // Worst first: successes by the mission's cost_metric, and failures by its miss_metric.
    ad_episode worst[AD_OUTCOME_COUNT][AD_WORST_KEPT];
    int worst_count[AD_OUTCOME_COUNT];
    // The first `fair_count` episodes, which are independent draws and so stand for all. After
    // them come later failures, so that rare ones show too.
    size_t fair_count, count, capacity;
    ad_episode episodes[];
} ad_sample;

// The campaign must have at least `fair_count` episodes. nullptr without memory; use free().
ad_sample *ad_new_sample(const ad_mission *mission, size_t fair_count);

// Call in the order of the episodes.
void ad_add_to_sample(ad_sample *sample, const ad_episode *episode);

// The kept success whose cost is nearest the median, or nullptr.
const ad_episode *ad_typical_success(const ad_sample *sample, double median_cost);

#endif
