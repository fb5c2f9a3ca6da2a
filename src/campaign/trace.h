// One episode, with its trace columns at every step.
#ifndef AD_CAMPAIGN_TRACE_H
#define AD_CAMPAIGN_TRACE_H

#include "mission/mission.h"

typedef struct ad_trace {
    uint64_t episode;
    ad_result result;
    int columns;
    size_t rows;
    float *values; // row after row; release with free()
} ad_trace;

// A flight of `max_rows` or more is thinned evenly to about that many, with its first and last row.
ad_status ad_trace_episode(const ad_mission *mission, const void *model, uint64_t seed,
                           uint64_t episode, size_t max_rows, ad_trace *trace, ad_error *error);

// The same for an episode that has been flown: `trace` comes with its index and result, and with
// how many columns to keep.
ad_status ad_retrace(const ad_mission *mission, const void *model, uint64_t seed, size_t max_rows,
                     ad_trace *trace, ad_error *error);

#endif
