// YAML text as libyaml's tree of nodes, within limits on size and nesting. An alias shares its
// anchor's node, so it cannot make the tree grow.
#ifndef AD_FILES_YAML_TREE_H
#define AD_FILES_YAML_TREE_H

#include "aerodock/status.h"

#include <yaml.h>

enum { AD_YAML_MAX_BYTES = 1 << 20, AD_YAML_MAX_NODES = 10000, AD_YAML_MAX_DEPTH = 32 };

typedef struct ad_yaml {
    yaml_document_t document;
    const char *name; // for messages: a file's path, or the option that held the text
    bool has_lines;   // false for an option
} ad_yaml;

// Set `name` and `has_lines` first. After success, release with yaml_document_delete().
ad_status ad_yaml_parse(ad_yaml *yaml, const char *text, size_t size, ad_error *error);

// An empty text has a null scalar for its root.
const yaml_node_t *ad_yaml_root(const ad_yaml *yaml);
const yaml_node_t *ad_yaml_node(const ad_yaml *yaml, int id);

// A scalar's text; "" for other nodes.
const char *ad_yaml_text(const yaml_node_t *node);
bool ad_yaml_is_null(const yaml_node_t *node);

// The number of items in a sequence; -1 for other nodes.
int ad_yaml_length(const yaml_node_t *node);
const yaml_node_t *ad_yaml_item(const ad_yaml *yaml, const yaml_node_t *sequence, int index);

// The value of `key`, in any letter case; nullptr if it is absent, or `map` is no mapping.
const yaml_node_t *ad_yaml_value(const ad_yaml *yaml, const yaml_node_t *map, const char *key);

typedef struct ad_place {
    char text[512];
} ad_place;

// "file:line", or the option.
ad_place ad_yaml_place(const ad_yaml *yaml, const yaml_node_t *node);

// Text pasted from a page may hold a space that looks ordinary and is not. If `text` does, this
// adds its place to the message.
void ad_yaml_mention_no_break_space(const ad_yaml *yaml, const char *text, ad_error *error);

// Sets a message of the form "file:line: KEY: expected EXPECTED, found ...".
void ad_yaml_mismatch(const ad_yaml *yaml, const yaml_node_t *node, const char *key,
                      const char *expected, ad_error *error);

// Refuses a version after `newest`. `node` is the value of a file's `format`, or nullptr.
ad_status ad_yaml_check_format(const ad_yaml *yaml, const yaml_node_t *node, int newest,
                               ad_error *error);

#endif
