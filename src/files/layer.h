// Applying one layer of YAML (a file, or all the options of a command) to a settings struct, while
// remembering where each setting was stated.
#ifndef AD_FILES_LAYER_H
#define AD_FILES_LAYER_H

#include "core/setting.h"
#include "files/yaml_tree.h"

typedef struct ad_origin {
    ad_setting setting;
    ad_place place;
    int layer;
} ad_origin;

typedef struct ad_origins {
    ad_origin *items; // one for each setting that was stated; release with free()
    size_t count;
    int layer; // the one being applied
} ad_origins;

typedef struct ad_layer {
    const ad_yaml *yaml;
    const char *folder; // what paths are relative to
    ad_setting root;
    const char *const *other_keys; // that the caller handles at the top level; ends with nullptr
    void *settings;
    ad_origins *origins; // nullptr: keep no record
} ad_layer;

// nullptr if no layer has stated `key`.
ad_origin *ad_origin_of(const ad_origins *origins, const char *key);

// Finds `key` in `group`, or blames the node `at` and names the nearest valid key.
ad_status ad_layer_find(const ad_layer *layer, const ad_setting *group, const char *key,
                        const yaml_node_t *at, ad_setting *found, ad_error *error);

// Checks a value and stores it.
ad_status ad_layer_set(const ad_layer *layer, const ad_setting *setting, const yaml_node_t *value,
                       ad_error *error);

// Notes that the layer states a setting at the node `at`.
ad_status ad_layer_record(const ad_layer *layer, const ad_setting *setting, const yaml_node_t *at,
                          ad_error *error);

// Requires a mapping whose keys are all different. `name` is its own key.
ad_status ad_check_mapping(const ad_yaml *yaml, const yaml_node_t *node, const char *name,
                           const char *expected, ad_error *error);

// Zeroes what the layer's settings clear, and moves on to the next layer.
void ad_end_layer(ad_origins *origins, const ad_param *params, void *settings);

// Puts in front of a message the place that last stated a key that the message names.
void ad_locate_error(const ad_origins *origins, ad_error *error);

#endif
