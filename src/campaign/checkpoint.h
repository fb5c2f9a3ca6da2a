// The episodes that a study has flown so far, in a file that only grows. Each batch carries a
// checksum, so whatever a kill or a crash left half written is dropped and flown again.
#ifndef AD_CAMPAIGN_CHECKPOINT_H
#define AD_CAMPAIGN_CHECKPOINT_H

#include "campaign/batch.h"

// Episodes are counted through all variants, in order.
typedef struct ad_checkpoint {
    int file;
    uint64_t fingerprint;
    uint64_t resumed; // episodes that the file held at the start
    uint64_t passed;  // those read back or added since
} ad_checkpoint;

// Takes up `file`, which is open to read and write and may be empty. Only batches that were added
// under the same fingerprint count.
ad_status ad_start_checkpoint(ad_checkpoint *checkpoint, int file, uint64_t fingerprint,
                              ad_error *error);

// The next of the resumed batches. Call it while `passed` is less than `resumed`.
ad_status ad_read_checkpoint(ad_checkpoint *checkpoint, ad_batch **batch, ad_error *error);

// Adds the next batch, once all resumed ones have been read.
ad_status ad_add_to_checkpoint(ad_checkpoint *checkpoint, const ad_batch *batch, ad_error *error);

#endif
