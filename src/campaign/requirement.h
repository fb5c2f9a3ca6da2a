// Conditions on a summary, such as "success_rate>=0.99", "breach==0" or "time_s.p95<60".
#ifndef AD_CAMPAIGN_REQUIREMENT_H
#define AD_CAMPAIGN_REQUIREMENT_H

#include "campaign/statistics.h"

typedef struct ad_verdict {
    double value; // NaN for a metric of no episodes, which meets nothing
    bool met;
} ad_verdict;

// Whether the text is valid depends on the mission alone, so a zeroed summary checks it.
ad_status ad_judge(const char *requirement, const ad_mission *mission, const ad_summary *summary,
                   ad_verdict *verdict, ad_error *error);

#endif
