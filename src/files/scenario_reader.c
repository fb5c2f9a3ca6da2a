#include "files/scenario_reader.h"

#include "core/error.h"
#include "core/number.h"
#include "files/file.h"
#include "files/presets.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_BASES = 32 };

// The keys that every scenario has, whatever its mission.
enum { KEY_BASE, KEY_MISSION, KEY_FORMAT, KEY_RUNS, KEY_SEED, KEY_EPISODE, KEY_SWEEP };
static const char *const common_keys[] = {"base", "mission", "format", "runs",
                                          "seed", "episode", "sweep",  nullptr};

// A file or preset in the chain of bases.
typedef struct source {
    char name[PATH_MAX], folder[PATH_MAX];
    const ad_embedded *preset;
    struct stat file;
    const struct source *child; // whose base this is
    ad_place named_at;          // in the child, followed by ": "
} source;

static ad_status read_whole(const ad_yaml *yaml, const yaml_node_t *node, int key, int64_t min,
                            int64_t max, int64_t *value, ad_error *error) {
    if (ad_parse_whole(ad_yaml_text(node), min, max, value)) {
        return AD_OK;
    }
    char expected[AD_KEY_SIZE];
    snprintf(expected, sizeof expected, "a whole number from %" PRId64 " to %" PRId64, min, max);
    ad_yaml_mismatch(yaml, node, common_keys[key], expected, error);
    return AD_BAD_INPUT;
}

static ad_status start_mission(ad_scenario *scenario, const ad_mission *mission, ad_error *error) {
    scenario->mission = mission;
    scenario->settings = calloc(1, mission->settings_size);
    if (!scenario->settings) {
        return AD_OUT_OF_MEMORY(error);
    }
    mission->defaults(scenario->settings);
    return AD_OK;
}

static ad_status choose_mission(ad_scenario *scenario, const ad_yaml *yaml, const yaml_node_t *node,
                                ad_error *error) {
    ad_nearest nearest = {.typed = ad_yaml_text(node)};
    char names[AD_KEY_SIZE] = "";
    for (const ad_mission *const *mission = ad_missions; *mission; mission++) {
        if (strcasecmp((*mission)->name, nearest.typed) != 0) {
            ad_offer_name(&nearest, (*mission)->name);
            ad_append_item(names, sizeof names, (*mission)->name);
        } else if (!scenario->mission) {
            return start_mission(scenario, *mission, error);
        } else if (scenario->mission == *mission) {
            return AD_OK;
        } else {
            return AD_FAIL(error, AD_BAD_INPUT,
                           "%s: mission: cannot turn a %s scenario into %s; start from a %s preset",
                           ad_yaml_place(yaml, node).text, scenario->mission->name,
                           (*mission)->name, (*mission)->name);
        }
    }
    ad_set_error(error, "one of %s", names);
    ad_yaml_mismatch(yaml, node, "mission", error->message, error);
    return AD_FAIL(error, AD_BAD_INPUT, "%s; did you mean '%s'?", error->message, nearest.name);
}

static ad_layer layer_of(ad_scenario *scenario, const ad_yaml *yaml, const char *folder) {
    return (ad_layer){yaml,
                      folder,
                      ad_root_setting(scenario->mission->params),
                      common_keys,
                      scenario->settings,
                      &scenario->origins};
}

static int common_key_index(const char *key) {
    int index = 0;
    while (common_keys[index] && strcasecmp(common_keys[index], key) != 0) {
        index++;
    }
    return index;
}

// Applies one top-level key, which stands at the node `at`. Sweeps and bases are the caller's.
static ad_status apply_key(ad_scenario *scenario, const ad_layer *layer, const char *key,
                           const yaml_node_t *at, const yaml_node_t *value, ad_error *error) {
    const ad_yaml *yaml = layer->yaml;
    ad_setting setting;
    switch (common_key_index(key)) {
    case KEY_BASE:
    case KEY_SWEEP:
        return yaml->has_lines
                   ? AD_OK
                   : AD_FAIL(error, AD_BAD_INPUT, "%s: only a file can state %s", yaml->name, key);
    case KEY_MISSION:
        return choose_mission(scenario, yaml, value, error);
    case KEY_FORMAT:
        return ad_yaml_check_format(yaml, value, AD_SCENARIO_FORMAT, error);
    case KEY_RUNS:
        scenario->episode = AD_NO_EPISODE;
        return read_whole(yaml, value, KEY_RUNS, 1, AD_MAX_RUNS, &scenario->runs, error);
    case KEY_SEED:
        return read_whole(yaml, value, KEY_SEED, 0, INT64_MAX, &scenario->seed, error);
    case KEY_EPISODE:
        return read_whole(yaml, value, KEY_EPISODE, 0, AD_MAX_RUNS, &scenario->episode, error);
    default:
        AD_TRY(ad_layer_find(layer, &layer->root, key, at, &setting, error));
        return ad_layer_set(layer, &setting, value, error);
    }
}

static const yaml_node_t *value_of(const ad_yaml *yaml, int key) {
    return ad_yaml_value(yaml, ad_yaml_root(yaml), common_keys[key]);
}

static ad_status apply_sweeps(ad_scenario *scenario, const ad_layer *layer, ad_error *error) {
    const yaml_node_t *node = value_of(layer->yaml, KEY_SWEEP);
    if (!node || ad_yaml_is_null(node)) {
        return AD_OK;
    }
    AD_TRY(ad_check_mapping(layer->yaml, node, "sweep", "dotted keys, each with a list", error));
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        AD_TRY(ad_add_axis(&scenario->sweep, layer, scenario->mission->settings_size,
                           ad_yaml_text(ad_yaml_node(layer->yaml, pair->key)),
                           ad_yaml_node(layer->yaml, pair->value), error));
    }
    return AD_OK;
}

static ad_status no_mission(const ad_yaml *yaml, ad_error *error) {
    const yaml_node_t *root = ad_yaml_root(yaml);
    for (const yaml_node_pair_t *pair = root->data.mapping.pairs.start;
         pair < root->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = ad_yaml_node(yaml, pair->key);
        ad_nearest nearest = {.typed = ad_yaml_text(key)};
        ad_offer_name(&nearest, common_keys[KEY_BASE]);
        ad_offer_name(&nearest, common_keys[KEY_MISSION]);
        if (nearest.distance <= 4) {
            return AD_FAIL(error, AD_BAD_INPUT, "%s: unknown key '%s'; did you mean '%s'?",
                           ad_yaml_place(yaml, key).text, nearest.typed, nearest.name);
        }
    }
    return AD_FAIL(error, AD_BAD_INPUT,
                   "%s: expected 'base:' with a preset or file to start from, or 'mission:'",
                   ad_yaml_place(yaml, root).text);
}

static ad_status apply_source(ad_scenario *scenario, source *self, const char *name,
                              ad_error *error);

// Everything that has to come before the file's own settings.
static ad_status apply_start(ad_scenario *scenario, const source *self, const ad_yaml *yaml,
                             ad_error *error) {
    AD_TRY(ad_check_mapping(yaml, ad_yaml_root(yaml), "", "keys such as 'base:'", error));
    AD_TRY(ad_yaml_check_format(yaml, value_of(yaml, KEY_FORMAT), AD_SCENARIO_FORMAT, error));
    const yaml_node_t *base = value_of(yaml, KEY_BASE);
    const yaml_node_t *mission = value_of(yaml, KEY_MISSION);
    if (!base) {
        return mission ? choose_mission(scenario, yaml, mission, error) : no_mission(yaml, error);
    }
    if (!*ad_yaml_text(base)) {
        ad_yaml_mismatch(yaml, base, "base", "a preset's name or a file", error);
        return AD_BAD_INPUT;
    }
    source parent = {.child = self, .named_at = ad_yaml_place(yaml, base)};
    ad_append(parent.named_at.text, sizeof parent.named_at.text, ": base: ");
    return apply_source(scenario, &parent, ad_yaml_text(base), error);
}

static ad_status apply_document(ad_scenario *scenario, const source *self, const ad_yaml *yaml,
                                ad_error *error) {
    AD_TRY(apply_start(scenario, self, yaml, error));
    const ad_layer layer = layer_of(scenario, yaml, self->folder);
    const yaml_node_t *root = ad_yaml_root(yaml);
    for (const yaml_node_pair_t *pair = root->data.mapping.pairs.start;
         pair < root->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = ad_yaml_node(yaml, pair->key);
        AD_TRY(apply_key(scenario, &layer, ad_yaml_text(key), key, ad_yaml_node(yaml, pair->value),
                         error));
    }
    const yaml_node_t *episode = value_of(yaml, KEY_EPISODE);
    if (episode) { // again, so that it holds on whichever side of `runs` it stands
        AD_TRY(apply_key(scenario, &layer, common_keys[KEY_EPISODE], episode, episode, error));
    }
    ad_drop_overridden_axes(&scenario->sweep, &scenario->origins);
    AD_TRY(apply_sweeps(scenario, &layer, error));
    ad_end_layer(&scenario->origins, scenario->mission->params, scenario->settings);
    return AD_OK;
}

static ad_status apply_text(ad_scenario *scenario, const source *self, const char *text,
                            size_t size, ad_error *error) {
    ad_yaml yaml = {.name = self->name, .has_lines = true};
    ad_status status = ad_yaml_parse(&yaml, text, size, error);
    if (status == AD_OK) {
        status = apply_document(scenario, self, &yaml, error);
        yaml_document_delete(&yaml.document);
    }
    if (status == AD_BAD_INPUT) {
        ad_yaml_mention_no_break_space(&yaml, text, error);
    }
    return status;
}

static ad_status find_source(source *self, const char *name, ad_error *error) {
    ad_preset preset;
    if (ad_find_preset(name, &preset)) {
        self->preset = preset.file;
        snprintf(self->name, sizeof self->name, "preset %s", preset.name);
        return AD_OK;
    }
    AD_TRY(ad_join_path(self->name, self->child && *name != '/' ? self->child->folder : "", name,
                        error));
    if (stat(self->name, &self->file) != 0) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "'%s' is neither a preset nor a file (%m); the nearest preset is '%s'",
                       self->name, ad_nearest_preset(name).name);
    }
    if (strchr(self->name, '/')) {
        ad_folder_of(self->folder, self->name);
    }
    return AD_OK;
}

static ad_status check_chain(const source *self, ad_error *error) {
    int depth = 0;
    for (const source *other = self->child; other; other = other->child) {
        if (other->preset == self->preset && other->file.st_dev == self->file.st_dev &&
            other->file.st_ino == self->file.st_ino) {
            return AD_FAIL(error, AD_BAD_INPUT, "the bases form a cycle back to %s", other->name);
        }
        if (++depth > MAX_BASES) {
            return AD_FAIL(error, AD_BAD_INPUT, "more than the limit of %d bases", MAX_BASES);
        }
    }
    return AD_OK;
}

static ad_status open_source(source *self, const char *name, ad_bytes *bytes, ad_error *error) {
    AD_TRY(find_source(self, name, error));
    AD_TRY(check_chain(self, error));
    return self->preset ? AD_OK : ad_read_file(self->name, AD_YAML_MAX_BYTES, bytes, error);
}

static ad_status apply_source(ad_scenario *scenario, source *self, const char *name,
                              ad_error *error) {
    ad_bytes bytes = {};
    ad_status status = open_source(self, name, &bytes, error);
    if (status != AD_OK) {
        return AD_FAIL(error, status, "%s%s", self->named_at.text, error->message);
    }
    status = self->preset
                 ? apply_text(scenario, self, self->preset->data, self->preset->size, error)
                 : apply_text(scenario, self, bytes.data, bytes.size, error);
    free(bytes.data);
    return status;
}

ad_status ad_apply_source(ad_scenario *scenario, const char *source_name, ad_error *error) {
    source first = {};
    return apply_source(scenario, &first, source_name, error);
}

static ad_status apply_option(ad_scenario *scenario, const char *option, bool is_sweep,
                              ad_error *error) {
    ad_place name = {""};
    ad_append(name.text, sizeof name.text, "%s %.200s", is_sweep ? "--sweep" : "--set", option);
    const char *equals = strchr(option, '=');
    char key[AD_KEY_SIZE];
    if (!equals || sscanf(option, " %127[^= ]", key) != 1) {
        return AD_FAIL(error, AD_BAD_INPUT, "%s: expected %s", name.text,
                       is_sweep ? "KEY=A,B,C" : "KEY=VALUE");
    }
    char *text = nullptr;
    if (asprintf(&text, is_sweep ? "[%s]" : "%s", equals + 1) < 0) {
        return AD_OUT_OF_MEMORY(error);
    }
    ad_yaml yaml = {.name = name.text};
    ad_status status = ad_yaml_parse(&yaml, text, strlen(text), error);
    free(text);
    AD_TRY(status);
    const ad_layer layer = layer_of(scenario, &yaml, "");
    const yaml_node_t *value = ad_yaml_root(&yaml);
    status = is_sweep ? ad_add_axis(&scenario->sweep, &layer, scenario->mission->settings_size, key,
                                    value, error)
                      : apply_key(scenario, &layer, key, value, value, error);
    yaml_document_delete(&yaml.document);
    return status;
}

ad_status ad_apply_options(ad_scenario *scenario, ad_texts overrides, ad_texts sweeps,
                           ad_error *error) {
    for (size_t i = 0; i < overrides.count; i++) {
        AD_TRY(apply_option(scenario, overrides.items[i], false, error));
    }
    ad_drop_overridden_axes(&scenario->sweep, &scenario->origins);
    for (size_t i = 0; i < sweeps.count; i++) {
        AD_TRY(apply_option(scenario, sweeps.items[i], true, error));
    }
    ad_end_layer(&scenario->origins, scenario->mission->params, scenario->settings);
    return AD_OK;
}
