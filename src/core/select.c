#include "core/select.h"

// Hoare's selection.
float ad_select_rank(float *values, int64_t count, int64_t k) {
    for (int64_t left = 0, right = count - 1; left < right;) {
        const float pivot = values[k];
        int64_t i = left;
        int64_t j = right;
        while (i <= j) {
            while (values[i] < pivot) {
                i++;
            }
            while (pivot < values[j]) {
                j--;
            }
            if (i <= j) {
                const float swapped = values[i];
                values[i++] = values[j];
                values[j--] = swapped;
            }
        }
        left = j < k ? i : left;
        right = k < i ? j : right;
    }
    return values[k];
}
