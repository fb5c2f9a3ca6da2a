// Our own raw fp32 outputs, for tests/cli/test_export.py to compare exported models with.
//   reference policy FILE < states > actions and gains
//   reference detector FILE CFG WIDTH HEIGHT < pixels > each head's logits, then its boxes
// An empty FILE is the shipped model.
#include "core/error.h"
#include "files/detector_file.h"
#include "files/policy_file.h"
#include "vision/detector_model.h"
#include "vision/yolo.h"

#include <stdio.h>
#include <stdlib.h>

static ad_status run_policy(const char *path, ad_error *error) {
    ad_policy *policy;
    AD_TRY(ad_policy_load(path, &policy, error));
    const ad_field_gains *field = &policy->interface.field;
    for (docking_error state; fread(&state, sizeof state, 1, stdin) == 1;) {
        real actions[AD_AXIS_GAINS];
        policy_actions(policy, state, actions);
        const field_scales scales = scales_for_actions(&policy->interface, actions);
        const vec3 gains[] = {per_axis(scales.attraction, vec3_splat(field->attraction_per_s)),
                              per_axis(scales.repulsion, vec3_splat(field->repulsion_per_s))};
        fwrite(actions, sizeof actions, 1, stdout);
        fwrite(gains, sizeof gains, 1, stdout);
    }
    free(policy);
    return AD_OK;
}

static void write_heads(const ad_network *net) {
    for (int i = 1; i < net->architecture->layer_count; i++) {
        if (net->architecture->layers[i].kind != AD_LAYER_YOLO) {
            continue;
        }
        const ad_yolo_grid grid = ad_grid_of(net, i, 0);
        fwrite(grid.logits, sizeof(float), ad_map_count(&net->outputs[i]), stdout);
        for (int slot = 0; slot < grid.slots; slot++) {
            const ad_box box = ad_slot_box(&grid, slot);
            fwrite(&box, sizeof box, 1, stdout);
        }
    }
}

static ad_status run_network(ad_network *net, const float *parameters, ad_error *error) {
    AD_TRY(ad_network_set_parameters(net, parameters, error));
    const size_t size = ad_map_count(&net->outputs[0]);
    uint8_t *pixels = malloc(size);
    const bool complete = pixels && fread(pixels, size, 1, stdin) == 1;
    if (complete) {
        ad_network_set_image(net, 0, pixels);
    }
    free(pixels);
    AD_TRY(complete ? ad_network_forward(net, error) : AD_FAIL(error, AD_BAD_INPUT, "no image"));
    write_heads(net);
    return AD_OK;
}

static ad_status run_detector(char **words, ad_error *error) {
    ad_detector_model *model;
    AD_TRY(ad_load_detector(&(ad_detector_paths){words[0], words[1], NULL}, &model, error));
    const ad_network_shape shape = {1, (int)strtol(words[3], nullptr, 10),
                                    (int)strtol(words[2], nullptr, 10), AD_PRECISION_FP32, false};
    ad_network net;
    ad_status status = ad_network_init(&net, &model->architecture, shape, error);
    status = status == AD_OK ? run_network(&net, model->parameters, error) : status;
    ad_network_free(&net);
    ad_detector_model_free(model);
    return status;
}

int main(int count, char **words) {
    ad_error error = {"see the top of tests/embedded/reference.c for the arguments"};
    const ad_status status = count == 3   ? run_policy(words[2], &error)
                             : count == 6 ? run_detector(words + 2, &error)
                                          : AD_BAD_INPUT;
    if (status != AD_OK) {
        fprintf(stderr, "%s\n", error.message);
    }
    return status;
}
