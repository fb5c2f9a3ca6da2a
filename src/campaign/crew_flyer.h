// The threads that fly a crew's batches, and what they and the dealer tell each other. All ranks
// run one build, so structs travel as they are.
#ifndef AD_CAMPAIGN_CREW_FLYER_H
#define AD_CAMPAIGN_CREW_FLYER_H

#include "campaign/batch.h"

// From rank 0 to each rank, which answers with its count of threads.
typedef struct ad_orders {
    bool dismisses;
    int mission; // its index
    int threads, lanes;
    int64_t runs, seed;
} ad_orders;

// From a thread that wants work. The `count` results of its last job follow.
typedef struct ad_request {
    uint64_t from, count; // counted through all variants
    uint64_t wanted[2];   // episodes: of a model that lanes fly, and of one that they cannot
    ad_status status;
    ad_error error;
} ad_request;

// The answer. Its variant's settings follow if it has episodes; with none, ask again later.
typedef struct ad_job {
    bool is_end;
    uint64_t from, count;
    uint64_t fingerprint; // of its variant
} ad_job;

// How a thread reaches the dealer. Threads call it at the same time.
typedef struct ad_dealer {
    void (*exchange)(void *context, const ad_request *request, const ad_result *results,
                     ad_job *job, void *settings);
    void *context;
} ad_dealer;

// Returns when each of `orders->threads` threads has been told of the end.
void ad_fly_for(const ad_dealer *dealer, const ad_orders *orders);

#endif
