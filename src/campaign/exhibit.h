// What a variant keeps for its report: a sample of its episodes, and a few flown again in their
// scene. However many runs and variants a study has, these add up to a few megabytes.
#ifndef AD_CAMPAIGN_EXHIBIT_H
#define AD_CAMPAIGN_EXHIBIT_H

#include "campaign/study.h"

// Gives a variant that is about to fly its sample and scene, unless it is too late in a sweep.
ad_status ad_open_exhibit(const ad_study *study, const ad_scenario *prepared, uint64_t runs,
                          ad_variant *variant, ad_error *error);

// Once it has flown, flies again the episodes that the report replays. A single episode may come as
// `traced` instead, with its poses.
ad_status ad_keep_flights(const ad_study *study, const ad_campaign *campaign,
                          const ad_trace *traced, ad_variant *variant, ad_error *error);

void ad_free_exhibit(ad_variant *variant);

#endif
