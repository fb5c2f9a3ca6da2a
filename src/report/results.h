// A results folder. Its files are all written aside, and move into place only once all are whole.
#ifndef AD_REPORT_RESULTS_H
#define AD_REPORT_RESULTS_H

#include "campaign/study.h"
#include "report/replay.h"

typedef struct ad_results {
    const char *title;   // what was flown, for the report
    ad_replay replay;    // its folder is the results folder
    bool replaces;       // earlier results, which are otherwise moved into a folder of their own
    char kept[PATH_MAX]; // gets that folder, if there is one
} ad_results;

// Flies the study into the folder. Call ad_free_study() afterwards, whatever the status.
ad_status ad_record_study(ad_study *study, ad_results *results, ad_error *error);

#endif
