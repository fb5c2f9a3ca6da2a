// FNV-1a in 64 bits, to tell contents apart. It is no defence against a forger.
#ifndef AD_CORE_HASH_H
#define AD_CORE_HASH_H

#include <stddef.h>
#include <stdint.h>

#define AD_EMPTY_HASH UINT64_C(0xcbf29ce484222325)

// Continues `hash` with more bytes.
static inline uint64_t ad_hash(uint64_t hash, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const unsigned char *)data)[i]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

#endif
