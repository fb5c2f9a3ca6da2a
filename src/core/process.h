// Starting another program.
#ifndef AD_CORE_PROCESS_H
#define AD_CORE_PROCESS_H

#include "aerodock/status.h"

#include <sys/types.h>

typedef struct ad_child_plan {
    const char *name;         // for messages
    const char *const *words; // the program's path, its arguments, and nullptr
    const char *directory;    // that it runs in
    const char *log;          // the file that its output and errors are added to; it has no input
    int orphan_signal;        // what it gets when the thread that started it ends
    bool has_own_group;       // so that Ctrl-C does not reach it
} ad_child_plan;

// If the program cannot be run, the child ends at once, by SIGKILL. After a failure `*child` is 0.
ad_status ad_start_child(const ad_child_plan *plan, pid_t *child, ad_error *error);

#endif
