// Flat shapes, and painting them into a grey image. The pad and the ground are drawn with these.
#ifndef AD_VISION_SHAPE_H
#define AD_VISION_SHAPE_H

#include "core/image.h"

// In drawing coordinates: u to the right and v down, each from -1 to 1 across the drawing.
typedef struct ad_shape {
    bool round; // a disc of radius `half_u`; otherwise a rectangle
    float u, v; // of the centre
    float half_u, half_v;
    float angle_rad; // clockwise
    float tone;      // reflectance, from 0 to 1
    float clearness; // how much of what lies below shows through
} ad_shape;

// `canvas` is square and grey.
void ad_paint_shape(ad_image *canvas, const ad_shape *shape);

#endif
