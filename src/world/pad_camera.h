// The `model` camera: what a detector would report of the pad, without drawing a picture. It is
// fixed to the body and looks along -z, with the image's width along y.
#ifndef AD_WORLD_PAD_CAMERA_H
#define AD_WORLD_PAD_CAMERA_H

#include "math/vec3.h"

typedef struct ad_pad_camera {
    float half_width, half_height; // tangents of the half angles of view
    float max_range_m;             // where the pad spans the fewest pixels that can be detected
    float bearing_noise;           // of the pad's centre, as a share of the focal length
    float range_noise;             // as a share of the range
} ad_pad_camera;

// `pad` is the pad's centre from the camera, in the body's axes.
AD_INLINE mask pad_in_view(const ad_pad_camera *camera, vec3 pad) {
    return (absolute(pad.x) < -pad.z * camera->half_height) &
           (absolute(pad.y) < -pad.z * camera->half_width) &
           (dot(pad, pad) <= camera->max_range_m * camera->max_range_m);
}

// Where the camera puts a pad that is in view. `noise` is standard normal.
AD_INLINE vec3 measure_pad(const ad_pad_camera *camera, vec3 pad, vec3 noise) {
    const real shift = pad.z * camera->bearing_noise;
    const vec3 ray = {pad.x + shift * noise.x, pad.y + shift * noise.y, pad.z};
    return scale(ray, 1.0f + camera->range_noise * noise.z);
}

#endif
