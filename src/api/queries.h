// The flight code's answers for many inputs at once, at each lane width.
#ifndef AD_API_QUERIES_H
#define AD_API_QUERIES_H

#include "mission/recovery.h"

// Each takes the arguments of the public call that it serves.
typedef struct ad_queries {
    void (*clearances)(const ad_recovery_model *model, const float *points_m, size_t count,
                       float *clearances_m);
    void (*decisions)(const ad_policy *policy, const float *errors, size_t count, float *actions,
                      float *gains_per_s);
} ad_queries;

AD_DECLARE_WIDTHS(ad_queries, ad_queries);

static inline const ad_queries *ad_widest_queries(void) {
    static const ad_queries *const widths[] = AD_WIDTHS(ad_queries);
    return widths[ad_width_index(0)];
}

#endif
