// How long jobs report progress and learn that they should stop.
#ifndef AD_CORE_PROGRESS_H
#define AD_CORE_PROGRESS_H

#include "core/error.h"

typedef struct ad_progress {
    // Gets the share that is done, from 0 to 1, and a few words. Returns false to stop the job.
    // Called from any of the job's threads, one at a time. May be nullptr.
    bool (*report)(void *context, double done, const char *note);
    void *context;
} ad_progress;

static inline ad_status ad_report_progress(const ad_progress *progress, double done,
                                           const char *note, ad_error *error) {
    return !progress->report || progress->report(progress->context, done, note)
               ? AD_OK
               : AD_FAIL(error, AD_FAILED, "interrupted");
}

#endif
