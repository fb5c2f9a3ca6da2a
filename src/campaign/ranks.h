// The processes that a launcher started together, as far as a campaign needs to know them.
#ifndef AD_CAMPAIGN_RANKS_H
#define AD_CAMPAIGN_RANKS_H

#include <stddef.h>

enum { AD_ANY_RANK = -1 };

// Any thread may call these, but one at a time. They sleep while they wait, and end the whole job
// if the network fails. Messages from one rank arrive in order.
typedef struct ad_ranks {
    int rank, count;
    int threads; // that this rank can keep busy, given the ranks that share its cores
    void (*send)(int to, const void *data, size_t size);
    int (*receive)(int from, void *data, size_t size); // returns the sender
    void (*leave)(void);
} ad_ranks;

#endif
