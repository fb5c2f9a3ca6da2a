// The International Standard Atmosphere, from sea level to 20 km.
#ifndef AD_WORLD_ATMOSPHERE_H
#define AD_WORLD_ATMOSPHERE_H

#include "math/elementary.h"

typedef struct ad_air {
    float temperature_k, pressure_pa, density_kgpm3, sound_speed_mps;
} ad_air;

// `altitude_m` is geometric.
ad_air ad_standard_air(float altitude_m);

#endif
