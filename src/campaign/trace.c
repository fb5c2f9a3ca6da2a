#include "campaign/trace.h"

#include "campaign/statistics.h"
#include "core/error.h"

#include <stdlib.h>
#include <string.h>

typedef struct recorder {
    ad_trace *trace;
    size_t seen, stride;
} recorder;

static void count_row(void *context, [[maybe_unused]] const float *values) {
    ((recorder *)context)->seen++;
}

// Each row overwrites the one before unless that one is to be kept, so the last always stays.
static void keep_row(void *context, const float *values) {
    recorder *self = context;
    ad_trace *trace = self->trace;
    const size_t row = (self->seen++ + self->stride - 1) / self->stride;
    memcpy(trace->values + row * trace->columns, values, trace->columns * sizeof *values);
    trace->rows = row + 1;
}

// Flies twice: an episode repeats exactly, and the first flight tells how much room it needs.
ad_status ad_trace_episode(const ad_mission *mission, const void *model, uint64_t seed,
                           uint64_t episode, size_t max_rows, ad_trace *trace, ad_error *error) {
    *trace = (ad_trace){.episode = episode, .columns = ad_column_count(mission->trace)};
    recorder counter = {};
    AD_TRY(ad_fly_episode(mission, model, seed, episode, &(ad_tracer){count_row, &counter},
                          &trace->result, error));
    recorder keeper = {.trace = trace, .stride = counter.seen / max_rows + 1};
    trace->values = calloc(counter.seen / keeper.stride + 2, trace->columns * sizeof(float));
    if (!trace->values) {
        return AD_OUT_OF_MEMORY(error);
    }
    return ad_fly_episode(mission, model, seed, episode, &(ad_tracer){keep_row, &keeper},
                          &trace->result, error);
}
