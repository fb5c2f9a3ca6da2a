// Consecutive episodes of one variant: the unit in which threads and ranks share out work, and in
// which a checkpoint records it.
#ifndef AD_CAMPAIGN_BATCH_H
#define AD_CAMPAIGN_BATCH_H

#include "mission/mission.h"

enum { AD_FIRST_BATCH_PER_LANE = 4, AD_LARGEST_BATCH = 2048 };

typedef struct ad_batch {
    struct ad_batch *next;
    uint64_t from, count;
    bool is_flown, is_recorded;
    char *rows; // of runs.csv
    size_t rows_size;
    ad_result results[];
} ad_batch;

ad_status ad_new_batch(uint64_t count, ad_batch **batch, ad_error *error);
void ad_free_batch(ad_batch *batch);

// Adds a batch to a list that is in the order of `from`.
void ad_queue_batch(ad_batch **list, ad_batch *batch);

// How many episodes a thread should ask for, after a batch of `wanted` took this long.
uint64_t ad_grow_batch(uint64_t wanted, double took_s);

// How many of the `left` episodes it gets. Batches shrink at the end, so threads finish together.
uint64_t ad_batch_share(uint64_t wanted, uint64_t left, int threads, int lanes);

#endif
