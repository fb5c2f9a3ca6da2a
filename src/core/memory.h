// Memory that vectors of any lane width can be loaded from.
#ifndef AD_CORE_MEMORY_H
#define AD_CORE_MEMORY_H

#include "core/widths.h"

#include <stdlib.h>
#include <string.h>

// Zeroed, or nullptr. Release it with free().
static inline void *ad_new_vector_memory(size_t bytes) {
    const size_t alignment = AD_MAX_LANES * sizeof(float);
    const size_t size = (bytes / alignment + 1) * alignment;
    void *memory = aligned_alloc(alignment, size);
    return memory ? memset(memory, 0, size) : nullptr;
}

#endif
