// Training a detector on renders of the built-in pad, on photos, or on both. On one type of CPU the
// result depends only on the inputs and the seed, and not on the number of threads.
#ifndef AD_LEARN_DETECTOR_TRAINING_H
#define AD_LEARN_DETECTOR_TRAINING_H

#include "core/progress.h"
#include "vision/detector_model.h"
#include "vision/labelled_image.h"

#include <stdio.h>

enum { AD_DETECTOR_BATCH = 16 }; // mosaics in a step

// Draws the parameters, then copies those of every layer that `start` has in the same shape. A
// first layer for grey serves for colour, and the reverse. `start` may be nullptr.
void ad_start_detector(ad_detector_model *model, const ad_detector_model *start, uint64_t seed);

typedef struct ad_detector_training {
    bool renders;              // whose pad is class 0
    ad_labelled_images photos; // may be empty
    int steps;
    float rate; // of learning, at its peak
    uint64_t seed;
    int threads; // from 1
    FILE *curve; // gets the smoothed loss as CSV, at up to 500 steps; may be nullptr
    ad_progress progress;
} ad_detector_training;

ad_status ad_train_detector(ad_detector_model *model, const ad_detector_training *training,
                            ad_error *error);

#endif
