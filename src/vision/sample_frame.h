// Random labelled frames, for training a detector and for measuring the pipeline.
//
//     ad_make_scenery(seed, &scenery, error);   // once; threads share it
//     ad_renderer renderer = {};               // one for each thread
//     ad_render_sample(&scenery, &renderer, &request, &frame, &label, error);
#ifndef AD_VISION_SAMPLE_FRAME_H
#define AD_VISION_SAMPLE_FRAME_H

#include "vision/deck_scene.h"

// A frame is a pure function of this and the scenery. Pads span from a 45th of the frame's width to
// five times it, and are tilted by up to 40 degrees. A frame narrower than 640 pixels shows what
// one of 640 would after shrinking, with less blur and noise.
typedef struct ad_sample_request {
    uint64_t seed, index;
    int width, height;
    bool night; // near-infrared
    bool with_pad;
    const ad_image *background; // grey; a random part of it replaces the ground. May be nullptr
} ad_sample_request;

enum { AD_MAX_SAMPLE_DECOYS = 5 };

// All but `lens` and the decoys are zero without a pad.
typedef struct ad_sample_label {
    ad_lens lens;
    ad_box box_px;       // around the part of the ring's disc that is in the frame
    float centre_px[2];  // always in the frame
    float diameter_px;   // as it would be if it faced the camera
    float position_m[3]; // in the camera's frame, for a pad of the default size
    float forward[3];    // likewise
    int decoy_count;     // markings that are not the pad; the platform may hide them
    ad_box decoys_px[AD_MAX_SAMPLE_DECOYS];
} ad_sample_label;

// `frame` is zeroed or holds an earlier image, and comes back grey.
ad_status ad_render_sample(const ad_scenery *scenery, ad_renderer *renderer,
                           const ad_sample_request *request, ad_image *frame,
                           ad_sample_label *label, ad_error *error);

#endif
