// Many flights of a task, on lanes and threads. Episodes are handed out in the order of the flights
// that need them, so nothing depends on either.
#ifndef AD_ENVIRONMENT_FLIGHTS_H
#define AD_ENVIRONMENT_FLIGHTS_H

#include "environment/task.h"

typedef struct ad_flights ad_flights;

// `task` must outlive them. 0 threads is as many as pay. Returns nullptr without memory.
ad_flights *ad_new_flights(const ad_task *task, size_t count, int metric_count, int threads);
void ad_free_flights(ad_flights *flights);

// Starts every flight anew. This call and those below write to the arrays in `to`.
void ad_begin_flights(ad_flights *flights, uint64_t seed, uint64_t first, const ad_transitions *to);

void ad_renew_flights(ad_flights *flights, const bool *chosen);

// Renews the flights that had ended, and flies the others. Returns how many end.
int ad_fly_interval(ad_flights *flights, const float *actions);

#endif
