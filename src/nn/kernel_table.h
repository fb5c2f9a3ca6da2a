// One lane width's kernels, as kernels_lanes.c hands them to kernels.c.
#ifndef AD_NN_KERNEL_TABLE_H
#define AD_NN_KERNEL_TABLE_H

#include "nn/kernels.h"

typedef struct ad_adam_factors {
    float mean_decay, square_decay, rate, epsilon;
} ad_adam_factors;

typedef struct ad_kernel_table {
    void (*mix_rows)(const ad_row_mix *);
    void (*dot_rows)(const ad_row_dots *);
    void (*finish_rows)(const ad_row_mix *);
    void (*split_gradient)(float *, int, int, const float *, const float *, float *);
    void (*blend)(float *, float, const float *, float, size_t);
    void (*adam_step)(ad_adam, ad_gradient_parts, size_t, ad_adam_factors);
} ad_kernel_table;

typedef struct ad_sparse_kernel {
    void (*mix_rows)(const ad_row_mix *);
} ad_sparse_kernel;

#endif
