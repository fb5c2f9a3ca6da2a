// What a detector model holds, for the code that loads, trains, saves or exports one.
#ifndef AD_VISION_DETECTOR_MODEL_H
#define AD_VISION_DETECTOR_MODEL_H

#include "nn/architecture.h"
#include "vision/detector.h"
#include "vision/detector_scope.h"

// Starts zeroed.
typedef struct ad_class_names {
    int count;
    char **names;
} ad_class_names;

// Appends a copy of `name`, or the class's number if that is nullptr.
ad_status ad_add_class_name(ad_class_names *list, const char *name, ad_error *error);
void ad_free_class_names(ad_class_names *list);

struct ad_detector_model {
    ad_detector_info info;
    ad_architecture architecture;
    float *parameters;
    // Darknet's weights expect the image stretched to the cfg's size, by bilinear samples. Ours
    // keep its proportions at about that area, and average the pixels.
    bool stretches;
    ad_class_names classes;
    ad_detector_scope scope;
};

// Fills `info` from the architecture, with numbers for names, and makes zeroed parameters.
ad_status ad_equip_detector(ad_detector_model *model, ad_error *error);

// Exchanges the model's names for these, if they are as many.
ad_status ad_name_classes(ad_detector_model *model, ad_class_names *list, ad_error *error);

// Makes an equipped model with the layers of `like`, but these classes and input channels. Free it
// even after a failure.
ad_status ad_new_detector_model(const ad_architecture *like, int classes, int channels,
                                ad_detector_model **model, ad_error *error);

#endif
