// A small part of a frame as planes of floats, in which the pad's drawing is compared with it.
#ifndef AD_VISION_PATCH_H
#define AD_VISION_PATCH_H

#include "vision/raster.h"

// A patch shows up to AD_PATCH_SPAN pixels each way, and a margin that blur may spill into.
enum { AD_PATCH_SPAN = 160, AD_PATCH_MARGIN = 8 };

// Every plane has the shape of `rays`.
typedef struct ad_patch {
    int step;      // a pixel is the mean of this many of the frame's, each way
    int left, top; // in its own pixels, from the frame's corner
    int span;      // of the box that it was cut for, likewise
    ad_lens lens;  // for pixels of its size
    ad_rays rays;
    float *grey;                                             // from 0 to 1, slightly smoothed
    float *valid;                                            // 1 inside the frame, and 0 outside
    float *drawing, *rival, *weight, *gain, *energy, *spare; // for those who compare
    float *memory;
} ad_patch;

ad_status ad_make_patch(ad_patch *patch, ad_error *error);
void ad_free_patch(ad_patch *patch);

// Lays the patch over a box inside the frame, at the smallest step that brings the box within
// `span` pixels.
void ad_place_patch(ad_patch *patch, const ad_lens *lens, ad_box box, int span);

// What ad_fill_patch() reads, as far as it is inside the frame.
ad_box ad_patch_in_frame(const ad_patch *patch);

// The frame is grey.
void ad_fill_patch(ad_patch *patch, const ad_image *frame);

// Blurs a plane in place with `octaves` passes of 1-2-1, each twice as wide as the last, up to 4.
void ad_smooth_plane(const ad_patch *patch, float *plane, int octaves);

// How a flat drawing shows in a patch.
typedef struct ad_view {
    ad_homography to_rays;
    float outside; // the tone around the drawing's disc
    ad_blur blur;
} ad_view;

// Paints and blurs into `*plane`, which may change places with the spare one.
void ad_draw_in_patch(ad_patch *patch, const ad_texture *texture, const ad_view *view,
                      float **plane);

#endif
