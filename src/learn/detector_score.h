// Average precision, as PASCAL VOC (all points) and COCO (overlaps from 0.5 to 0.95) define it.
#ifndef AD_LEARN_DETECTOR_SCORE_H
#define AD_LEARN_DETECTOR_SCORE_H

#include "vision/detector.h"
#include "vision/labelled_image.h"

// Low enough to trace the whole curve of precision against recall.
#define AD_SCORING_THRESHOLD 0.002f

// The objects and detections of many images. Starts zeroed.
typedef struct ad_box_tally {
    struct ad_mark *marks;
    size_t count, room;
    int images;
} ad_box_tally;

ad_status ad_tally_image(ad_box_tally *tally, const ad_object *objects, int count,
                         ad_detections found, ad_error *error);

typedef struct ad_detector_score {
    int images, objects;
    double ap50, ap50_95;     // means over the classes that have objects
    double precision, recall; // at the threshold, with an overlap of 0.5
} ad_detector_score;

// Frees the tally.
ad_detector_score ad_settle_tally(ad_box_tally *tally, float threshold);

ad_status ad_score_on_photos(const ad_detector_model *model, const ad_labelled_images *photos,
                             ad_detector_score *score, ad_error *error);

// Frames of 640x480, a fifth of them without a pad.
typedef struct ad_render_trial {
    uint64_t seed, first_index;
    int frames;
    bool night;
    const ad_image *backgrounds; // grey; if there are any, every other frame is over one
    int background_count;
} ad_render_trial;

enum { AD_CLEAR_PAD_PX = 24 };

typedef struct ad_render_scores {
    ad_detector_score all;
    ad_detector_score clear; // pads narrower than AD_CLEAR_PAD_PX are optional
} ad_render_scores;

ad_status ad_score_on_renders(const ad_detector_model *model, const ad_render_trial *trial,
                              ad_render_scores *scores, ad_error *error);

#endif
