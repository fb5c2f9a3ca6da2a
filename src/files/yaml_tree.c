#include "files/yaml_tree.h"

#include "core/error.h"
#include "core/number.h"
#include "core/text.h"

#include <string.h>

static ad_place place_of_line(const ad_yaml *yaml, size_t line) {
    ad_place place;
    snprintf(place.text, sizeof place.text, "%s", yaml->name);
    if (yaml->has_lines) {
        ad_append(place.text, sizeof place.text, ":%zu", line + 1);
    }
    return place;
}

static ad_place place_of_byte(const ad_yaml *yaml, const char *text, size_t offset) {
    size_t line = 0;
    for (size_t i = 0; i < offset; i++) {
        line += text[i] == '\n';
    }
    return place_of_line(yaml, line);
}

void ad_yaml_mention_no_break_space(const ad_yaml *yaml, const char *text, ad_error *error) {
    const char *space = strstr(text, "\u00a0");
    if (space) {
        ad_append(error->message, sizeof error->message,
                  "; %s has a no-break space, which YAML does not count as a space",
                  place_of_byte(yaml, text, space - text).text);
    }
}

ad_place ad_yaml_place(const ad_yaml *yaml, const yaml_node_t *node) {
    return place_of_line(yaml, node->start_mark.line);
}

static ad_status explain(const ad_yaml *yaml, const yaml_parser_t *parser, const char *text,
                         ad_error *error) {
    if (parser->error == YAML_MEMORY_ERROR) {
        return AD_OUT_OF_MEMORY(error);
    }
    if (parser->error == YAML_READER_ERROR) {
        return AD_FAIL(error, AD_BAD_INPUT, "%s: %s; save the file as plain text in UTF-8",
                       place_of_byte(yaml, text, parser->problem_offset).text, parser->problem);
    }
    ad_set_error(error, "%s: invalid YAML: %s", place_of_line(yaml, parser->problem_mark.line).text,
                 parser->problem);
    if (parser->context && yaml->has_lines) {
        ad_append(error->message, sizeof error->message, " (%s, from line %zu)", parser->context,
                  parser->context_mark.line + 1);
    }
    if (parser->buffer.pointer && *parser->buffer.pointer == '\t') {
        ad_append(error->message, sizeof error->message, "; indent with spaces, not tabs");
    }
    if (parser->buffer.pointer && *parser->buffer.pointer == '`') {
        ad_append(error->message, sizeof error->message,
                  "; remove the ``` lines that came with pasted text");
    }
    return AD_BAD_INPUT;
}

typedef struct census {
    int events, depth, documents;
} census;

// What is wrong once `event` is counted, or nullptr.
static const char *count_event(census *seen, const yaml_event_t *event) {
    const yaml_event_type_t type = event->type;
    const bool opens = type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT;
    const bool has_text = type == YAML_SCALAR_EVENT && event->data.scalar.length > 0;
    seen->documents += seen->depth == 0 && (opens || has_text);
    seen->depth += opens - (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT);
    if (has_text && strlen((const char *)event->data.scalar.value) != event->data.scalar.length) {
        return "a value holds a zero byte";
    }
    if (seen->documents > 1) {
        return "a second YAML document starts here; keep one in each file";
    }
    if (seen->depth > AD_YAML_MAX_DEPTH) {
        return "nested deeper than the limit of 32 levels";
    }
    return ++seen->events > AD_YAML_MAX_NODES ? "more than the limit of 10000 keys and values"
                                              : nullptr;
}

// A pass of its own, since libyaml's loader takes quadratic time on deep nesting and many anchors.
static ad_status check_limits(ad_yaml *yaml, yaml_parser_t *parser, const char *text,
                              ad_error *error) {
    census seen = {};
    for (bool ended = false; !ended;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event)) {
            return explain(yaml, parser, text, error);
        }
        const char *fault = count_event(&seen, &event);
        const size_t line = event.start_mark.line;
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
        if (fault) {
            return AD_FAIL(error, AD_BAD_INPUT, "%s: %s", place_of_line(yaml, line).text, fault);
        }
    }
    return AD_OK;
}

static ad_status load(ad_yaml *yaml, yaml_parser_t *parser, const char *text, ad_error *error) {
    return yaml_parser_load(parser, &yaml->document) ? AD_OK : explain(yaml, parser, text, error);
}

typedef ad_status pass(ad_yaml *yaml, yaml_parser_t *parser, const char *text, ad_error *error);

static ad_status run_pass(pass *run, ad_yaml *yaml, const char *text, size_t size,
                          ad_error *error) {
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) {
        return AD_OUT_OF_MEMORY(error);
    }
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, size);
    const ad_status status = run(yaml, &parser, text, error);
    yaml_parser_delete(&parser);
    return status;
}

ad_status ad_yaml_parse(ad_yaml *yaml, const char *text, size_t size, ad_error *error) {
    AD_TRY(run_pass(check_limits, yaml, text, size, error));
    return run_pass(load, yaml, text, size, error);
}

const yaml_node_t *ad_yaml_node(const ad_yaml *yaml, int id) {
    return &yaml->document.nodes.start[id - 1];
}

const yaml_node_t *ad_yaml_root(const ad_yaml *yaml) {
    static const yaml_node_t null = {
        .type = YAML_SCALAR_NODE,
        .data.scalar = {.value = (yaml_char_t *)"", .style = YAML_PLAIN_SCALAR_STYLE}};
    return yaml->document.nodes.top > yaml->document.nodes.start ? ad_yaml_node(yaml, 1) : &null;
}

const char *ad_yaml_text(const yaml_node_t *node) {
    return node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : "";
}

bool ad_yaml_is_null(const yaml_node_t *node) {
    const char *text = ad_yaml_text(node);
    return node->type == YAML_SCALAR_NODE && node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           (!*text || strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0);
}

int ad_yaml_length(const yaml_node_t *node) {
    return node->type == YAML_SEQUENCE_NODE
               ? (int)(node->data.sequence.items.top - node->data.sequence.items.start)
               : -1;
}

const yaml_node_t *ad_yaml_item(const ad_yaml *yaml, const yaml_node_t *sequence, int index) {
    return ad_yaml_node(yaml, sequence->data.sequence.items.start[index]);
}

const yaml_node_t *ad_yaml_value(const ad_yaml *yaml, const yaml_node_t *map, const char *key) {
    if (map->type != YAML_MAPPING_NODE) {
        return nullptr;
    }
    for (const yaml_node_pair_t *pair = map->data.mapping.pairs.start;
         pair < map->data.mapping.pairs.top; pair++) {
        if (strcasecmp(ad_yaml_text(ad_yaml_node(yaml, pair->key)), key) == 0) {
            return ad_yaml_node(yaml, pair->value);
        }
    }
    return nullptr;
}

void ad_yaml_mismatch(const ad_yaml *yaml, const yaml_node_t *node, const char *key,
                      const char *expected, ad_error *error) {
    char found[AD_KEY_SIZE] = "nothing";
    if (node->type == YAML_MAPPING_NODE) {
        snprintf(found, sizeof found, "a group of keys");
    } else if (node->type == YAML_SEQUENCE_NODE) {
        snprintf(found, sizeof found, "a list of %d", ad_yaml_length(node));
    } else if (*ad_yaml_text(node)) {
        snprintf(found, sizeof found, "'%.100s'", ad_yaml_text(node));
    }
    ad_set_error(error, "%s: %s%sexpected %s, found %s", ad_yaml_place(yaml, node).text, key,
                 *key ? ": " : "", expected, found);
}

ad_status ad_yaml_check_format(const ad_yaml *yaml, const yaml_node_t *node, int newest,
                               ad_error *error) {
    int64_t format = newest;
    if (node && !ad_parse_whole(ad_yaml_text(node), 1, INT64_MAX, &format)) {
        ad_yaml_mismatch(yaml, node, "format", "a whole number from 1", error);
        return AD_BAD_INPUT;
    }
    return format <= newest
               ? AD_OK
               : AD_FAIL(error, AD_BAD_INPUT, "%s: format %.20s needs a newer aerodock",
                         ad_yaml_place(yaml, node).text, ad_yaml_text(node));
}
