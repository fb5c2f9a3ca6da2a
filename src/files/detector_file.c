#include "files/detector_file.h"

#include "core/error.h"
#include "files/class_names.h"
#include "files/darknet_cfg.h"
#include "files/detector_formats.h"
#include "files/embedded.h"
#include "files/file.h"
#include "files/text_lines.h"

#include <math.h>
#include <stdlib.h>

static const size_t MOST_WEIGHTS_BYTES = AD_MAX_PARAMETERS * sizeof(float) + 2 * AD_MAX_CFG_BYTES;

static bool given(const char *path) {
    return path && *path;
}

ad_status ad_load_cfg(const char *path, ad_architecture *net, ad_error *error) {
    *net = (ad_architecture){};
    if (!given(path)) {
        return ad_parse_cfg(ad_find_embedded("models/detector.cfg")->data, net, error);
    }
    char *text;
    AD_TRY(ad_read_text_file(path, AD_MAX_CFG_BYTES, &text, error));
    const ad_status status = ad_parse_cfg(text, net, error);
    free(text);
    return ad_in_file(path, status, error);
}

static ad_status read_names(const char *path, ad_detector_model *model, ad_error *error) {
    ad_class_names names = {};
    ad_status status = ad_read_class_names(path, &names, error);
    if (status == AD_OK) {
        status = ad_in_file(path, ad_name_classes(model, &names, error), error);
    }
    ad_free_class_names(&names);
    return status;
}

static ad_status check_values(const ad_detector_model *model, ad_error *error) {
    for (int i = 1; i < model->architecture.layer_count; i++) {
        const ad_net_layer *layer = &model->architecture.layers[i];
        for (size_t at = layer->biases; at < layer->weights + layer->weight_count; at++) {
            const float value = model->parameters[at];
            const bool variance = at >= layer->variances && at < layer->weights;
            if (!isfinite(value) || (variance && value < 0)) {
                return AD_FAIL(error, AD_BAD_INPUT,
                               "layer %d has a %s of %g: the weights are damaged, or for another "
                               "network",
                               i - 1, variance ? "variance" : "parameter", value);
            }
        }
    }
    return AD_OK;
}

static ad_status parse_weights(const ad_bytes *file, bool with_cfg, ad_detector_model *model,
                               ad_error *error) {
    const bool safetensors = file->size > 8 && file->data[8] == '{';
    if (safetensors && with_cfg) {
        return AD_FAIL(error, AD_BAD_INPUT, "it holds its own network; leave out --cfg");
    }
    if (!safetensors && !with_cfg) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "it is not a safetensors file; if it holds Darknet weights, add --cfg FILE");
    }
    AD_TRY(safetensors ? ad_parse_detector_tensors(file->data, file->size, model, error)
                       : ad_parse_darknet_weights(file->data, file->size, model, error));
    return check_values(model, error);
}

static ad_status read_weights(const ad_detector_paths *paths, ad_detector_model *model,
                              ad_error *error) {
    AD_TRY(given(paths->cfg) ? ad_load_cfg(paths->cfg, &model->architecture, error) : AD_OK);
    ad_bytes file;
    AD_TRY(ad_read_file(paths->model, MOST_WEIGHTS_BYTES, &file, error));
    const ad_status status = parse_weights(&file, given(paths->cfg), model, error);
    free(file.data);
    return ad_in_file(paths->model, status, error);
}

static ad_status fill_model(const ad_detector_paths *paths, ad_detector_model *model,
                            ad_error *error) {
    if (given(paths->model)) {
        AD_TRY(read_weights(paths, model, error));
    } else if (given(paths->cfg)) {
        return AD_FAIL(error, AD_BAD_INPUT, "%s describes a network, but no weights go with it",
                       paths->cfg);
    } else {
        const ad_embedded *shipped = ad_find_embedded("models/detector.safetensors");
        AD_TRY(ad_parse_detector_tensors(shipped->data, shipped->size, model, error));
    }
    return given(paths->names) ? read_names(paths->names, model, error) : AD_OK;
}

ad_status ad_load_detector(const ad_detector_paths *paths, ad_detector_model **model,
                           ad_error *error) {
    ad_detector_model *made = calloc(1, sizeof *made);
    const ad_status status = made ? fill_model(paths, made, error) : AD_OUT_OF_MEMORY(error);
    if (status == AD_OK) {
        *model = made;
    } else {
        ad_detector_model_free(made);
    }
    return status;
}

ad_status ad_save_detector(const ad_detector_model *model, const char *path, ad_error *error) {
    ad_output output;
    AD_TRY(ad_output_open(&output, path, error));
    const ad_status status = ad_write_detector_tensors(output.stream, model, error);
    return ad_output_finish(&output, ad_in_file(path, status, error), error);
}
