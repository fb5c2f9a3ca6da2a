// What must be equal before episodes from two processes may share a campaign.
#ifndef AD_CAMPAIGN_FINGERPRINT_H
#define AD_CAMPAIGN_FINGERPRINT_H

#include "files/scenario.h"

// Differs between builds of one version too, if their code or built-in models do.
uint64_t ad_build_fingerprint(void);

// Covers the build, every setting, the sweep, the seed, the count of runs, and the contents of the
// files that the settings name.
ad_status ad_fingerprint(const ad_scenario *scenario, uint64_t *fingerprint, ad_error *error);

#endif
