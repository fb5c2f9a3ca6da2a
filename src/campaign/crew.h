// A study spread over ranks. Rank 0 deals batches to whichever thread of any rank asks next, its
// own included, and dealing runs ahead through the variants of a sweep. The other ranks know
// nothing of the study: each job brings its settings.
#ifndef AD_CAMPAIGN_CREW_H
#define AD_CAMPAIGN_CREW_H

#include "campaign/batch.h"
#include "campaign/ranks.h"
#include "files/scenario.h"

typedef struct ad_rank_crew ad_rank_crew;

// On rank 0: starts flying every variant, but for the first `skipped` episodes of them all.
// `threads` is for each rank; it and `lanes` may be 0, for what that rank has. Whatever the status,
// call ad_stop_crew() afterwards.
ad_status ad_start_crew(const ad_ranks *ranks, const ad_scenario *scenario, uint64_t skipped,
                        int threads, int lanes, ad_rank_crew **crew, ad_error *error);

// Waits for the next batch in order, which is then the caller's.
ad_status ad_take_from_crew(ad_rank_crew *crew, ad_batch **batch, ad_error *error);

int ad_crew_ranks(const ad_rank_crew *crew);
int ad_crew_threads(const ad_rank_crew *crew); // of all ranks together

// Waits for the batches in flight. Takes nullptr too.
void ad_stop_crew(ad_rank_crew *crew);

// On every other rank: flies for rank 0's crews, until rank 0 calls ad_dismiss_ranks().
void ad_serve_rank_0(const ad_ranks *ranks);
void ad_dismiss_ranks(const ad_ranks *ranks);

#endif
