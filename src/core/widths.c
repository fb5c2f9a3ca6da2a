#include "core/widths.h"

static bool cpu_runs(int lanes) {
#ifdef __x86_64__
    if (lanes == 16) {
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq");
    }
    return lanes < 8 || (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"));
#else
    (void)lanes; // the compiler builds wide lanes from the registers that it has
    return true;
#endif
}

int ad_width_index(int lanes) {
    static const int widths[AD_WIDTH_COUNT] = {1, 4, 8, 16};
    for (int index = AD_WIDTH_COUNT - 1; index >= 0; index--) {
        if ((lanes == 0 || lanes == widths[index]) && cpu_runs(widths[index])) {
            return index;
        }
    }
    return -1;
}
