#include "files/darknet_cfg.h"

#include "core/error.h"
#include "core/number.h"
#include "files/text_lines.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_KEYS = 128, MOST_CHANNELS = 1 << 16, LARGEST_WINDOW = 31 };

#define REFUSE(line, error, format, ...)                                                           \
    AD_FAIL(error, AD_BAD_INPUT, "line %d: " format, line, ##__VA_ARGS__)

typedef struct entry {
    const char *key;
    char *value;
    int line;
    bool taken;
} entry;

// After the first failure, reading gives defaults, so that a layer needs only one check.
typedef struct section {
    const char *name;
    int line, count;
    entry entries[MOST_KEYS];
    ad_status status;
    ad_error *error;
} section;

#define SPOIL(s, line, ...)                                                                        \
    ((s)->status = (s)->status == AD_OK ? REFUSE(line, (s)->error, __VA_ARGS__) : (s)->status)

static entry *take(section *s, const char *key) {
    entry *found = nullptr;
    for (entry *each = s->entries; each < s->entries + s->count; each++) {
        if (strcmp(each->key, key) == 0) {
            if (found && strcmp(found->value, each->value) != 0) {
                SPOIL(s, each->line, "%s was already set on line %d", key, found->line);
            }
            each->taken = true;
            found = each;
        }
    }
    return found;
}

typedef struct range {
    double min, max;
    bool whole;
} range;

#define WHOLE(min, max) ((range){min, max, true})
#define REAL(min, max) ((range){min, max, false})

// Reads up to `most` numbers that commas separate, and returns how many.
static int take_list(section *s, const char *key, range allowed, double *values, int most) {
    entry *found = take(s, key);
    if (!found) {
        return 0;
    }
    int count = 0;
    for (char *rest = found->value; s->status == AD_OK && rest && (*rest || !count);) {
        const char *item = ad_trimmed(strsep(&rest, ","));
        double value;
        if (count == most) {
            SPOIL(s, found->line, "%s takes at most %d number%s", key, most,
                  most > 1 ? "s" : ", with a decimal point");
        } else if (!ad_parse_number(item, &value) || value < allowed.min || value > allowed.max ||
                   (allowed.whole && value != (int)value)) {
            SPOIL(s, found->line, "%s must be a %snumber from %g to %g, not '%.40s'", key,
                  allowed.whole ? "whole " : "", allowed.min, allowed.max, item);
        } else {
            values[count++] = value;
        }
    }
    return count;
}

static double take_number(section *s, const char *key, range allowed, double otherwise) {
    take_list(s, key, allowed, &otherwise, 1);
    return otherwise;
}

static void require(section *s, const char *key) {
    if (!take(s, key)) {
        SPOIL(s, s->line, "this [%s] has no %s", s->name, key);
    }
}

static int take_required(section *s, const char *key, int min, int max) {
    require(s, key);
    return take_number(s, key, WHOLE(min, max), min);
}

// For an option of later Darknets that would change the result.
static void allow_only(section *s, const char *key, double value) {
    if (take_number(s, key, REAL(-1e9, 1e9), value) != value) {
        SPOIL(s, take(s, key)->line, "only %s=%g is supported", key, value);
    }
}

static const struct {
    const char *name;
    float slope;
} ACTIVATIONS[] = {{"linear", 1}, {"leaky", 0.1f}, {"relu", 0}, {nullptr, 0}};

static float take_slope(section *s) {
    const entry *found = take(s, "activation");
    for (int i = 0; found && ACTIVATIONS[i].name; i++) {
        if (strcasecmp(found->value, ACTIVATIONS[i].name) == 0) {
            return ACTIVATIONS[i].slope;
        }
    }
    if (found) {
        SPOIL(s, found->line, "activation '%.40s' is not supported; leaky, relu and linear are",
              found->value);
    }
    return 1;
}

// Appends the layers that `key` lists. A negative number counts back from this layer, `index`.
static void take_sources(section *s, const char *key, int index, ad_net_layer *layer) {
    double listed[AD_MAX_SOURCES];
    require(s, key);
    const int count = take_list(s, key, WHOLE(1 - index, index - 2), listed,
                                AD_MAX_SOURCES - layer->source_count);
    for (int i = 0; i < count; i++) {
        layer->sources[layer->source_count++] = (int)listed[i] + (listed[i] < 0 ? index : 1);
    }
}

static void read_convolution(section *s, ad_net_layer *layer) {
    layer->channels = take_required(s, "filters", 1, MOST_CHANNELS);
    const int size = take_number(s, "size", WHOLE(1, LARGEST_WINDOW), 1);
    const int stride = take_number(s, "stride", WHOLE(1, LARGEST_WINDOW), 1);
    const int padding = take_number(s, "padding", WHOLE(0, size - 1), 0);
    const bool half_padded = take_number(s, "pad", WHOLE(0, LARGEST_WINDOW), 0) != 0;
    layer->window = (ad_net_window){size, stride, half_padded ? size / 2 : padding};
    layer->groups = take_number(s, "groups", WHOLE(1, MOST_CHANNELS), 1);
    layer->normalised = take_number(s, "batch_normalize", WHOLE(0, 1), 0) != 0;
    require(s, "activation");
    layer->slope = take_slope(s);
    allow_only(s, "dilation", 1);
}

static void read_pool(section *s, ad_net_layer *layer) {
    const int stride = take_number(s, "stride", WHOLE(1, LARGEST_WINDOW), 1);
    const int size = take_number(s, "size", WHOLE(1, LARGEST_WINDOW), stride);
    const int padding = take_number(s, "padding", WHOLE(0, size - 1), size - 1);
    layer->window = (ad_net_window){size, stride, padding};
}

static void read_head(section *s, ad_yolo_head *head) {
    double sizes[2 * AD_MAX_ANCHORS] = {}, mask[AD_MAX_ANCHORS];
    head->classes = take_required(s, "classes", 1, AD_MAX_CLASSES);
    require(s, "anchors");
    const int numbers = take_list(s, "anchors", REAL(0.01, 1e5), sizes, 2 * AD_MAX_ANCHORS);
    const int pairs = take_number(s, "num", WHOLE(1, AD_MAX_ANCHORS), (numbers + 1) >> 1);
    if (numbers != 2 * pairs) {
        SPOIL(s, s->line, "%d anchors need %d numbers, and this [yolo] lists %d", pairs, 2 * pairs,
              numbers);
    }
    const int masked = take_list(s, "mask", WHOLE(0, pairs - 1), mask, AD_MAX_ANCHORS);
    head->anchor_count = masked ? masked : pairs;
    for (int i = 0; i < head->anchor_count; i++) {
        const int anchor = masked ? (int)mask[i] : i;
        head->anchors_px[i][0] = sizes[2 * anchor];
        head->anchors_px[i][1] = sizes[2 * anchor + 1];
    }
    head->reach = take_number(s, "scale_x_y", REAL(1, 3), 1);
    head->ignore_overlap = take_number(s, "ignore_thresh", REAL(0, 1), 0.5);
    head->assign_overlap = take_number(s, "iou_thresh", REAL(0, 1), 1);
    allow_only(s, "new_coords", 0);
}

// A key that is unknown here may change what the layer computes, unless it steers only training.
static void refuse_other_keys(section *s) {
    static const char *const harmless[] = {"stopbackward", "onlyforward",   "learning_rate",
                                           "dont_update",  "burnin_update", "train_only_bn"};
    for (size_t i = 0; i < sizeof harmless / sizeof *harmless; i++) {
        take(s, harmless[i]);
    }
    for (const entry *each = s->entries; each < s->entries + s->count; each++) {
        if (!each->taken) {
            SPOIL(s, each->line, "'%.40s' is not supported in [%s]", each->key, s->name);
        }
    }
}

static bool named(const section *s, const char *name, const char *short_name) {
    return strcmp(s->name, name) == 0 || strcmp(s->name, short_name) == 0;
}

static void read_layer(section *s, int index, ad_net_layer *layer) {
    *layer = (ad_net_layer){.line = s->line, .source_count = 1, .sources = {index - 1}};
    if (named(s, "convolutional", "conv")) {
        layer->kind = AD_LAYER_CONVOLUTION;
        read_convolution(s, layer);
    } else if (named(s, "maxpool", "max")) {
        layer->kind = AD_LAYER_MAX_POOL;
        read_pool(s, layer);
    } else if (strcmp(s->name, "route") == 0) {
        layer->kind = AD_LAYER_ROUTE;
        layer->source_count = 0;
        take_sources(s, "layers", index, layer);
    } else if (strcmp(s->name, "shortcut") == 0) {
        layer->kind = AD_LAYER_SHORTCUT;
        take_sources(s, "from", index, layer);
        if (take_slope(s) != 1) {
            SPOIL(s, s->line, "a [shortcut] must have activation=linear");
        }
    } else if (strcmp(s->name, "upsample") == 0) {
        layer->kind = AD_LAYER_UPSAMPLE;
        layer->window.stride = take_number(s, "stride", WHOLE(1, LARGEST_WINDOW), 2);
    } else if (strcmp(s->name, "dropout") == 0) {
        layer->kind = AD_LAYER_ROUTE; // it passes its input on
        return;
    } else if (strcmp(s->name, "yolo") == 0) {
        layer->kind = AD_LAYER_YOLO;
        read_head(s, &layer->head);
        return;
    } else {
        SPOIL(s, s->line,
              "[%.40s] is not supported; convolutional, maxpool, route, shortcut, "
              "upsample, dropout and yolo are",
              s->name);
    }
    refuse_other_keys(s);
}

static void read_input(section *s, ad_architecture *net) {
    if (!named(s, "network", "net")) {
        SPOIL(s, s->line, "a cfg file starts with [net], not [%.40s]", s->name);
    }
    net->width = take_required(s, "width", 1, AD_MAX_INPUT_SIDE);
    net->height = take_required(s, "height", 1, AD_MAX_INPUT_SIDE);
    net->layers[0] = (ad_net_layer){.channels = take_required(s, "channels", 1, 3)};
    if (net->layers[0].channels == 2) {
        SPOIL(s, s->line, "channels must be 1 (grey) or 3 (RGB)");
    }
}

static ad_status add_section(section *s, ad_architecture *net) {
    if (net->layer_count == AD_MAX_NET_LAYERS) {
        return REFUSE(s->line, s->error, "the network has more than the limit of %d layers",
                      AD_MAX_NET_LAYERS - 1);
    }
    if (net->layer_count == 0) {
        read_input(s, net);
    } else {
        read_layer(s, net->layer_count, &net->layers[net->layer_count]);
    }
    net->layer_count++;
    return s->status;
}

static char *lowered(char *text) {
    for (char *at = text; *at; at++) {
        *at = (char)tolower((unsigned char)*at);
    }
    return ad_trimmed(text);
}

static ad_status add_entry(section *s, char *line, int number) {
    if (!s->name || !strchr(line, '=')) {
        return REFUSE(number, s->error, "expected %s, found '%.40s'",
                      s->name ? "key=value or a [section]" : "[net]", line);
    }
    if (s->count == MOST_KEYS) {
        return REFUSE(number, s->error, "a section may have at most %d keys", MOST_KEYS);
    }
    const char *key = lowered(strsep(&line, "="));
    s->entries[s->count++] = (entry){key, ad_trimmed(line), number, false};
    return AD_OK;
}

static ad_status read_sections(ad_lines *lines, ad_architecture *net, ad_error *error) {
    section s = {.error = error};
    for (char *line; (line = ad_next_line(lines));) {
        line = ad_trimmed(strsep(&line, "#;"));
        const size_t length = strlen(line);
        if (length && line[0] == '[' && line[length - 1] == ']') {
            AD_TRY(s.name ? add_section(&s, net) : AD_OK);
            line[length - 1] = '\0';
            s = (section){.name = lowered(line + 1), .line = lines->number, .error = error};
        } else if (length) {
            AD_TRY(add_entry(&s, line, lines->number));
        }
    }
    return s.name ? add_section(&s, net) : AD_FAIL(error, AD_BAD_INPUT, "it has no [net] section");
}

ad_status ad_parse_cfg(const char *text, ad_architecture *net, ad_error *error) {
    *net = (ad_architecture){.layers = calloc(AD_MAX_NET_LAYERS, sizeof *net->layers)};
    char *copy = strdup(text);
    ad_lines lines = {.rest = copy};
    const ad_status status =
        copy && net->layers ? read_sections(&lines, net, error) : AD_OUT_OF_MEMORY(error);
    free(copy);
    return status == AD_OK ? ad_complete_architecture(net, error) : status;
}

static void write_convolution(FILE *stream, const ad_net_layer *layer) {
    int activation = 0;
    while (ACTIVATIONS[activation].slope != layer->slope) {
        activation++;
    }
    fprintf(stream,
            "[convolutional]\nbatch_normalize=%d\nfilters=%d\ngroups=%d\nsize=%d\nstride=%d\n"
            "padding=%d\nactivation=%s\n",
            layer->normalised, layer->channels, layer->groups, layer->window.size,
            layer->window.stride, layer->window.padding, ACTIVATIONS[activation].name);
}

static void write_sources(FILE *stream, const char *start, const ad_net_layer *layer, int first,
                          int index) {
    fputs(start, stream);
    for (int i = first; i < layer->source_count; i++) {
        fprintf(stream, "%d%c", layer->sources[i] - index,
                i + 1 < layer->source_count ? ',' : '\n');
    }
}

static void write_head(FILE *stream, const ad_yolo_head *head) {
    fprintf(stream, "[yolo]\nclasses=%d\nscale_x_y=%s\nignore_thresh=%s\niou_thresh=%s\nnum=%d\n",
            head->classes, ad_shortest(head->reach).text, ad_shortest(head->ignore_overlap).text,
            ad_shortest(head->assign_overlap).text, head->anchor_count);
    for (int i = 0; i < head->anchor_count; i++) {
        fprintf(stream, "%s%s,%s", i ? ", " : "anchors=", ad_shortest(head->anchors_px[i][0]).text,
                ad_shortest(head->anchors_px[i][1]).text);
    }
    fputc('\n', stream);
}

void ad_write_cfg(FILE *stream, const ad_architecture *net) {
    fprintf(stream, "[net]\nwidth=%d\nheight=%d\nchannels=%d\n", net->width, net->height,
            net->layers[0].channels);
    for (int i = 1; i < net->layer_count; i++) {
        const ad_net_layer *layer = &net->layers[i];
        const ad_net_window window = layer->window;
        if (layer->kind == AD_LAYER_CONVOLUTION) {
            write_convolution(stream, layer);
        } else if (layer->kind == AD_LAYER_MAX_POOL) {
            fprintf(stream, "[maxpool]\nsize=%d\nstride=%d\npadding=%d\n", window.size,
                    window.stride, window.padding);
        } else if (layer->kind == AD_LAYER_ROUTE && layer->sources[0] == 0) {
            fputs("[dropout]\n", stream); // no route can name the input
        } else if (layer->kind == AD_LAYER_ROUTE) {
            write_sources(stream, "[route]\nlayers=", layer, 0, i);
        } else if (layer->kind == AD_LAYER_SHORTCUT) {
            write_sources(stream, "[shortcut]\nfrom=", layer, 1, i);
        } else if (layer->kind == AD_LAYER_UPSAMPLE) {
            fprintf(stream, "[upsample]\nstride=%d\n", window.stride);
        } else {
            write_head(stream, &layer->head);
        }
    }
}
