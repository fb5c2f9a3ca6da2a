// What a detector was trained for, and whether the frames that it is shown lie within that.
#ifndef AD_VISION_DETECTOR_SCOPE_H
#define AD_VISION_DETECTOR_SCOPE_H

#include "vision/labelled_image.h"

// The least and the most in the photos that it learned from. Zeros for a detector that learned from
// renders, which cover every size by day and night, or that came without a record.
typedef struct ad_detector_scope {
    float levels[2]; // an image's mean, from 0 to 255
    float sizes[2];  // the root of a box's share of its image's area
} ad_detector_scope;

ad_detector_scope ad_scope_of(const ad_labelled_images *photos);

// False for grey that is stored as red, green and blue.
bool ad_has_colour(const ad_image *image);

// Each gives the words for how it lies outside the scope, or nullptr.
const char *ad_frame_outside_scope(const ad_detector_scope *scope, const ad_image *frame);
const char *ad_box_outside_scope(const ad_detector_scope *scope, const ad_image *frame, ad_box box);

#endif
