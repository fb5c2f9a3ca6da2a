// A local search of the unit cube for a noisy cost: the matrix adaptation evolution strategy of
// Beyer and Sendhoff (2017). It only ever ranks one generation's points against each other, so each
// generation may be judged on new random draws, and the centre cannot overfit any of them.
#ifndef AD_CAMPAIGN_EVOLUTION_H
#define AD_CAMPAIGN_EVOLUTION_H

#include <stdint.h>

enum { AD_MAX_DIMENSIONS = 48, AD_OFFSPRING = 24 };

typedef struct ad_evolution {
    int dimensions, generation;
    uint64_t seed, stream; // of the random draws
    double centre[AD_MAX_DIMENSIONS];
    double step, shape[AD_MAX_DIMENSIONS][AD_MAX_DIMENSIONS]; // offspring: centre + step shape z
    double path[AD_MAX_DIMENSIONS];                           // a fading sum of the chosen z
} ad_evolution;

// Set `dimensions`, `seed`, `stream` and `centre` first, and zero the rest.
void ad_start_evolution(ad_evolution *search, double step);

// One of this generation's AD_OFFSPRING points.
void ad_offspring(const ad_evolution *search, int index, double *point);

// Moves towards the offspring of least cost, and begins the next generation.
void ad_evolve(ad_evolution *search, const double costs[AD_OFFSPRING]);

#endif
