// report.html: one file that works offline. web/report.js draws it from the data written here.
#ifndef AD_REPORT_HTML_H
#define AD_REPORT_HTML_H

#include "campaign/study.h"
#include "report/replay.h"

ad_status ad_write_report(FILE *stream, const ad_study *study, const char *title,
                          const ad_replay_plan *replay, ad_error *error);

#endif
