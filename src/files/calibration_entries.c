#include "files/calibration_entries.h"

#include "core/error.h"
#include "core/text.h"
#include "files/text_lines.h"
#include "files/yaml_tree.h"

#include <ctype.h>
#include <expat.h>
#include <stdlib.h>
#include <string.h>

enum { VALUES_SIZE = sizeof((ad_calibration_entries *)0)->values[0] };

// As OpenCV's samples, ROS's files and messages, and common tutorials spell them, less letter case
// and punctuation.
static const char *const spellings[AD_CALIBRATION_KEYS] = {
    [AD_CAMERA_MATRIX] = "cameramatrix k m mtx intrinsicmatrix",
    [AD_DISTORTION] =
        "distortioncoefficients distortioncoeffs distcoeffs distcoeff distortion dist d",
    [AD_DISTORTION_MODEL] = "distortionmodel",
    [AD_CAMERA_MODEL] = "cameramodel",
    [AD_IS_FISHEYE] = "fisheyemodel",
    [AD_IMAGE_WIDTH] = "imagewidth width",
    [AD_IMAGE_HEIGHT] = "imageheight height",
    [AD_IMAGE_SIZE] = "cameraresolution imagesize resolution",
};

// nullptr for a key that we do not need.
static char *entry_for(ad_calibration_entries *entries, const char *key) {
    char word[AD_KEY_SIZE] = "";
    for (; *key; key++) {
        if (isalnum((unsigned char)*key)) {
            ad_append(word, sizeof word, "%c", tolower((unsigned char)*key));
        }
    }
    for (int i = 0; i < AD_CALIBRATION_KEYS; i++) {
        if (ad_is_among(word, spellings[i])) {
            return entries->values[i];
        }
    }
    return nullptr;
}

// A matrix is a group with its values under `data`, a list of them, or a list of rows. Every node
// adds at least a space, so the room in `values` bounds how far aliases can multiply the work.
static void gather_values(const ad_yaml *yaml, const yaml_node_t *node, int depth, char *values) {
    ad_append(values, VALUES_SIZE, "%s ", ad_yaml_text(node));
    if (node->type == YAML_MAPPING_NODE && depth == 0) {
        for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
             pair < node->data.mapping.pairs.top; pair++) {
            if (strcasecmp(ad_yaml_text(ad_yaml_node(yaml, pair->key)), "data") == 0) {
                gather_values(yaml, ad_yaml_node(yaml, pair->value), 1, values);
            }
        }
    }
    for (int i = 0; i < ad_yaml_length(node) && depth < 3 && strlen(values) < VALUES_SIZE - 1;
         i++) {
        gather_values(yaml, ad_yaml_item(yaml, node, i), depth + 1, values);
    }
}

static ad_status gather_entries(const ad_yaml *yaml, ad_calibration_entries *entries,
                                ad_error *error) {
    const yaml_node_t *root = ad_yaml_root(yaml);
    if (root->type != YAML_MAPPING_NODE) {
        return AD_OK;
    }
    for (const yaml_node_pair_t *pair = root->data.mapping.pairs.start;
         pair < root->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = ad_yaml_node(yaml, pair->key);
        char *values = entry_for(entries, ad_yaml_text(key));
        if (values && *values) {
            return AD_FAIL(error, AD_BAD_INPUT,
                           "%s: %s repeats an earlier key; keep one camera in each file",
                           ad_yaml_place(yaml, key).text, ad_yaml_text(key));
        }
        if (values) {
            gather_values(yaml, ad_yaml_node(yaml, pair->value), 0, values);
        }
    }
    return AD_OK;
}

static ad_status read_yaml(const char *path, char *text, ad_calibration_entries *entries,
                           ad_error *error) {
    char *version = strstr(text, "%YAML"); // OpenCV's is not valid YAML
    if (version) {
        *version = '#';
    }
    for (char *at = text; (at = strstr(at, "//")); at += 2) { // nor is a comment in its JSON
        *at = at == text || isspace((unsigned char)at[-1]) ? '#' : '/';
    }
    ad_yaml yaml = {.name = path, .has_lines = true};
    ad_status status = ad_yaml_parse(&yaml, text, strlen(text), error);
    if (status == AD_OK) {
        status = gather_entries(&yaml, entries, error);
        yaml_document_delete(&yaml.document);
    } else {
        ad_yaml_mention_no_break_space(&yaml, text, error);
    }
    return status;
}

// Entries are the root's children. A matrix has its values in a child named `data`.
typedef struct xml_walk {
    ad_calibration_entries *entries;
    char *values;
    int depth;
    bool in_data;
} xml_walk;

static void on_start(void *context, const char *name, [[maybe_unused]] const char **attributes) {
    xml_walk *walk = context;
    walk->in_data = strcmp(name, "data") == 0;
    if (++walk->depth == 2) {
        walk->values = entry_for(walk->entries, name);
    }
}

static void on_end(void *context, [[maybe_unused]] const char *name) {
    xml_walk *walk = context;
    if (--walk->depth == 1 && walk->values) {
        ad_append(walk->values, VALUES_SIZE, " ");
    }
}

static void on_text(void *context, const char *text, int length) {
    const xml_walk *walk = context;
    if (walk->values && (walk->depth == 2 || (walk->depth == 3 && walk->in_data))) {
        ad_append(walk->values, VALUES_SIZE, "%.*s", length, text);
    }
}

static ad_status read_xml(const char *path, const char *text, ad_calibration_entries *entries,
                          ad_error *error) {
    XML_Parser parser = XML_ParserCreate("UTF-8");
    if (!parser) {
        return AD_OUT_OF_MEMORY(error);
    }
    xml_walk walk = {.entries = entries};
    XML_SetUserData(parser, &walk);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    ad_status status = AD_OK;
    if (XML_Parse(parser, text, (int)strlen(text), XML_TRUE) != XML_STATUS_OK) {
        status =
            AD_FAIL(error, AD_BAD_INPUT, "%s:%lu: invalid XML: %s", path,
                    XML_GetCurrentLineNumber(parser), XML_ErrorString(XML_GetErrorCode(parser)));
    }
    XML_ParserFree(parser);
    return status;
}

ad_status ad_read_calibration_entries(const char *path, ad_calibration_entries *entries,
                                      ad_error *error) {
    char *text = nullptr;
    AD_TRY(ad_read_text_file(path, AD_YAML_MAX_BYTES, &text, error));
    *entries = (ad_calibration_entries){};
    const char *start = text + strspn(text, " \t\r\n");
    const ad_status status = *start == '<' ? read_xml(path, start, entries, error)
                                           : read_yaml(path, text, entries, error);
    free(text);
    return status;
}
