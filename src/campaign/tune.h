// A global search for the selected law's fixed gains. It flies episodes that no campaign can reach,
// so a campaign with any seed is a fair test of what it finds.
#ifndef AD_CAMPAIGN_TUNE_H
#define AD_CAMPAIGN_TUNE_H

#include "core/progress.h"
#include "files/scenario.h"

typedef struct ad_tuning {
    int64_t evaluations;   // sets of gains to try, in all
    int64_t runs;          // episodes on which the best are compared; searches fly a share of them
    double failure_weight; // 1% more failures is as bad as this many percent more of the metric
    int threads;           // 0: all that the machine has; the result does not depend on it
    ad_progress progress;
} ad_tuning;

// Puts the best gains into a prepared scenario's settings, and leaves its model as it was. They are
// its own gains if none are better. Fails if no gains succeed in any episode.
ad_status ad_tune(ad_scenario *scenario, const ad_tuning *tuning, ad_error *error);

#endif
