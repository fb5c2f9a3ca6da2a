// The landing pad's drawing, which printing, rendering and alignment all read.
//
// A bold ring, whose gap points forward, shows from far away. Inside it is one large AprilTag, and
// on the corners of that tag's cells are nine small ones, so that a camera at touchdown still sees
// a whole tag. The ring's outer edge has radius 1, and forward is up the page.
#ifndef AD_VISION_PAD_H
#define AD_VISION_PAD_H

#include "vision/shape.h"

// The ring's outer diameter, which is what a pad's size means everywhere.
#define AD_DEFAULT_PAD_SIZE_M 0.64
#define AD_RING_INNER_RADIUS 0.82f

// An upright tag of the 36h11 family.
typedef struct ad_pad_tag {
    int id;
    float u, v, half; // of its black square
} ad_pad_tag;

enum { AD_PAD_TAG_COUNT = 10, AD_MAX_PAD_SHAPES = 3 + AD_PAD_TAG_COUNT * 38 };

// The large one is first.
extern const ad_pad_tag ad_pad_tags[AD_PAD_TAG_COUNT];

// Lists upright black and white shapes, to be painted in order, and returns how many. Only the
// first `tag_count` tags are drawn.
int ad_pad_shapes(int tag_count, ad_shape shapes[AD_MAX_PAD_SHAPES]);

// Makes `canvas` a grey square that the pad fills, with this level in its corners.
ad_status ad_paint_pad(int side, int tag_count, uint8_t corners, ad_image *canvas, ad_error *error);

#endif
