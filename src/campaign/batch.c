#include "campaign/batch.h"

#include "core/error.h"

#include <stdlib.h>
#include <sys/param.h>

ad_status ad_new_batch(uint64_t count, ad_batch **batch, ad_error *error) {
    *batch = calloc(1, sizeof **batch + count * sizeof(ad_result));
    if (!*batch) {
        return AD_OUT_OF_MEMORY(error);
    }
    (*batch)->count = count;
    return AD_OK;
}

void ad_free_batch(ad_batch *batch) {
    free(batch->rows);
    free(batch);
}

void ad_queue_batch(ad_batch **list, ad_batch *batch) {
    while (*list && (*list)->from < batch->from) {
        list = &(*list)->next;
    }
    batch->next = *list;
    *list = batch;
}

// Lanes idle while the last episodes of a batch end, so batches grow: until one takes long enough
// to delay progress and Ctrl-C, or its memory would count on a machine with many threads.
uint64_t ad_grow_batch(uint64_t wanted, double took_s) {
    constexpr double long_s = 0.25;
    return took_s < long_s ? MIN(wanted * (took_s < long_s / 8 ? 8 : 2), AD_LARGEST_BATCH) : wanted;
}

uint64_t ad_batch_share(uint64_t wanted, uint64_t left, int threads, int lanes) {
    const uint64_t share = roundup(howmany(left, threads), lanes);
    return MIN(left, MIN(wanted, share));
}
