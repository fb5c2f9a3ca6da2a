// A trace of a flight that cannot be flown twice, kept for its plots in a fixed amount of memory:
// whenever that is full, every second row goes.
#ifndef AD_CAMPAIGN_THINNED_TRACE_H
#define AD_CAMPAIGN_THINNED_TRACE_H

#include "campaign/trace.h"

typedef struct ad_thinned_trace {
    ad_trace trace;
    uint64_t seen, stride;
} ad_thinned_trace;

// Release `thinned->trace.values` with free().
ad_status ad_start_thinned_trace(const ad_column *columns, ad_thinned_trace *thinned,
                                 ad_error *error);

void ad_add_trace_row(ad_thinned_trace *thinned, const float *values);

#endif
