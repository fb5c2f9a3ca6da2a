#include "files/layer.h"

#include "core/error.h"
#include "core/number.h"
#include "files/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

ad_origin *ad_origin_of(const ad_origins *origins, const char *key) {
    for (size_t i = 0; i < origins->count; i++) {
        if (strcmp(origins->items[i].setting.key, key) == 0) {
            return &origins->items[i];
        }
    }
    return nullptr;
}

ad_status ad_layer_record(const ad_layer *layer, const ad_setting *setting, const yaml_node_t *at,
                          ad_error *error) {
    ad_origins *origins = layer->origins;
    ad_origin *origin = ad_origin_of(origins, setting->key);
    if (!origin) {
        ad_origin *grown = realloc(origins->items, (origins->count + 1) * sizeof *grown);
        if (!grown) {
            return AD_OUT_OF_MEMORY(error);
        }
        origins->items = grown;
        origin = &grown[origins->count++];
    }
    *origin = (ad_origin){*setting, ad_yaml_place(layer->yaml, at), origins->layer};
    return AD_OK;
}

// The group that holds a dotted key, given as the key's start up to and with its last dot.
static size_t group_length(const char *key) {
    const char *dot = strrchr(key, '.');
    return dot ? (size_t)(dot + 1 - key) : 0;
}

void ad_end_layer(ad_origins *origins, const ad_param *params, void *settings) {
    const ad_setting root = ad_root_setting(params);
    for (size_t i = 0; i < origins->count; i++) {
        const ad_setting *stated = &origins->items[i].setting;
        if (origins->items[i].layer != origins->layer || !stated->param.clears) {
            continue;
        }
        char key[AD_KEY_SIZE] = "";
        ad_append(key, sizeof key, "%.*s%s", (int)group_length(stated->key), stated->key,
                  stated->param.clears);
        const ad_origin *other = ad_origin_of(origins, key);
        ad_setting cleared;
        if (!(other && other->layer == origins->layer) &&
            ad_find_setting(&root, settings, key, &cleared)) {
            memset((char *)settings + cleared.offset, 0,
                   ad_number_count(&cleared.param) * sizeof(float));
        }
    }
    origins->layer++;
}

void ad_locate_error(const ad_origins *origins, ad_error *error) {
    const size_t subject = strcspn(error->message, ": ");
    const ad_origin *best = nullptr;
    int best_rank = -1;
    for (size_t i = 0; i < origins->count; i++) {
        const ad_origin *origin = &origins->items[i];
        const char *key = origin->setting.key;
        const bool leads = strncmp(key, error->message, subject) == 0 && strchr(".[", key[subject]);
        const int rank = 2 * origin->layer + leads;
        if ((leads || strstr(error->message, key)) && rank > best_rank) {
            best = origin;
            best_rank = rank;
        }
    }
    if (best) {
        ad_set_error(error, "%s: %s", best->place.text, error->message);
    }
}

ad_status ad_layer_find(const ad_layer *layer, const ad_setting *group, const char *key,
                        const yaml_node_t *at, ad_setting *found, ad_error *error) {
    if (ad_find_setting(group, layer->settings, key, found)) {
        return AD_OK;
    }
    const ad_setting typed = ad_field_of(group, &(ad_param){.key = key});
    ad_nearest nearest = {.typed = typed.key};
    ad_offer_keys(&layer->root, layer->settings, &nearest);
    for (const char *const *other = layer->other_keys; *other; other++) {
        ad_offer_name(&nearest, *other);
    }
    char home_key[AD_KEY_SIZE] = "";
    ad_setting home = layer->root;
    if (group_length(nearest.name) > 0) {
        ad_append(home_key, group_length(nearest.name), "%s", nearest.name);
        ad_find_setting(&layer->root, layer->settings, home_key, &home);
    }
    return AD_FAIL(error, AD_BAD_INPUT, "%s: unknown key '%s'; did you mean '%s'? (%s takes %s)",
                   ad_yaml_place(layer->yaml, at).text, typed.key, nearest.name,
                   *home_key ? home_key : "this mission", ad_describe_values(&home.param).text);
}

ad_status ad_check_mapping(const ad_yaml *yaml, const yaml_node_t *node, const char *name,
                           const char *expected, ad_error *error) {
    if (node->type != YAML_MAPPING_NODE) {
        ad_yaml_mismatch(yaml, node, name, expected, error);
        if (strpbrk(ad_yaml_text(node), ":=")) {
            ad_set_error(error, "%s; write 'key: value', with a space after the colon",
                         error->message);
        }
        return AD_BAD_INPUT;
    }
    const yaml_node_pair_t *first = node->data.mapping.pairs.start;
    for (const yaml_node_pair_t *pair = first; pair < node->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = ad_yaml_node(yaml, pair->key);
        for (const yaml_node_pair_t *earlier = first; earlier < pair; earlier++) {
            const yaml_node_t *other = ad_yaml_node(yaml, earlier->key);
            if (strcasecmp(ad_yaml_text(key), ad_yaml_text(other)) == 0) {
                return AD_FAIL(error, AD_BAD_INPUT, "%s: duplicate key '%s%s%s', first given at %s",
                               ad_yaml_place(yaml, key).text, name, *name ? "." : "",
                               ad_yaml_text(key), ad_yaml_place(yaml, other).text);
            }
        }
    }
    return AD_OK;
}

static ad_status mismatch(const ad_layer *layer, const ad_setting *setting, const yaml_node_t *node,
                          ad_error *error) {
    ad_yaml_mismatch(layer->yaml, node, setting->key, ad_describe_values(&setting->param).text,
                     error);
    return AD_BAD_INPUT;
}

static bool is_word(const ad_param *param, const yaml_node_t *node) {
    return param->word && strcasecmp(ad_yaml_text(node), param->word) == 0;
}

static ad_status read_number(const ad_layer *layer, const ad_setting *setting,
                             const yaml_node_t *node, float *value, ad_error *error) {
    const char *text = ad_yaml_text(node);
    double number = 0;
    if (is_word(&setting->param, node)) {
        *value = NAN;
        return AD_OK;
    }
    if (ad_parse_number(text, &number) && (float)number >= setting->param.min &&
        (float)number <= setting->param.max) {
        *value = (float)number;
        return AD_OK;
    }
    mismatch(layer, setting, node, error);
    if (strchr(text, ',')) {
        ad_set_error(error, "%s; write a decimal point, and no thousands separator",
                     error->message);
    }
    return AD_BAD_INPUT;
}

static ad_status read_numbers(const ad_layer *layer, const ad_setting *setting,
                              const yaml_node_t *node, float *values, ad_error *error) {
    const bool all_word = is_word(&setting->param, node);
    if (!all_word && ad_yaml_length(node) != setting->param.count) {
        return mismatch(layer, setting, node, error);
    }
    for (int i = 0; i < setting->param.count; i++) {
        const yaml_node_t *item = all_word ? node : ad_yaml_item(layer->yaml, node, i);
        AD_TRY(read_number(layer, setting, item, &values[i], error));
    }
    return AD_OK;
}

static ad_status read_integer(const ad_layer *layer, const ad_setting *setting,
                              const yaml_node_t *node, int *value, ad_error *error) {
    int64_t number = 0;
    if (!ad_parse_whole(ad_yaml_text(node), (int64_t)setting->param.min,
                        (int64_t)fmin(setting->param.max, INT_MAX), &number)) {
        return mismatch(layer, setting, node, error);
    }
    *value = (int)number;
    return AD_OK;
}

static ad_status read_choice(const ad_layer *layer, const ad_setting *setting,
                             const yaml_node_t *node, const char *const *names, int *index,
                             ad_error *error) {
    ad_nearest nearest = {.typed = ad_yaml_text(node)};
    for (int i = 0; names[i]; i++) {
        if (strcasecmp(nearest.typed, names[i]) == 0) {
            *index = i;
            return AD_OK;
        }
        ad_offer_name(&nearest, names[i]);
    }
    mismatch(layer, setting, node, error);
    if (nearest.distance <= 2 * (int)strlen(nearest.typed) - 2) {
        ad_set_error(error, "%s; did you mean '%s'?", error->message, nearest.name);
    }
    return AD_BAD_INPUT;
}

static ad_status read_flag(const ad_layer *layer, const ad_setting *setting,
                           const yaml_node_t *node, bool *value, ad_error *error) {
    static const char *const names[] = {"false", "true", "no", "yes", "off", "on", nullptr};
    int index = 0;
    AD_TRY(read_choice(layer, setting, node, names, &index, error));
    *value = index % 2;
    return AD_OK;
}

// Stores an absolute path, so that a scenario means the same from any directory. The file need not
// exist until it is read: a scenario may name the policy that `train` is about to write.
static ad_status read_path(const ad_layer *layer, const ad_setting *setting,
                           const yaml_node_t *node, char *value, ad_error *error) {
    if (node->type != YAML_SCALAR_NODE) {
        return mismatch(layer, setting, node, error);
    }
    memset(value, 0, AD_PATH_SIZE);
    const char *text = ad_yaml_text(node);
    if (!*text || ad_yaml_is_null(node)) {
        return AD_OK;
    }
    char joined[PATH_MAX];
    char absolute[PATH_MAX];
    AD_TRY(ad_join_path(joined, *text == '/' ? "" : layer->folder, text, error));
    const ad_place place = ad_yaml_place(layer->yaml, node);
    if (!realpath(joined, absolute)) {
        char here[PATH_MAX] = "";
        if (*joined != '/' && !getcwd(here, sizeof here)) {
            return AD_FAIL(error, AD_BAD_INPUT, "%s: %s: cannot find %s: %m", place.text,
                           setting->key, joined);
        }
        AD_TRY(ad_join_path(absolute, here, joined, error));
    }
    if (snprintf(value, AD_PATH_SIZE, "%s", absolute) >= AD_PATH_SIZE) {
        return AD_FAIL(error, AD_BAD_INPUT, "%s: %s: the path is longer than %d bytes", place.text,
                       setting->key, AD_PATH_SIZE - 1);
    }
    return AD_OK;
}

static ad_status read_group(const ad_layer *layer, const ad_setting *group, const yaml_node_t *node,
                            ad_error *error) {
    if (ad_yaml_is_null(node)) { // all its keys are commented out
        return AD_OK;
    }
    AD_TRY(ad_check_mapping(layer->yaml, node, group->key, ad_describe_values(&group->param).text,
                            error));
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = ad_yaml_node(layer->yaml, pair->key);
        ad_setting field;
        AD_TRY(ad_layer_find(layer, group, ad_yaml_text(key), key, &field, error));
        AD_TRY(ad_layer_set(layer, &field, ad_yaml_node(layer->yaml, pair->value), error));
    }
    return AD_OK;
}

// The items of a list start as zeros, so a number that may not be zero has to be stated.
static ad_status check_item(const ad_layer *layer, const ad_setting *item, const yaml_node_t *node,
                            ad_error *error) {
    for (const ad_param *field = item->param.fields; field->key; field++) {
        const ad_setting setting = ad_field_of(item, field);
        const bool is_zero = memcmp((char *)layer->settings + setting.offset, &(int){},
                                    field->type == AD_PARAM_FLAG ? 0 : sizeof(int)) == 0;
        if (field->type == AD_PARAM_GROUP) {
            AD_TRY(check_item(layer, &setting, node, error));
        } else if ((field->min > 0 || field->max < 0) && is_zero) {
            return AD_FAIL(error, AD_BAD_INPUT, "%s: %s is missing: expected %s",
                           ad_yaml_place(layer->yaml, node).text, setting.key,
                           ad_describe_values(field).text);
        }
    }
    return AD_OK;
}

static ad_status read_list(const ad_layer *layer, const ad_setting *list, const yaml_node_t *node,
                           ad_error *error) {
    const int length = ad_yaml_is_null(node) ? 0 : ad_yaml_length(node);
    if (length < 0 || length > list->param.count) {
        return mismatch(layer, list, node, error);
    }
    memset((char *)layer->settings + list->offset, 0, list->param.count * list->param.stride);
    *(int *)((char *)layer->settings + ad_length_offset(list)) = length;
    for (int i = 0; i < length; i++) {
        const ad_setting item = ad_item_of(list, i);
        AD_TRY(read_group(layer, &item, ad_yaml_item(layer->yaml, node, i), error));
        AD_TRY(check_item(layer, &item, ad_yaml_item(layer->yaml, node, i), error));
    }
    return AD_OK;
}

// A file can state a setting twice without repeating a key: once nested, and once dotted. Among
// options the last one wins, as is usual.
static ad_status record_once(const ad_layer *layer, const ad_setting *setting,
                             const yaml_node_t *node, ad_error *error) {
    const ad_origin *earlier = ad_origin_of(layer->origins, setting->key);
    if (earlier && earlier->layer == layer->origins->layer && layer->yaml->has_lines) {
        return AD_FAIL(error, AD_BAD_INPUT, "%s: duplicate key '%s', first given at %s",
                       ad_yaml_place(layer->yaml, node).text, setting->key, earlier->place.text);
    }
    return ad_layer_record(layer, setting, node, error);
}

ad_status ad_layer_set(const ad_layer *layer, const ad_setting *setting, const yaml_node_t *value,
                       ad_error *error) {
    if (layer->origins && setting->param.type != AD_PARAM_GROUP) {
        AD_TRY(record_once(layer, setting, value, error));
    }
    void *target = (char *)layer->settings + setting->offset;
    switch (setting->param.type) {
    case AD_PARAM_NUMBER:
        return read_number(layer, setting, value, target, error);
    case AD_PARAM_NUMBERS:
        return read_numbers(layer, setting, value, target, error);
    case AD_PARAM_INTEGER:
        return read_integer(layer, setting, value, target, error);
    case AD_PARAM_FLAG:
        return read_flag(layer, setting, value, target, error);
    case AD_PARAM_CHOICE:
        return read_choice(layer, setting, value, setting->param.choices, target, error);
    case AD_PARAM_PATH:
        return read_path(layer, setting, value, target, error);
    case AD_PARAM_LIST:
        return read_list(layer, setting, value, error);
    default:
        return read_group(layer, setting, value, error);
    }
}
