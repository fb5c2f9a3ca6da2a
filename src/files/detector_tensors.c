// Our own format: safetensors, whose metadata holds the cfg and the class names.
#include "files/detector_formats.h"

#include "core/error.h"
#include "core/text_stream.h"
#include "files/class_names.h"
#include "files/darknet_cfg.h"
#include "files/decimal.h"
#include "files/safetensors.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static const char FORMAT[] = "aerodock-detector", VERSION[] = "1";

enum { MOST_TENSORS_A_LAYER = 5 };

typedef char tensor_name[32];

// Every tensor of a model, in the order of its parameters, which they point into.
typedef struct tensor_list {
    size_t count;
    ad_tensor tensors[MOST_TENSORS_A_LAYER * AD_MAX_NET_LAYERS];
    tensor_name names[MOST_TENSORS_A_LAYER * AD_MAX_NET_LAYERS];
} tensor_list;

static ad_tensor *add_vector(tensor_list *list, int index, const char *part, size_t length,
                             const float *values) {
    char *name = list->names[list->count];
    snprintf(name, sizeof(tensor_name), "layer%d.%s", index - 1, part);
    list->tensors[list->count] = (ad_tensor){name, AD_F32, 1, {length}, values};
    return &list->tensors[list->count++];
}

// nullptr without memory. Use free().
static tensor_list *list_tensors(const ad_detector_model *model) {
    tensor_list *list = calloc(1, sizeof *list);
    const ad_net_layer *layers = model->architecture.layers;
    for (int i = 1; list && i < model->architecture.layer_count; i++) {
        const ad_net_layer *layer = &layers[i];
        const size_t filters = layer->channels;
        if (layer->kind != AD_LAYER_CONVOLUTION) {
            continue;
        }
        add_vector(list, i, "bias", filters, model->parameters + layer->biases);
        if (layer->normalised) {
            add_vector(list, i, "scale", filters, model->parameters + layer->scales);
            add_vector(list, i, "mean", filters, model->parameters + layer->means);
            add_vector(list, i, "variance", filters, model->parameters + layer->variances);
        }
        ad_tensor *weight =
            add_vector(list, i, "weight", filters, model->parameters + layer->weights);
        weight->rank = 4;
        weight->shape[1] = layers[layer->sources[0]].channels / layer->groups;
        weight->shape[2] = weight->shape[3] = layer->window.size;
    }
    return list;
}

typedef struct checksum {
    char text[9];
} checksum;

// Safetensors has no check of its own, and a changed weight would pass for a worse detector.
static checksum checksum_of(const ad_detector_model *model, const char *cfg) {
    const size_t bytes = model->architecture.parameter_count * sizeof(float);
    const uint32_t of_cfg = crc32_z(0, (const Bytef *)cfg, strlen(cfg));
    checksum sum;
    snprintf(sum.text, sizeof sum.text, "%08x",
             (uint32_t)crc32_z(of_cfg, (const Bytef *)model->parameters, bytes));
    return sum;
}

static bool says(const ad_safetensors *file, const char *key, const char *value) {
    const char *found = ad_safetensors_metadata(file, key);
    return found && strcmp(found, value) == 0;
}

static ad_status read_tensors(const ad_safetensors *file, ad_detector_model *model,
                              ad_error *error) {
    tensor_list *list = list_tensors(model);
    ad_status status = list ? AD_OK : AD_OUT_OF_MEMORY(error);
    for (size_t i = 0; status == AD_OK && i < list->count; i++) {
        status = ad_safetensors_read(file, list->tensors[i], (void *)list->tensors[i].data, error);
    }
    free(list);
    return status;
}

static ad_status read_range(const ad_safetensors *file, const char *key, float range[2],
                            ad_error *error) {
    const char *text = ad_safetensors_metadata(file, key);
    float values[3] = {};
    if (text && ad_scan_vector(text, values) != 2) {
        return AD_FAIL(error, AD_BAD_INPUT, "it is damaged: its %s are not two numbers", key);
    }
    memcpy(range, values, 2 * sizeof *range);
    return AD_OK;
}

// Before any memory is taken on the cfg's word.
static ad_status check_size(const ad_safetensors *file, const ad_architecture *net,
                            ad_error *error) {
    size_t held = 0;
    for (size_t i = 0; i < file->count; i++) {
        held += ad_tensor_bytes(&file->tensors[i]) / sizeof(float);
    }
    return held >= net->parameter_count
               ? AD_OK
               : AD_FAIL(error, AD_BAD_INPUT,
                         "it is damaged: its network has %zu parameters, and its tensors hold %zu",
                         net->parameter_count, held);
}

static ad_status read_model(const ad_safetensors *file, ad_detector_model *model, ad_error *error) {
    const char *cfg = ad_safetensors_metadata(file, "cfg");
    const char *names = ad_safetensors_metadata(file, "classes");
    if (says(file, "format", FORMAT) && !says(file, "version", VERSION)) {
        return AD_FAIL(error, AD_BAD_INPUT, "its format is not version %s; update aerodock",
                       VERSION);
    }
    if (!says(file, "format", FORMAT) || !cfg || !names) {
        return AD_FAIL(error, AD_BAD_INPUT, "it holds tensors, but not an aerodock detector");
    }
    AD_TRY(ad_parse_cfg(cfg, &model->architecture, error));
    AD_TRY(check_size(file, &model->architecture, error));
    AD_TRY(ad_equip_detector(model, error));
    AD_TRY(read_tensors(file, model, error));
    if (!says(file, "crc32", checksum_of(model, cfg).text)) {
        return AD_FAIL(error, AD_BAD_INPUT, "it is damaged: its checksum does not match");
    }
    model->info.built_in_pad = says(file, "pad", "built-in");
    AD_TRY(read_range(file, "levels", model->scope.levels, error));
    AD_TRY(read_range(file, "sizes", model->scope.sizes, error));
    ad_class_names listed = {};
    ad_status status = ad_parse_class_names(names, &listed, error);
    status = status == AD_OK ? ad_name_classes(model, &listed, error) : status;
    ad_free_class_names(&listed);
    return status;
}

ad_status ad_parse_detector_tensors(const char *bytes, size_t size, ad_detector_model *model,
                                    ad_error *error) {
    ad_safetensors file;
    AD_TRY(ad_safetensors_parse(bytes, size, &file, error));
    const ad_status status = read_model(&file, model, error);
    ad_safetensors_free(&file);
    return status;
}

static void write_names(FILE *stream, const ad_detector_model *model) {
    for (int i = 0; i < model->info.class_count; i++) {
        fprintf(stream, "%s\n", model->info.class_names[i]);
    }
}

ad_status ad_write_detector_tensors(FILE *stream, const ad_detector_model *model, ad_error *error) {
    ad_text_stream memory;
    AD_TRY(ad_open_text(&memory, error));
    ad_write_cfg(memory.stream, &model->architecture);
    fputc('\0', memory.stream);
    write_names(memory.stream, model);
    char *texts; // the cfg, a zero, and the names
    AD_TRY(ad_close_text(&memory, AD_OK, &texts, error));
    tensor_list *list = list_tensors(model);
    ad_status status = list ? AD_OK : AD_OUT_OF_MEMORY(error);
    if (list) {
        const checksum sum = checksum_of(model, texts);
        char levels[32], sizes[32];
        snprintf(levels, sizeof levels, "%g,%g", model->scope.levels[0], model->scope.levels[1]);
        snprintf(sizes, sizeof sizes, "%g,%g", model->scope.sizes[0], model->scope.sizes[1]);
        const ad_metadata metadata[] = {
            {"format", FORMAT},  {"version", VERSION},
            {"crc32", sum.text}, {"pad", model->info.built_in_pad ? "built-in" : "own"},
            {"cfg", texts},      {"classes", texts + strlen(texts) + 1},
            {"levels", levels},  {"sizes", sizes},
        };
        status = ad_safetensors_write(stream, list->tensors, list->count, metadata,
                                      sizeof metadata / sizeof *metadata, error);
    }
    free(list);
    free(texts);
    return status;
}
