// Everything that a scenario asks for: a campaign for each variant, judged against requirements.
#ifndef AD_CAMPAIGN_STUDY_H
#define AD_CAMPAIGN_STUDY_H

#include "campaign/campaign.h"
#include "campaign/requirement.h"
#include "campaign/trace.h"
#include "files/scenario.h"

enum { AD_MAX_REQUIREMENTS = 32, AD_KEPT_FLIGHTS = AD_OUTCOME_COUNT + 1 };

typedef struct ad_variant {
    ad_summary summary;
    ad_verdict verdicts[AD_MAX_REQUIREMENTS];
    // For the report, in the first variants of a study that keeps flights:
    struct ad_sample *sample;
    ad_replay_scene *scene;
    ad_trace flights[AD_KEPT_FLIGHTS]; // thinned, with their poses
    int flight_count;
} ad_variant;

typedef struct ad_study {
    const ad_scenario *scenario; // need not be prepared
    ad_texts requirements;
    int threads, lanes; // 0: all that the machine has
    FILE *runs, *trace; // for runs.csv, and for a single episode's trace.csv; may be nullptr
    bool keeps_flights; // for a report
    ad_progress progress;
    const struct ad_ranks *ranks;     // to spread over, from rank 0; may be nullptr
    struct ad_checkpoint *checkpoint; // to resume from and add to; may be nullptr
    struct ad_rank_crew *crew;        // while it flies on ranks
    // Once flown:
    ad_variant *variants;
    int variant_count;
} ad_study;

// Finds what is wrong with any variant or requirement, without flying.
ad_status ad_check_study(const ad_study *study, ad_error *error);

// Call ad_free_study() afterwards, whatever the status.
ad_status ad_fly_study(ad_study *study, ad_error *error);
void ad_free_study(ad_study *study);

bool ad_variant_passes(const ad_study *study, const ad_variant *variant);
bool ad_requirements_met(const ad_study *study);

// The value of a swept key in a variant, and all of them as "KEY=VALUE, ...".
ad_phrase ad_swept_label(const ad_sweep *sweep, int axis, int variant);
ad_phrase ad_variant_label(const ad_sweep *sweep, int variant);

#endif
