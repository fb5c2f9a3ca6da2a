// A results folder. Its files are all written aside, and move into place only once all are whole.
// A study that was stopped or killed goes on where it was.
#ifndef AD_REPORT_RESULTS_H
#define AD_REPORT_RESULTS_H

#include "campaign/study.h"
#include "core/notes.h"
#include "report/replay.h"

typedef struct ad_results {
    const char *title;     // what was flown, for the report
    ad_replay_plan replay; // its folder is the results folder
    bool replaces;         // earlier results, which are otherwise moved into a folder of their own
    char kept[PATH_MAX];   // gets that folder, if there is one
    void (*tell)(const ad_notes *notes); // what is resumed, before flying; may be nullptr
    bool can_resume;                     // set if it failed, and its episodes so far are kept
} ad_results;

// Flies the study into the folder. Call ad_free_study() afterwards, whatever the status.
ad_status ad_record_study(ad_study *study, ad_results *results, ad_error *error);

#endif
