// Turns a scene of flat surfaces into a camera's grey frame: lens, blur, then sensor.
#ifndef AD_VISION_RENDERER_H
#define AD_VISION_RENDERER_H

#include "vision/raster.h"

enum { AD_MAX_SURFACES = 80 };

// A photograph behind everything else. Frame pixel (x, y) shows its point
// (left + x step_x, top + y step_y).
typedef struct ad_backdrop {
    const ad_image *photo; // grey; nullptr leaves an even sky
    float left, top, step_x, step_y;
    float light; // of its white
} ad_backdrop;

typedef struct ad_scene {
    ad_lens lens;
    ad_surface surfaces[AD_MAX_SURFACES]; // the nearest first
    int surface_count;
    ad_backdrop backdrop;
    ad_blur blur;
    ad_sensor sensor;
} ad_scene;

// One thread's working memory. It starts zeroed.
typedef struct ad_renderer {
    ad_lens lens; // that `rays` were cast for
    ad_rays rays; // through the frame and AD_MAX_BLUR_REACH pixels around it
    float *light, *spare;
} ad_renderer;

// Adds a surface behind the others, given all but its place, which `to_rays` gives in metres.
// Leaves out one that is not in view.
void ad_add_surface(ad_scene *scene, const ad_homography *to_rays, ad_surface surface);

// Gives `frame` the lens's size and renders a window of it, or all of it if `window` is nullptr. A
// pixel's value does not depend on the window.
ad_status ad_render(ad_renderer *renderer, const ad_scene *scene, const ad_window *window,
                    ad_image *frame, ad_error *error);

void ad_free_renderer(ad_renderer *renderer);

#endif
