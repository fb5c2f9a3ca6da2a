#include "files/sweep.h"

#include "core/error.h"

#include <stdlib.h>
#include <string.h>

static void drop_axis(ad_sweep *sweep, const char *key) {
    int kept = 0;
    for (int i = 0; i < sweep->count; i++) {
        if (strcmp(sweep->axes[i].setting.key, key) == 0) {
            free(sweep->axes[i].values);
        } else {
            sweep->axes[kept++] = sweep->axes[i];
        }
    }
    sweep->count = kept;
}

void ad_drop_overridden_axes(ad_sweep *sweep, const ad_origins *origins) {
    for (size_t i = 0; i < origins->count; i++) {
        if (origins->items[i].layer == origins->layer) {
            drop_axis(sweep, origins->items[i].setting.key);
        }
    }
}

static ad_status check_axis(const ad_sweep *sweep, const ad_yaml *yaml, const ad_setting *setting,
                            const yaml_node_t *values, ad_error *error) {
    const ad_place place = ad_yaml_place(yaml, values);
    if (setting->param.type == AD_PARAM_GROUP) {
        return AD_FAIL(error, AD_BAD_INPUT, "%s: %s is a group; sweep one of its %s", place.text,
                       setting->key, ad_describe_values(&setting->param).text);
    }
    if (ad_yaml_length(values) < 1) {
        ad_yaml_mismatch(yaml, values, setting->key, "a list of values to sweep", error);
        return AD_BAD_INPUT;
    }
    if (sweep->count == AD_MAX_AXES ||
        ad_yaml_length(values) > AD_MAX_VARIANTS / ad_variant_count(sweep)) {
        return AD_FAIL(error, AD_BAD_INPUT, "%s: a sweep may have %d keys and %d variants at most",
                       place.text, AD_MAX_AXES, AD_MAX_VARIANTS);
    }
    return AD_OK;
}

ad_status ad_add_axis(ad_sweep *sweep, const ad_layer *layer, size_t settings_size, const char *key,
                      const yaml_node_t *values, ad_error *error) {
    ad_axis axis = {.count = ad_yaml_length(values), .stride = settings_size};
    for (const char *const *other = layer->other_keys; *other; other++) {
        if (strcasecmp(key, *other) == 0) {
            return AD_FAIL(error, AD_BAD_INPUT, "%s: %s cannot be swept: all variants share it",
                           ad_yaml_place(layer->yaml, values).text, *other);
        }
    }
    AD_TRY(ad_layer_find(layer, &layer->root, key, values, &axis.setting, error));
    drop_axis(sweep, axis.setting.key);
    AD_TRY(check_axis(sweep, layer->yaml, &axis.setting, values, error));
    axis.values = calloc(axis.count, axis.stride);
    if (!axis.values) {
        return AD_OUT_OF_MEMORY(error);
    }
    sweep->axes[sweep->count++] = axis;
    ad_layer scratch = *layer;
    scratch.origins = nullptr;
    for (int i = 0; i < axis.count; i++) {
        scratch.settings = memcpy(axis.values + i * axis.stride, layer->settings, axis.stride);
        AD_TRY(ad_layer_set(&scratch, &axis.setting, ad_yaml_item(layer->yaml, values, i), error));
    }
    return ad_layer_record(layer, &axis.setting, values, error);
}

int ad_variant_count(const ad_sweep *sweep) {
    int count = 1;
    for (int i = 0; i < sweep->count; i++) {
        count *= sweep->axes[i].count;
    }
    return count;
}

const void *ad_swept_value(const ad_sweep *sweep, int axis, int variant) {
    for (int i = sweep->count - 1; i > axis; i--) {
        variant /= sweep->axes[i].count;
    }
    const ad_axis *swept = &sweep->axes[axis];
    return swept->values + (variant % swept->count) * swept->stride;
}

void ad_apply_variant(const ad_sweep *sweep, int variant, void *settings) {
    for (int axis = 0; axis < sweep->count; axis++) {
        ad_copy_setting(&sweep->axes[axis].setting, settings, ad_swept_value(sweep, axis, variant));
    }
}

void ad_free_sweep(ad_sweep *sweep) {
    for (int i = 0; i < sweep->count; i++) {
        free(sweep->axes[i].values);
    }
    sweep->count = 0;
}
