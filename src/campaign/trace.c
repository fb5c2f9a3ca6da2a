#include "campaign/trace.h"

#include "core/error.h"
#include "core/text_stream.h"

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

ad_status ad_retrace(const ad_mission *mission, const void *model, uint64_t seed,
                     const ad_trace *whole, size_t max_rows, ad_trace *trace, ad_error *error) {
    const size_t steps = (size_t)trace->result.steps;
    recorder keeper = {.trace = trace, .stride = (steps + 1) / max_rows + 1};
    trace->values = calloc(steps / keeper.stride + 2, trace->columns * sizeof(float));
    if (!trace->values) {
        return AD_OUT_OF_MEMORY(error);
    }
    if (!whole) {
        return ad_fly_episode(mission, model, seed, trace->episode, &(ad_tracer){keep_row, &keeper},
                              &trace->result, error);
    }
    for (size_t row = 0; row < whole->rows; row++) {
        keep_row(&keeper, whole->values + row * whole->columns);
    }
    return AD_OK;
}

typedef struct collector {
    ad_trace *trace;
    ad_text_stream memory;
} collector;

static void add_row(void *context, const float *values) {
    const collector *self = context;
    self->trace->rows +=
        fwrite(values, self->trace->columns * sizeof *values, 1, self->memory.stream);
}

ad_status ad_trace_episode(const ad_mission *mission, const void *model, uint64_t seed,
                           ad_trace *trace, ad_error *error) {
    collector rows = {.trace = trace};
    AD_TRY(ad_open_text(&rows.memory, error));
    const ad_status status = ad_fly_episode(mission, model, seed, trace->episode,
                                            &(ad_tracer){add_row, &rows}, &trace->result, error);
    char *bytes = nullptr;
    AD_TRY(ad_close_text(&rows.memory, status, &bytes, error));
    trace->values = (float *)bytes;
    return AD_OK;
}
