// What a campaign's episodes add up to.
#ifndef AD_CAMPAIGN_STATISTICS_H
#define AD_CAMPAIGN_STATISTICS_H

#include "mission/mission.h"

enum { AD_HISTOGRAM_BINS = 40, AD_LISTED_FAILURES = 10 };

extern const char *const ad_outcome_names[AD_OUTCOME_COUNT];

int ad_column_count(const ad_column *columns);

// A metric over the successful episodes that have it. With none, its figures are NaN.
typedef struct ad_spread {
    uint64_t count;
    double mean, std, min, p50, p95, p99, max; // percentiles interpolate between neighbours
    uint32_t histogram[AD_HISTOGRAM_BINS];     // equal bins from min to max
} ad_spread;

// The figures of a spread, by the names that users know them by.
enum { AD_FIGURE_COUNT = 7 };
extern const char *const ad_figure_names[AD_FIGURE_COUNT];
double ad_figure(const ad_spread *spread, int index);

typedef struct ad_summary {
    uint64_t runs, seed, steps;
    uint64_t outcomes[AD_OUTCOME_COUNT];
    uint64_t examples[AD_OUTCOME_COUNT][AD_LISTED_FAILURES]; // the first episodes of each outcome
    double success_rate, success_ci95[2];
    ad_spread metrics[AD_MAX_METRICS];
    double wall_s;
    int lanes, threads, ranks;
    uint64_t resumed; // episodes that an earlier, stopped run flew
} ad_summary;

// A summary in the making. It keeps every metric, 4 bytes each, for exact percentiles.
typedef struct ad_tally {
    ad_summary *summary;
    int metric_count;
    uint64_t capacity;
    float *values;            // release with free()
    struct ad_sample *sample; // also gets each episode; may be nullptr
} ad_tally;

ad_status ad_start_tally(ad_tally *tally, const ad_mission *mission, uint64_t runs,
                         ad_summary *summary, ad_error *error);

// Call in the order of the episodes, so that sums do not depend on threads.
void ad_tally_result(ad_tally *tally, uint64_t episode, const ad_result *result);

void ad_finish_tally(ad_tally *tally);

// The exact two-sided 95% interval for a proportion (Clopper and Pearson, 1934).
void ad_clopper_pearson(uint64_t successes, uint64_t runs, double interval[2]);

#endif
