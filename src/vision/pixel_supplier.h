// For a frame whose pixels are made only when they are needed, as a renderer's can be.
#ifndef AD_VISION_PIXEL_SUPPLIER_H
#define AD_VISION_PIXEL_SUPPLIER_H

#include "core/image.h"

typedef struct ad_pixel_supplier {
    // Makes the pixels in a box, which may reach past the frame. nullptr: the frame is complete.
    void (*supply)(void *context, ad_box box);
    void *context;
} ad_pixel_supplier;

static inline void ad_ask_for_pixels(const ad_pixel_supplier *supplier, ad_box box) {
    if (supplier->supply) {
        supplier->supply(supplier->context, box);
    }
}

#endif
