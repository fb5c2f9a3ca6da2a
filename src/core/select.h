// Finding a rank without sorting.
#ifndef AD_CORE_SELECT_H
#define AD_CORE_SELECT_H

#include <stdint.h>

// Gives the k-th smallest, counted from 0, and moves it to k, with nothing smaller after it.
float ad_select_rank(float *values, int64_t count, int64_t k);

#endif
