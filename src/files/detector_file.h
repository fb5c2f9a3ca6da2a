// Detector models on disk: our safetensors files, and Darknet's cfg and weights.
#ifndef AD_FILES_DETECTOR_FILE_H
#define AD_FILES_DETECTOR_FILE_H

#include "vision/detector.h"

struct ad_architecture;

// Each path may be nullptr or "".
typedef struct ad_detector_paths {
    const char *model; // safetensors or Darknet weights; without it, the shipped model
    const char *cfg;   // goes with Darknet weights
    const char *names; // class names for Darknet weights, one a line
} ad_detector_paths;

// Release the model with ad_detector_model_free().
ad_status ad_load_detector(const ad_detector_paths *paths, ad_detector_model **model,
                           ad_error *error);

// A network without weights, from a Darknet cfg file or, without `path`, the shipped one. Release
// `net->layers` with free(), even after a failure.
ad_status ad_load_cfg(const char *path, struct ad_architecture *net, ad_error *error);

// As safetensors, with the cfg and the class names inside.
ad_status ad_save_detector(const ad_detector_model *model, const char *path, ad_error *error);

#endif
