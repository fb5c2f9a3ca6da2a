// Draws what was found onto a frame.
#ifndef AD_VISION_ANNOTATION_H
#define AD_VISION_ANNOTATION_H

#include "vision/pad_finder.h"

// Makes `picture` a colour copy of the frame, with each box in its class's colour, a cross on each
// centre, and a line along each pad's forward.
ad_status ad_annotate(const ad_image *frame, ad_found_pads found, ad_image *picture,
                      ad_error *error);

#endif
