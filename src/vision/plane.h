// Planes seen by the camera, and the homographies between them and its rays.
#ifndef AD_VISION_PLANE_H
#define AD_VISION_PLANE_H

#include "core/image.h"
#include "math/vec3.h"
#include "vision/lens.h"

// Maps (x, y) to (X/W, Y/W), where (X, Y, W) is `m` times (x, y, 1).
typedef struct ad_homography {
    float m[3][3];
} ad_homography;

// Whole pixels: columns from `left` up to `right`, and rows from `top` up to `bottom`.
typedef struct ad_window {
    int left, top, right, bottom;
} ad_window;

AD_INLINE real homography_row(const ad_homography *h, int row, vec2 point) {
    return h->m[row][0] * point.x + (h->m[row][1] * point.y + h->m[row][2]);
}

AD_INLINE vec2 map_point(const ad_homography *h, vec2 point) {
    const real depth = 1.0f / homography_row(h, 2, point);
    return (vec2){homography_row(h, 0, point) * depth, homography_row(h, 1, point) * depth};
}

ad_homography ad_invert_homography(const ad_homography *h);

// Applies `first` and then `second`.
ad_homography ad_chain_homographies(const ad_homography *first, const ad_homography *second);

// The box around the part of a plane's disc of this radius that shows in the image, or within
// `margin_px` of it. It has no width if nothing does.
ad_box ad_disc_bounds(const ad_lens *lens, const ad_homography *to_rays, float radius,
                      float margin_px);

#endif
