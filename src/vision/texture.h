// A square drawing at every power-of-two size, laid out so that one load gives the four texels
// that a bilinear sample needs.
#ifndef AD_VISION_TEXTURE_H
#define AD_VISION_TEXTURE_H

#include "core/image.h"

enum { AD_SMALLEST_TEXTURE = 8, AD_LARGEST_TEXTURE = 1024 };

// The level with side s starts at 2 (size^2 - s^2), and has s + 1 rows of s + 1 entries. The bytes
// of entry (x, y), from the lowest, are texels (x-1, y-1), (x, y-1), (x-1, y) and (x, y).
typedef struct ad_texture {
    int size;
    uint32_t *corners; // release with free()
} ad_texture;

// `canvas` is grey and square, with a side that is a power of two. Its pixels are overwritten.
ad_status ad_make_texture(ad_image *canvas, ad_texture *texture, ad_error *error);

// The pad's drawing with its first `tag_count` tags, black outside the ring.
ad_status ad_make_pad_texture(int size, int tag_count, ad_texture *texture, ad_error *error);

#endif
