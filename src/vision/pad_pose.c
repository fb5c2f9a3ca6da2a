#include "vision/pad_pose.h"

#include "math/vec3.h"

#include <math.h>

// Errors that the residuals do not show, such as a tone curve unlike ours.
#define CENTRE_FLOOR_PX 0.04f
#define RANGE_FLOOR 0.001f
// A detector's box is off by about this share of its size.
#define BOX_ERROR 0.08f

// The drawing's u and v axes, each split along and across the line of sight.
typedef struct sighting {
    vec3 centre, sight, across[2];
    float along[2];
    float radius; // the ring's, at the homography's scale
} sighting;

// Whatever its tilt, one diameter of a circle is square to the line of sight, and shows at its full
// length (Collins and Bartoli, infinitesimal plane-based pose estimation).
static sighting sighting_of(const ad_homography *h) {
    sighting s = {.centre = {h->m[0][2], h->m[1][2], h->m[2][2]}};
    s.sight = scale(s.centre, 1 / norm(s.centre));
    for (int k = 0; k < 2; k++) {
        const vec3 axis = {h->m[0][k], h->m[1][k], h->m[2][k]};
        s.along[k] = dot(axis, s.sight);
        s.across[k] = add_scaled(axis, s.sight, -s.along[k]);
    }
    const float uu = dot(s.across[0], s.across[0]), vv = dot(s.across[1], s.across[1]);
    s.radius = sqrtf(0.5f * (uu + vv) + hypotf(0.5f * (uu - vv), dot(s.across[0], s.across[1])));
    return s;
}

static vec3 position_of(const ad_homography *h, float size_m) {
    const sighting s = sighting_of(h);
    return scale(s.centre, 0.5f * size_m / s.radius);
}

// Perspective tells a near pad's tilt. A far one's comes from foreshortening, and only its sign
// from perspective.
static void orient(const ad_homography *h, ad_pad_pose *pose) {
    sighting s = sighting_of(h);
    if (s.radius < 0.15f * norm(s.centre)) {
        const float u = sqrtf(greater(0, square(s.radius) - dot(s.across[0], s.across[0])));
        const float v =
            copysignf(sqrtf(greater(0, square(s.radius) - dot(s.across[1], s.across[1]))),
                      -dot(s.across[0], s.across[1]));
        const float sign = copysignf(1, u * s.along[0] + v * s.along[1]);
        s.along[0] = sign * u;
        s.along[1] = sign * v;
    }
    const vec3 right = add_scaled(s.across[0], s.sight, s.along[0]);
    const vec3 back = add_scaled(s.across[1], s.sight, s.along[1]);
    const vec3 up = cross(back, right);
    ad_store_vec3(pose->forward, scale(back, -1 / norm(back)));
    ad_store_vec3(pose->up, scale(up, 1 / norm(up)));
    pose->heading_rad = ad_apparent_heading(h);
    pose->oriented = true;
}

static void add_error(ad_pad_pose *pose, vec3 error) {
    const float e[3] = {error.x, error.y, error.z};
    for (int i = 0; i < 9; i++) {
        pose->covariance_m2[i / 3][i % 3] += e[i / 3] * e[i % 3];
    }
}

static ad_pad_pose pose_at(vec3 position, const ad_lens *lens, float centre_sd_px,
                           float range_share) {
    const vec2 centre =
        pixel_of_ray(lens, (vec2){position.x / position.z, position.y / position.z});
    ad_pad_pose pose = {.centre_px = {centre.x, centre.y}};
    ad_store_vec3(pose.position_m, position);
    add_error(&pose, (vec3){centre_sd_px * position.z / lens->focal_x, 0, 0});
    add_error(&pose, (vec3){0, centre_sd_px * position.z / lens->focal_y, 0});
    add_error(&pose, scale(position, range_share));
    return pose;
}

ad_pad_pose ad_pose_of_alignment(const ad_alignment *fit, const ad_lens *lens, float size_m) {
    const vec3 position = position_of(&fit->to_rays, size_m);
    ad_pad_pose pose = pose_at(position, lens, CENTRE_FLOOR_PX, RANGE_FLOOR);
    orient(&fit->to_rays, &pose);
    for (const ad_homography *moved = fit->errors; moved < fit->errors + AD_WARP_COUNT; moved++) {
        add_error(&pose, sub(position_of(moved, size_m), position));
        pose.heading_sd_rad =
            hypotf(pose.heading_sd_rad, wrap_angle(ad_apparent_heading(moved) - pose.heading_rad));
    }
    return pose;
}

ad_pad_pose ad_pose_of_box(ad_box box, const ad_lens *lens, float size_m) {
    const vec2 middle = {box.left + 0.5f * box.width, box.top + 0.5f * box.height};
    const vec2 ray = ray_of_pixel(lens, middle);
    const float width = ray_of_pixel(lens, (vec2){box.left + box.width, middle.y}).x -
                        ray_of_pixel(lens, (vec2){box.left, middle.y}).x;
    const float height = ray_of_pixel(lens, (vec2){middle.x, box.top + box.height}).y -
                         ray_of_pixel(lens, (vec2){middle.x, box.top}).y;
    const vec3 position = scale((vec3){ray.x, ray.y, 1}, size_m / greater(width, height));
    return pose_at(position, lens, 0.5f * BOX_ERROR * greater(box.width, box.height), BOX_ERROR);
}

void ad_find_bearing(const ad_pad_pose *pose, float bearing_rad[2]) {
    bearing_rad[0] = atan2f(pose->position_m[0], pose->position_m[2]);
    bearing_rad[1] = atan2f(pose->position_m[1], pose->position_m[2]);
}
