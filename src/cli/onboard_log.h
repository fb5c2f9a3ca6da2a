// The companion's logs and live status. The flying thread only puts records into a pipe, so that
// neither a slow disk nor a stopped terminal can hold it up.
#ifndef AD_CLI_ONBOARD_LOG_H
#define AD_CLI_ONBOARD_LOG_H

#include "campaign/thinned_trace.h"
#include "link/companion.h"

#include <stdio.h>

extern const ad_mission onboard_tables;

typedef struct onboard_log {
    // The flying thread's
    int64_t now_us, start_us, unix_offset_us, row_us;
    int64_t dropped; // records that found the pipe full
    // The writing thread's
    FILE *tlog, *csv, *events;
    ad_thinned_trace plots;
    double shown_s;
    bool has_status_line;
    int pipe[2];
} onboard_log;

// With `may_wait`, a full pipe holds up the flying thread and nothing is dropped.
ad_status open_log(const char *folder, bool may_wait, onboard_log *log, ad_error *error);
ad_status close_log(onboard_log *log, ad_error *error);

// For the flying thread. Each context is the log.
void set_log_time(onboard_log *log, int64_t now_us);
void log_packet(void *context, const uint8_t *bytes, size_t size);
void log_note(void *context, const char *text);
void log_state(onboard_log *log, const ad_companion *companion);
void end_log(onboard_log *log);

// For the other. Returns after end_log().
void write_log(onboard_log *log);

#endif
