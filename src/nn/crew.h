// Threads for rounds of jobs that last a millisecond or less.
//
// OpenMP's barriers wait for every thread and spin meanwhile, which is ruinous when other programs
// share the cores. Here the caller takes any job that no helper has started, and an idle thread
// soon sleeps.
#ifndef AD_NN_CREW_H
#define AD_NN_CREW_H

#include "aerodock/status.h"

enum { AD_CREW_LIMIT = 16 };

typedef struct ad_crew ad_crew;

// `worker` is below the crew's size, and no two jobs run with the same one at a time.
typedef void ad_crew_job(void *context, int job, int worker);

// `size` is from 1 to AD_CREW_LIMIT and counts the calling thread.
ad_status ad_crew_create(int size, ad_crew **created, ad_error *error);
void ad_crew_destroy(ad_crew *crew);

// Returns when jobs 0 to `count` - 1 have all run.
void ad_crew_run(ad_crew *crew, ad_crew_job *job, void *context, int count);

#endif
