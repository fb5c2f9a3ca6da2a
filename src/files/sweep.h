// The settings that a scenario sweeps. Its variants are all the combinations of their values, with
// the last axis changing fastest.
#ifndef AD_FILES_SWEEP_H
#define AD_FILES_SWEEP_H

#include "files/layer.h"

enum { AD_MAX_AXES = 8, AD_MAX_VARIANTS = 10000 };

typedef struct ad_axis {
    ad_setting setting;
    int count;
    char *values; // a whole settings struct for each, of which only `setting` counts
    size_t stride;
} ad_axis;

typedef struct ad_sweep {
    ad_axis axes[AD_MAX_AXES];
    int count;
} ad_sweep;

// Checks the list `values` and adds it as the axis of `key`.
ad_status ad_add_axis(ad_sweep *sweep, const ad_layer *layer, size_t settings_size, const char *key,
                      const yaml_node_t *values, ad_error *error);

// A layer that states a setting ends the sweep of it that an earlier layer began.
void ad_drop_overridden_axes(ad_sweep *sweep, const ad_origins *origins);

// 1 when nothing is swept.
int ad_variant_count(const ad_sweep *sweep);

// The settings struct that holds an axis's value in a variant.
const void *ad_swept_value(const ad_sweep *sweep, int axis, int variant);

void ad_apply_variant(const ad_sweep *sweep, int variant, void *settings);

void ad_free_sweep(ad_sweep *sweep);

#endif
