#include "vision/detector_model.h"

#include "core/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

ad_status ad_add_class_name(ad_class_names *list, const char *name, ad_error *error) {
    if (list->count == AD_MAX_CLASSES) {
        return AD_FAIL(error, AD_BAD_INPUT, "there are more than the limit of %d classes",
                       AD_MAX_CLASSES);
    }
    char number[16];
    snprintf(number, sizeof number, "%d", list->count);
    list->names = list->names ? list->names : calloc(AD_MAX_CLASSES, sizeof(char *));
    if (list->names) {
        list->names[list->count] = strdup(name ? name : number);
    }
    if (!list->names || !list->names[list->count]) {
        return AD_OUT_OF_MEMORY(error);
    }
    list->count++;
    return AD_OK;
}

void ad_free_class_names(ad_class_names *list) {
    for (int i = 0; i < list->count; i++) {
        free(list->names[i]);
    }
    free(list->names);
    *list = (ad_class_names){};
}

ad_status ad_equip_detector(ad_detector_model *model, ad_error *error) {
    const ad_architecture *net = &model->architecture;
    while (model->classes.count < net->classes) {
        AD_TRY(ad_add_class_name(&model->classes, nullptr, error));
    }
    model->info = (ad_detector_info){
        .width = net->width,
        .height = net->height,
        .channels = net->layers[0].channels,
        .class_count = net->classes,
        .class_names = (const char *const *)model->classes.names,
        .threshold = 0.3f,
    };
    model->parameters = calloc(net->parameter_count + 1, sizeof(float));
    return model->parameters ? AD_OK : AD_OUT_OF_MEMORY(error);
}

ad_status ad_name_classes(ad_detector_model *model, ad_class_names *list, ad_error *error) {
    const ad_class_names before = model->classes;
    if (list->count != before.count) {
        return AD_FAIL(error, AD_BAD_INPUT, "it names %d classes, and the network has %d",
                       list->count, before.count);
    }
    model->classes = *list;
    model->info.class_names = (const char *const *)list->names;
    *list = before;
    return AD_OK;
}

ad_status ad_new_detector_model(const ad_architecture *like, int classes, int channels,
                                ad_detector_model **model, ad_error *error) {
    *model = calloc(1, sizeof **model);
    ad_net_layer *layers = calloc(like->layer_count, sizeof *layers);
    if (!*model || !layers) {
        free(layers);
        return AD_OUT_OF_MEMORY(error);
    }
    ad_architecture *net = &(*model)->architecture;
    *net = *like;
    net->layers = memcpy(layers, like->layers, like->layer_count * sizeof *layers);
    layers[0].channels = channels;
    for (int i = 1; i < net->layer_count; i++) {
        if (layers[i].kind == AD_LAYER_YOLO) {
            layers[i].head.classes = classes;
            layers[i - 1].channels = layers[i].head.anchor_count * (AD_YOLO_CLASSES + classes);
        }
    }
    AD_TRY(ad_complete_architecture(net, error));
    return ad_equip_detector(*model, error);
}

const ad_detector_info *ad_detector_model_info(const ad_detector_model *model) {
    return &model->info;
}

void ad_detector_model_free(ad_detector_model *model) {
    if (model) {
        ad_free_class_names(&model->classes);
        free(model->parameters);
        free(model->architecture.layers);
        free(model);
    }
}
