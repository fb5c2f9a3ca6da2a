// Results as a terminal shows them.
#ifndef AD_CLI_SUMMARY_H
#define AD_CLI_SUMMARY_H

#include "report/results.h"

// Such as "99.8% succeeded (95% interval 99.28% to 99.98%)".
ad_phrase success_phrase(const ad_summary *summary);

void print_summary(const ad_mission *mission, const ad_summary *summary);

void print_study(const ad_study *study, const ad_results *results, bool was_written);

// On standard error.
void print_unmet(const ad_study *study);

#endif
