// DIR/unfinished-FINGERPRINT: where a study keeps its checkpoint, and writes its files until they
// are all whole. Only the same settings, input files and build lead to the same folder.
#ifndef AD_REPORT_UNFINISHED_H
#define AD_REPORT_UNFINISHED_H

#include "campaign/checkpoint.h"
#include "core/notes.h"
#include "files/scenario.h"

#include <limits.h>

typedef struct ad_unfinished {
    char folder[PATH_MAX];
    ad_checkpoint checkpoint; // its file is locked
} ad_unfinished;

// Makes the folder inside `results`, or takes over the one that a stopped run left. Notes say what
// is resumed, and what is not.
ad_status ad_open_unfinished(const char *results, const ad_scenario *scenario,
                             ad_unfinished *unfinished, ad_notes *notes, ad_error *error);

// Removes the folder if the study is finished, or if it has no episode to resume. Returns whether
// it stays.
bool ad_close_unfinished(ad_unfinished *unfinished, bool is_finished);

#endif
