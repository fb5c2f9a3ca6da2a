// The selected law's fixed gains as a point in the unit cube, each on a logarithmic scale.
#ifndef AD_CAMPAIGN_GAIN_SPACE_H
#define AD_CAMPAIGN_GAIN_SPACE_H

#include "campaign/evolution.h"
#include "files/scenario.h"

typedef struct ad_gain_space {
    int count;
    struct {
        size_t offset; // of a float in the settings
        double low, high;
    } gains[AD_MAX_DIMENSIONS];
} ad_gain_space;

// Fails if the selected law has no fixed gains, and then names a law that has.
ad_status ad_find_gains(const ad_scenario *scenario, ad_gain_space *space, ad_error *error);

// A gain outside its range goes to the nearer end, and an automatic one to the middle.
void ad_read_gains(const ad_gain_space *space, const void *settings, double *point);

// Rounds to four digits, so that the gains that were flown are short to write.
void ad_write_gains(const ad_gain_space *space, const double *point, void *settings);

#endif
