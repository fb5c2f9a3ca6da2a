// The whole pipeline, from a frame to the pads in it. `detect` and rendered landings both run it.
//
// The network proposes boxes. For the built-in pad, each box is searched, aligned to the pad's
// drawing and verified, and only what passes is reported. Another model's boxes are reported as
// they are.
#ifndef AD_VISION_PAD_FINDER_H
#define AD_VISION_PAD_FINDER_H

#include "vision/detector.h"
#include "vision/pad_pose.h"
#include "vision/pixel_supplier.h"

enum { AD_MAX_PADS = 300 };

// For a lens without a calibration. No metres are reported then, so it matters little.
#define AD_ASSUMED_VIEW_RAD (70 * AD_RAD_PER_DEG)

typedef struct ad_found_pad {
    ad_detection detection; // a pad that was followed keeps the score that it was found with
    ad_pad_pose pose;
    bool followed; // from the frame before, without the network
} ad_found_pad;

// They belong to the finder, and last until its next run.
typedef struct ad_found_pads {
    const ad_found_pad *items;
    int count;
} ad_found_pads;

typedef struct ad_finder_settings {
    ad_lens lens;    // of the frame's size
    float size_m;    // of the pad
    float threshold; // on the network's score; 0 for the default
    bool follow;     // whether this frame follows the last one, in a video
    ad_pixel_supplier supplier;
} ad_finder_settings;

// One for each thread. The model must outlive it.
typedef struct ad_pad_finder ad_pad_finder;

ad_status ad_pad_finder_create(const ad_detector_model *model, ad_pad_finder **finder,
                               ad_error *error);
void ad_pad_finder_destroy(ad_pad_finder *finder);

// The frame is grey or RGB.
ad_status ad_find_pads(ad_pad_finder *finder, const ad_image *frame,
                       const ad_finder_settings *settings, ad_found_pads *found, ad_error *error);

#endif
