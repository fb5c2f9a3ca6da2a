// Images with the boxes that a detector should find in them.
#ifndef AD_VISION_LABELLED_IMAGE_H
#define AD_VISION_LABELLED_IMAGE_H

#include "core/image.h"

enum { AD_MAX_OBJECTS = 1024 }; // in one image

typedef struct ad_object {
    int class_index;
    ad_box box_px;
    bool optional; // a detector may find it or not
} ad_object;

typedef struct ad_labelled_image {
    ad_image image;
    ad_object *objects;
    int object_count;
    const ad_box *decoys; // things that look like objects and are not
    int decoy_count;
} ad_labelled_image;

typedef struct ad_labelled_images {
    ad_labelled_image *items;
    int count;
} ad_labelled_images;

#endif
