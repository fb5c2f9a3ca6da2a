#include "campaign/trace.h"

#include "campaign/statistics.h"
#include "core/error.h"

#include <stdlib.h>
#include <string.h>

typedef struct recorder {
    ad_trace *trace;
    size_t seen, stride;
} recorder;

// Each row overwrites the one before unless that one is to be kept, so the last always stays.
static void keep_row(void *context, const float *values) {
    recorder *self = context;
    ad_trace *trace = self->trace;
    const size_t row = (self->seen++ + self->stride - 1) / self->stride;
    memcpy(trace->values + row * trace->columns, values, trace->columns * sizeof *values);
    trace->rows = row + 1;
}

ad_status ad_retrace(const ad_mission *mission, const void *model, uint64_t seed, size_t max_rows,
                     ad_trace *trace, ad_error *error) {
    const size_t steps = (size_t)trace->result.steps;
    recorder keeper = {.trace = trace, .stride = (steps + 1) / max_rows + 1};
    trace->values = calloc(steps / keeper.stride + 2, trace->columns * sizeof(float));
    if (!trace->values) {
        return AD_OUT_OF_MEMORY(error);
    }
    return ad_fly_episode(mission, model, seed, trace->episode, &(ad_tracer){keep_row, &keeper},
                          &trace->result, error);
}

// Flies twice: an episode repeats exactly, and the first flight tells how much room it needs.
ad_status ad_trace_episode(const ad_mission *mission, const void *model, uint64_t seed,
                           uint64_t episode, size_t max_rows, ad_trace *trace, ad_error *error) {
    *trace = (ad_trace){.episode = episode, .columns = ad_column_count(mission->trace)};
    AD_TRY(ad_fly_episode(mission, model, seed, episode, nullptr, &trace->result, error));
    return ad_retrace(mission, model, seed, max_rows, trace, error);
}
