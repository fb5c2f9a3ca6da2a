// Running a YOLOv3 network on an image. A model is constant and may be shared; each thread that
// uses it makes its own detector. files/detector_file.h loads models.
#ifndef AD_VISION_DETECTOR_H
#define AD_VISION_DETECTOR_H

#include "core/image.h"

typedef struct ad_detection {
    int class_index;
    float score;   // objectness times the class's probability
    ad_box box_px; // in the source image, which it may reach past
} ad_detection;

typedef struct ad_detector_model ad_detector_model;

// What a model says of itself. The strings last as long as the model.
typedef struct ad_detector_info {
    int width, height, channels; // of the network's input; 1 is grey and 3 is RGB
    int class_count;
    const char *const *class_names; // the classes' numbers, if the model came without names
    bool built_in_pad;              // trained on renders of the pad that `aerodock pad` prints
    float threshold;                // the score that suits most uses
} ad_detector_info;

const ad_detector_info *ad_detector_model_info(const ad_detector_model *model);
void ad_detector_model_free(ad_detector_model *model);

typedef struct ad_detector ad_detector;

// The model must outlive the detector. Takes some milliseconds, so keep one for many frames.
ad_status ad_detector_create(const ad_detector_model *model, ad_detector **detector,
                             ad_error *error);
void ad_detector_destroy(ad_detector *detector);

// Best first. They belong to the detector and last until its next run.
typedef struct ad_detections {
    const ad_detection *items;
    int count;
} ad_detections;

// Finds what scores above `threshold`, less the boxes that overlap a better one of their class.
// The image may have any size, and be grey or RGB. Runs on the calling thread.
ad_status ad_detector_run(ad_detector *detector, const ad_image *image, float threshold,
                          ad_detections *found, ad_error *error);

#endif
