// Where a pad is, in the camera's frame: x to the right, y down and z along the view.
#ifndef AD_VISION_PAD_POSE_H
#define AD_VISION_PAD_POSE_H

#include "vision/alignment.h"

typedef struct ad_pad_pose {
    float centre_px[2];
    float position_m[3];
    float covariance_m2[3][3];
    // Only the built-in pad shows the rest.
    bool oriented;
    float heading_rad; // of the pad's forward, clockwise from the top of the image
    float heading_sd_rad;
    float forward[3], up[3]; // a far pad's tilt may come out mirrored about the line of sight
} ad_pad_pose;

// For a pad whose ring is `size_m` across.
ad_pad_pose ad_pose_of_alignment(const ad_alignment *fit, const ad_lens *lens, float size_m);

// For any pad, from its box alone: `size_m` is its longest extent in the image.
ad_pad_pose ad_pose_of_box(ad_box box, const ad_lens *lens, float size_m);

// To the right of the camera's axis, and below it.
void ad_find_bearing(const ad_pad_pose *pose, float bearing_rad[2]);

#endif
