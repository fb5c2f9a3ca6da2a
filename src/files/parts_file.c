#include "files/parts_file.h"

#include "core/error.h"
#include "files/file.h"
#include "files/parts_table.h"

#include <stdlib.h>
#include <string.h>

enum { FORMAT = 1 };

static const char *const no_keys[] = {nullptr};

typedef struct reader {
    ad_vehicle_file *file;
    ad_layer layer; // over the file's settings
    ad_notes *notes;
} reader;

// Reads one value that is no part of the scenario's settings.
static ad_status read_value(const reader *from, const ad_param *param, const yaml_node_t *node,
                            void *value, ad_error *error) {
    ad_layer layer = {from->layer.yaml, from->layer.folder, {*param, 0, ""}, no_keys, value,
                      nullptr};
    snprintf(layer.root.key, sizeof layer.root.key, "%s", param->key);
    return ad_layer_set(&layer, &layer.root, node, error);
}

static ad_status read_parts(const reader *from, const yaml_node_t *node, ad_error *error) {
    const ad_yaml *yaml = from->layer.yaml;
    if (*ad_yaml_text(node) && !ad_yaml_is_null(node)) {
        char path[AD_PATH_SIZE];
        AD_TRY(read_value(from, &(ad_param){"parts", .type = AD_PARAM_PATH}, node, path, error));
        return ad_read_parts_table(path, &from->file->parts, from->notes, error);
    }
    AD_TRY(ad_check_mapping(yaml, node, "parts",
                            "a line such as 'battery: {mass_kg: 0.2}' for each, or a CSV file",
                            error));
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = ad_yaml_node(yaml, pair->key);
        ad_part part = {};
        snprintf(part.name, sizeof part.name, "%s", ad_yaml_text(key));
        const ad_param group = {part.name, .type = AD_PARAM_GROUP, .fields = ad_part_params};
        AD_TRY(read_value(from, &group, ad_yaml_node(yaml, pair->value), &part, error));
        if (ad_add_part(&from->file->parts, part, error) != AD_OK) {
            return AD_FAIL(error, AD_BAD_INPUT, "%s: %s", ad_yaml_place(yaml, key).text,
                           error->message);
        }
    }
    return AD_OK;
}

static ad_status read_role(const reader *from, const char *role, const yaml_node_t *key,
                           const yaml_node_t *value, ad_error *error) {
    if (from->file->role) {
        return AD_FAIL(error, AD_BAD_INPUT, "%s: a file describes a uav or a carrier, not both",
                       ad_yaml_place(from->layer.yaml, key).text);
    }
    from->file->role = role;
    ad_setting group;
    AD_TRY(ad_layer_find(&from->layer, &from->layer.root, role, key, &group, error));
    return ad_layer_set(&from->layer, &group, value, error);
}

static ad_status read_key(const reader *from, const yaml_node_t *key, const yaml_node_t *value,
                          ad_error *error) {
    const char *name = ad_yaml_text(key);
    if (strcasecmp(name, "format") == 0) {
        return AD_OK; // checked before the others
    }
    if (strcasecmp(name, "parts") == 0) {
        return read_parts(from, value, error);
    }
    if (strcasecmp(name, "stand") == 0) {
        return read_value(from, &(ad_param){"stand", .type = AD_PARAM_PATH}, value,
                          from->file->stand, error);
    }
    const char *role = strcasecmp(name, "uav") == 0 ? "uav" : "carrier";
    if (strcasecmp(name, role) == 0) {
        return read_role(from, role, key, value, error);
    }
    return AD_FAIL(error, AD_BAD_INPUT,
                   "%s: unknown key '%s'; a parts file takes parts, stand, format, and uav or "
                   "carrier%s",
                   ad_yaml_place(from->layer.yaml, key).text, name,
                   strcasecmp(name, "base") == 0 ? ". This is a scenario, which `run` takes" : "");
}

static ad_status read_document(const reader *from, ad_error *error) {
    const ad_yaml *yaml = from->layer.yaml;
    const yaml_node_t *root = ad_yaml_root(yaml);
    AD_TRY(ad_check_mapping(yaml, root, "", "keys such as 'parts:'", error));
    AD_TRY(ad_yaml_check_format(yaml, ad_yaml_value(yaml, root, "format"), FORMAT, error));
    for (const yaml_node_pair_t *pair = root->data.mapping.pairs.start;
         pair < root->data.mapping.pairs.top; pair++) {
        AD_TRY(
            read_key(from, ad_yaml_node(yaml, pair->key), ad_yaml_node(yaml, pair->value), error));
    }
    return AD_OK;
}

static ad_status read_yaml(const char *path, ad_vehicle_file *file, ad_notes *notes,
                           ad_error *error) {
    ad_bytes bytes;
    AD_TRY(ad_read_file(path, AD_YAML_MAX_BYTES, &bytes, error));
    char folder[PATH_MAX];
    ad_folder_of(folder, path);
    ad_yaml yaml = {.name = path, .has_lines = true};
    const reader from = {
        file,
        {&yaml, folder, ad_root_setting(ad_landing_params), no_keys, &file->settings, &file->known},
        notes};
    ad_status status = ad_yaml_parse(&yaml, bytes.data, bytes.size, error);
    if (status == AD_OK) {
        status = read_document(&from, error);
        yaml_document_delete(&yaml.document);
    }
    if (status == AD_BAD_INPUT) {
        ad_yaml_mention_no_break_space(&yaml, bytes.data, error);
    }
    free(bytes.data);
    return status;
}

ad_status ad_read_vehicle_file(const char *path, ad_vehicle_file *file, ad_notes *notes,
                               ad_error *error) {
    file->settings = ad_landing_defaults();
    if (path) {
        const char *ending = strrchr(path, '.');
        const bool is_yaml =
            ending && (!strcasecmp(ending, ".yaml") || !strcasecmp(ending, ".yml"));
        AD_TRY(is_yaml ? read_yaml(path, file, notes, error)
                       : ad_read_parts_table(path, &file->parts, notes, error));
    }
    file->role = file->role ? file->role : "uav";
    return AD_OK;
}
