#include "vision/plane.h"

#include <math.h>

ad_homography ad_invert_homography(const ad_homography *h) {
    double cofactors[3][3], determinant = 0;
    for (int i = 0; i < 3; i++) {
        const float *a = h->m[(i + 1) % 3], *b = h->m[(i + 2) % 3];
        for (int j = 0; j < 3; j++) {
            const int k = (j + 1) % 3, l = (j + 2) % 3;
            cofactors[i][j] = (double)a[k] * b[l] - (double)a[l] * b[k];
        }
        determinant += h->m[i][0] * cofactors[i][0];
    }
    ad_homography inverse;
    for (int i = 0; i < 9; i++) {
        inverse.m[i / 3][i % 3] = (float)(cofactors[i % 3][i / 3] / determinant);
    }
    return inverse;
}

ad_homography ad_chain_homographies(const ad_homography *first, const ad_homography *second) {
    ad_homography both = {};
    for (int i = 0; i < 9; i++) {
        for (int k = 0; k < 3; k++) {
            both.m[i / 3][i % 3] += second->m[i / 3][k] * first->m[k][i % 3];
        }
    }
    return both;
}

enum { RIM_POINTS = 32, MAX_CORNERS = RIM_POINTS + 8 };

// Corners in the camera's frame.
typedef struct polygon {
    vec3 corners[MAX_CORNERS];
    int count;
} polygon;

// Keeps the part of a convex polygon that lies on the side of a plane through the camera that
// `inward` points to (Sutherland and Hodgman).
static void clip(polygon *shape, vec3 inward) {
    polygon kept = {.count = 0};
    for (int i = 0; i < shape->count && kept.count < MAX_CORNERS - 1; i++) {
        const vec3 a = shape->corners[i], b = shape->corners[(i + 1) % shape->count];
        const float from = dot(a, inward), to = dot(b, inward);
        if (from > 0) {
            kept.corners[kept.count++] = a;
        }
        if ((from > 0) != (to > 0)) {
            kept.corners[kept.count++] = add_scaled(a, sub(b, a), from / (from - to));
        }
    }
    *shape = kept;
}

// Clips to a rectangle of rays that holds the image, whichever way the lens bends its edges.
static void clip_to_view(polygon *shape, const ad_lens *lens, float margin_px) {
    const vec2 low = {-margin_px, -margin_px};
    const vec2 high = {lens->width + margin_px, lens->height + margin_px};
    const vec2 first = ray_of_pixel(lens, low), last = ray_of_pixel(lens, high);
    clip(shape, (vec3){1, 0, -lesser(first.x, (low.x - lens->centre_x) / lens->focal_x) + 0.03f});
    clip(shape, (vec3){0, 1, -lesser(first.y, (low.y - lens->centre_y) / lens->focal_y) + 0.03f});
    clip(shape, (vec3){-1, 0, greater(last.x, (high.x - lens->centre_x) / lens->focal_x) + 0.03f});
    clip(shape, (vec3){0, -1, greater(last.y, (high.y - lens->centre_y) / lens->focal_y) + 0.03f});
}

ad_box ad_disc_bounds(const ad_lens *lens, const ad_homography *to_rays, float radius,
                      float margin_px) {
    polygon rim = {.count = RIM_POINTS};
    const turn step = turn_of(2 * AD_PI / RIM_POINTS);
    vec3 at = {radius * 1.003f, 0, 0}; // the polygon then has the disc's area
    for (int i = 0; i < RIM_POINTS; i++) {
        const vec2 point = {at.x, at.y};
        rim.corners[i] =
            (vec3){homography_row(to_rays, 0, point), homography_row(to_rays, 1, point),
                   homography_row(to_rays, 2, point)};
        at = turn_about_z(at, step);
    }
    clip_to_view(&rim, lens, margin_px);
    vec2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (int i = 0; i < rim.count; i++) {
        const vec3 corner = rim.corners[i];
        const vec2 pixel = pixel_of_ray(lens, (vec2){corner.x / corner.z, corner.y / corner.z});
        low = (vec2){lesser(pixel.x, low.x), lesser(pixel.y, low.y)};
        high = (vec2){greater(pixel.x, high.x), greater(pixel.y, high.y)};
    }
    low = (vec2){greater(low.x, -margin_px), greater(low.y, -margin_px)};
    high =
        (vec2){lesser(high.x, lens->width + margin_px), lesser(high.y, lens->height + margin_px)};
    const bool shows = high.x > low.x && high.y > low.y;
    return shows ? (ad_box){low.x, low.y, high.x - low.x, high.y - low.y} : (ad_box){};
}
