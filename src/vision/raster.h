// The loops over pixels that rendering and alignment share, at the widest lanes that the CPU has.
#ifndef AD_VISION_RASTER_H
#define AD_VISION_RASTER_H

#include "vision/plane.h"
#include "vision/texture.h"

// Rows of floats are a multiple of this long, so that loops at any width need no tail.
enum { AD_RASTER_GRAIN = 16 };

// Blur reaches no further than this from a pixel.
enum { AD_MAX_BLUR_REACH = 32 };

static inline int ad_round_to_grain(int count) {
    return (count + AD_RASTER_GRAIN - 1) / AD_RASTER_GRAIN * AD_RASTER_GRAIN;
}

// The rays through a grid of pixels.
typedef struct ad_rays {
    float *x, *y;
    int width, height; // rows are `width` apart
} ad_rays;

typedef enum ad_outline { AD_ENDLESS, AD_DISC, AD_SQUARE } ad_outline;

// Something flat in view, which reaches from -1 to 1 in its own coordinates. It sends
// `light` + `texture_light` x texture to the camera. A shadow is a dark surface that is partly
// clear.
typedef struct ad_surface {
    ad_homography from_rays;
    ad_outline outline;
    float pixel_u, pixel_v; // what a pixel spans in those coordinates, at a depth (1/W) of 1
    float softness;         // the width of its edge, likewise
    float opacity;
    float light, texture_light;
    const ad_texture *texture; // may be nullptr; repeats as in mirrors
    ad_window bounds;          // in the grid of rays
} ad_surface;

typedef struct ad_blur {
    float sigma_px;           // of the optics
    float streak_x, streak_y; // how far the image moves during the exposure, in pixels
} ad_blur;

// From light to grey levels. A light of 1 fills a pixel.
typedef struct ad_sensor {
    float vignette;               // the loss of light per squared ray
    float flare;                  // stray light, everywhere
    float shot_noise, read_noise; // standard deviations, at full light and in the dark
    float linearity;              // 0: a gamma of 2; 1: no gamma
    uint32_t noise_seed;
} ad_sensor;

typedef struct ad_raster_kernels {
    // Fills the rays through pixel (left + column + 1/2, top + row + 1/2).
    void (*cast)(const ad_lens *lens, float left, float top, const ad_rays *rays);
    // Paints surfaces, the nearest first, over what `light` holds for this window of the rays.
    // The window's columns start and end on the grain.
    void (*paint)(const ad_surface *surfaces, int count, const ad_rays *rays, ad_window window,
                  float *light);
    // to[i] is the sum of weights[k] from[i + offsets[k]], for i below `length`.
    void (*convolve)(const float *from, const int *offsets, const float *weights, int taps,
                     size_t length, float *to);
    // Turns `count` pixels of a row into grey levels; `first` indexes the first in `rays`.
    void (*develop)(const ad_sensor *sensor, const ad_rays *rays, size_t first, const float *light,
                    int count, uint8_t *levels);
} ad_raster_kernels;

const ad_raster_kernels *ad_widest_raster_kernels(void);

// Sets where a surface is, and how large a pixel is on it.
void ad_place_surface(ad_surface *surface, const ad_homography *to_rays, float focal_px);

void ad_fill_plane(float *plane, size_t length, float value);

// How many pixels away the blur can take light from.
int ad_blur_reach(const ad_blur *blur);

// Blurs `light` with the help of `spare`, and returns the one that holds the result. Pixels within
// the blur's reach of an edge are left meaningless.
float *ad_apply_blur(const ad_blur *blur, float *light, float *spare, int width, int height);

#endif
