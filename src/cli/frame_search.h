// The part of `detect` that threads share out: finding the pads in a frame, and drawing them on it.
#ifndef AD_CLI_FRAME_SEARCH_H
#define AD_CLI_FRAME_SEARCH_H

#include "files/frame_source.h"
#include "vision/pad_finder.h"

typedef struct search_plan {
    const ad_detector_model *model;
    ad_finder_settings settings; // but for the lens and `follow`
    ad_lens *calibration;        // or nullptr; one of no stated size takes that of the first frame
    bool tracks;
    const char *pictures; // the folder for annotated frames, or nullptr
} search_plan;

// What one thread keeps from frame to frame, and what it made of the last. It starts as zeros.
typedef struct frame_search {
    ad_pad_finder *finder;
    ad_image picture;
    ad_found_pads found;
    char picture_path[PATH_MAX];
    ad_status status; // the source's reading of the frame, to begin with
    bool skipped;     // the frame was bad, which does not stop the others
    ad_error error;
} frame_search;

// `number` counts the frames of all inputs.
void search_frame(const search_plan *plan, ad_frame_source *source, int64_t number,
                  frame_search *search);
void free_frame_search(frame_search *search);

#endif
