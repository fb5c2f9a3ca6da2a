// The few settings that choose a law or a model, and so decide which other settings count.
#ifndef AD_CAMPAIGN_CHOICES_H
#define AD_CAMPAIGN_CHOICES_H

#include "files/scenario.h"

// Those that the scenario has and does not sweep, as "KEY=VALUE, ...".
ad_phrase ad_describe_choices(const ad_scenario *scenario);

// Why the setting that was stated at `origin` has no effect, or "". It blames only a choice that
// was inherited: one made beside the setting, or later, is taken as meant.
ad_phrase ad_why_ignored(const ad_scenario *scenario, const ad_origin *origin);

#endif
