// OpenCV's camera model. The camera's frame has x to the right, y down and z along the view; a ray
// is (x/z, y/z). Pixel coordinates are those of core/image.h, which are OpenCV's plus a half.
#ifndef AD_VISION_LENS_H
#define AD_VISION_LENS_H

#include "math/elementary.h"

typedef struct ad_lens {
    int width, height;
    float focal_x, focal_y, centre_x, centre_y; // in pixels
    float k1, k2, p1, p2, k3, k4, k5, k6;       // OpenCV's distortion coefficients, in its order
} ad_lens;

typedef struct vec2 {
    real x, y;
} vec2;

// Without distortion, and `width_rad` across.
static inline ad_lens ideal_lens(int width, int height, float width_rad) {
    const turn half = turn_of(splat(0.5f * width_rad));
    const float focal = 0.5f * width * lane_of(half.cos / half.sin, 0);
    return (ad_lens){width, height, focal, focal, 0.5f * width, .centre_y = 0.5f * height};
}

// With a second term that keeps the corners from folding back.
static inline void bend_lens(ad_lens *lens, float k1) {
    lens->k1 = k1;
    lens->k2 = 0.9f * k1 * k1;
}

AD_INLINE real radial_stretch(const ad_lens *lens, real r2) {
    return (1.0f + r2 * (lens->k1 + r2 * (lens->k2 + r2 * lens->k3))) /
           (1.0f + r2 * (lens->k4 + r2 * (lens->k5 + r2 * lens->k6)));
}

// How fast the distorted radius grows with the ray's. The model holds only while it is positive.
AD_INLINE real radial_slope(const ad_lens *lens, real r2) {
    return 101.0f * radial_stretch(lens, r2 * (1.01f * 1.01f)) - 100.0f * radial_stretch(lens, r2);
}

AD_INLINE vec2 pixel_of_ray(const ad_lens *lens, vec2 ray) {
    const real r2 = ray.x * ray.x + ray.y * ray.y;
    const real stretch = radial_stretch(lens, r2) + 2.0f * (lens->p1 * ray.y + lens->p2 * ray.x);
    return (vec2){lens->centre_x + lens->focal_x * (ray.x * stretch + lens->p2 * r2),
                  lens->centre_y + lens->focal_y * (ray.y * stretch + lens->p1 * r2)};
}

enum { AD_RAY_STEPS = 7 };

// The ray if there were no distortion.
AD_INLINE vec2 first_ray(const ad_lens *lens, vec2 pixel) {
    const float per_x = 1 / lens->focal_x, per_y = 1 / lens->focal_y;
    return (vec2){(pixel.x - lens->centre_x) * per_x, (pixel.y - lens->centre_y) * per_y};
}

// A step of Newton's method along the radius, and a fixed-point step across it.
AD_INLINE vec2 better_ray(const ad_lens *lens, vec2 pixel, vec2 ray) {
    const float per_x = 1 / lens->focal_x, per_y = 1 / lens->focal_y;
    const vec2 reached = pixel_of_ray(lens, ray);
    const vec2 miss = {(pixel.x - reached.x) * per_x, (pixel.y - reached.y) * per_y};
    const real r2 = ray.x * ray.x + ray.y * ray.y + 1e-12f;
    const real across = 1.0f / greater(splat(0.2f), radial_stretch(lens, r2));
    const real along = 1.0f / greater(splat(0.2f), radial_slope(lens, r2));
    const real outward = (along - across) * (miss.x * ray.x + miss.y * ray.y) / r2;
    return (vec2){ray.x + across * miss.x + outward * ray.x,
                  ray.y + across * miss.y + outward * ray.y};
}

AD_INLINE vec2 ray_of_pixel(const ad_lens *lens, vec2 pixel) {
    vec2 ray = first_ray(lens, pixel);
    for (int i = 0; i < AD_RAY_STEPS; i++) {
        ray = better_ray(lens, pixel, ray);
    }
    return ray;
}

#endif
