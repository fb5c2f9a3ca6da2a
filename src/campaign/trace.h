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

// For each of these, `trace` comes with its episode and with how many columns to keep. Free its
// values even after a failure.
ad_status ad_trace_episode(const ad_mission *mission, const void *model, uint64_t seed,
                           ad_trace *trace, ad_error *error);

// For an episode that has been flown: `trace` comes with its result too. A flight of `max_rows` or
// more is thinned evenly to about that many, with its first and last row. The rows are those of
// `whole`, or if that is nullptr, of flying the episode again.
ad_status ad_retrace(const ad_mission *mission, const void *model, uint64_t seed,
                     const ad_trace *whole, size_t max_rows, ad_trace *trace, ad_error *error);

#endif
