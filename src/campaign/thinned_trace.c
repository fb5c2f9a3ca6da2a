#include "campaign/thinned_trace.h"

#include "campaign/statistics.h"
#include "core/error.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ROWS = 4096 };

ad_status ad_start_thinned_trace(const ad_column *columns, ad_thinned_trace *thinned,
                                 ad_error *error) {
    const int count = ad_column_count(columns);
    *thinned = (ad_thinned_trace){
        .trace = {.columns = count, .values = calloc(MAX_ROWS, count * sizeof(float))},
        .stride = 1};
    return thinned->trace.values ? AD_OK : AD_OUT_OF_MEMORY(error);
}

void ad_add_trace_row(ad_thinned_trace *thinned, const float *values) {
    ad_trace *trace = &thinned->trace;
    const size_t row_size = trace->columns * sizeof *values;
    if (thinned->seen++ % thinned->stride != 0) {
        return;
    }
    if (trace->rows == MAX_ROWS) {
        trace->rows /= 2;
        thinned->stride *= 2;
        for (size_t row = 1; row < trace->rows; row++) {
            memcpy(trace->values + row * trace->columns, trace->values + 2 * row * trace->columns,
                   row_size);
        }
    }
    memcpy(trace->values + trace->rows++ * trace->columns, values, row_size);
}
