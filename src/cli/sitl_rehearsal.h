// One rehearsal: the world between an autopilot, the companion, the platform's radio and a pilot.
#ifndef AD_CLI_SITL_REHEARSAL_H
#define AD_CLI_SITL_REHEARSAL_H

#include "campaign/thinned_trace.h"
#include "cli/sitl_programs.h"

// Writes its logs into `folder`, and leaves the result with the trace.
ad_status rehearse(const sitl_plan *plan, uint64_t episode, const char *folder,
                   ad_thinned_trace *flown, ad_error *error);

#endif
