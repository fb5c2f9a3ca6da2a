#ifndef AD_BENCH_ROTOR_H
#define AD_BENCH_ROTOR_H

#include "mission/piloted.h"

typedef struct rotor_flights {
    int lanes;
    // Flies a vehicle in each lane for `steps`, and returns how far one of them got.
    float (*fly)(const ad_piloted *model, int steps);
} rotor_flights;

AD_DECLARE_WIDTHS(rotor_flights, rotor_flights);

#endif
