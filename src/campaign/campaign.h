// Many episodes of one model, on threads and lanes. Results are reduced and written in the order of
// their episodes, so they do not depend on either.
#ifndef AD_CAMPAIGN_CAMPAIGN_H
#define AD_CAMPAIGN_CAMPAIGN_H

#include "campaign/statistics.h"
#include "core/progress.h"

#include <stdio.h>

typedef struct ad_campaign {
    const ad_mission *mission;
    const void *model;
    uint64_t seed, first, runs; // episodes `first` to `first` + `runs` - 1
    int threads, lanes;         // 0: all that the machine has
    FILE *rows;                 // gets the rows of runs.csv; may be nullptr
    const char *row_end;        // more cells for each row, each after a comma; may be nullptr
    struct ad_sample *sample;   // gets each episode; may be nullptr
    const ad_result *known;     // of a single episode that has been flown already, or nullptr
    ad_progress progress;
    // A study's. Episodes are read from the checkpoint while it has any, and the others are added
    // to it. Given a crew, that flies them. Either may be nullptr.
    struct ad_checkpoint *checkpoint;
    struct ad_rank_crew *crew;
    // Gets the results, some at a time and in order. `from` counts from `first`. May be nullptr.
    void (*collect)(void *collector, uint64_t from, const ad_result *results, size_t count);
    void *collector;
} ad_campaign;

ad_status ad_fly_campaign(const ad_campaign *campaign, ad_summary *summary, ad_error *error);

// Flies `count` of a campaign's episodes, from `first` + `from`, on the calling thread.
ad_status ad_fly_range(const ad_campaign *campaign, uint64_t from, uint64_t count,
                       ad_result *results, ad_error *error);

// A mission's kernel for this many lanes; 0 asks for the widest that this CPU runs.
ad_status ad_choose_kernel(const ad_mission *mission, int lanes, const ad_kernel **kernel,
                           ad_error *error);

// `threads`, or as many as the machine offers if that is 0.
int ad_thread_count(int threads);

#endif
