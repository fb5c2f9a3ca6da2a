#include "files/class_names.h"

#include "core/error.h"
#include "core/number.h"
#include "files/text_lines.h"
#include "files/yaml_tree.h"

#include <fnmatch.h>
#include <jansson.h>
#include <string.h>

enum { LONGEST_NAME = 200 };

// Names go into JSON, which takes only UTF-8, and are stored one a line.
static ad_status add_name(ad_class_names *list, const char *name, ad_error *error) {
    if (strlen(name) > LONGEST_NAME) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "the name of class %d is longer than the limit of %d bytes", list->count,
                       LONGEST_NAME);
    }
    char copy[LONGEST_NAME + 1];
    snprintf(copy, sizeof copy, "%s", name);
    json_t *as_json = json_string(name);
    const bool valid = as_json && *ad_trimmed(copy) && !strpbrk(name, "\r\n");
    json_decref(as_json);
    return valid ? ad_add_class_name(list, name, error)
                 : AD_FAIL(error, AD_BAD_INPUT,
                           "the name of class %d is not one line of UTF-8 text", list->count);
}

ad_status ad_parse_class_names(const char *text, ad_class_names *list, ad_error *error) {
    char *copy = strdup(text);
    ad_lines lines = {.rest = copy};
    ad_status status = copy ? AD_OK : AD_OUT_OF_MEMORY(error);
    for (const char *name; status == AD_OK && (name = ad_next_line(&lines));) {
        status = add_name(list, name, error);
    }
    free(copy);
    return status;
}

static ad_status take_yaml_names(const ad_yaml *yaml, ad_class_names *list, ad_error *error) {
    const yaml_node_t *names = ad_yaml_value(yaml, ad_yaml_root(yaml), "names");
    if (!names) {
        return AD_OK;
    }
    const bool is_map = names->type == YAML_MAPPING_NODE;
    const int count = is_map
                          ? (int)(names->data.mapping.pairs.top - names->data.mapping.pairs.start)
                          : ad_yaml_length(names);
    for (int i = 0; i < count; i++) {
        const yaml_node_t *name =
            is_map ? ad_yaml_value(yaml, names, ad_shortest(i).text) : ad_yaml_item(yaml, names, i);
        if (!name) {
            return AD_FAIL(error, AD_BAD_INPUT,
                           "`names` has no class %d; number the classes from 0, each once", i);
        }
        AD_TRY(add_name(list, ad_yaml_text(name), error));
    }
    return AD_OK;
}

ad_status ad_read_class_names(const char *path, ad_class_names *list, ad_error *error) {
    char *text;
    AD_TRY(ad_read_text_file(path, AD_YAML_MAX_BYTES, &text, error));
    const bool is_yaml = fnmatch("*.y?(a)ml", path, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
    ad_yaml yaml = {.name = path, .has_lines = true};
    ad_status status = is_yaml ? ad_yaml_parse(&yaml, text, strlen(text), error) : AD_OK;
    if (status == AD_OK) {
        status =
            is_yaml ? take_yaml_names(&yaml, list, error) : ad_parse_class_names(text, list, error);
        if (status != AD_OK || list->count == 0) {
            status = AD_FAIL(error, status == AD_OK ? AD_BAD_INPUT : status, "%s: %s", path,
                             status == AD_OK ? "it names no class" : error->message);
        }
        yaml_document_delete(&yaml.document);
    }
    free(text);
    return status;
}
