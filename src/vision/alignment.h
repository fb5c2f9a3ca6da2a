// Fits the pad's drawing to a patch by Gauss-Newton steps: its homography, and with it the blur and
// the tones, which would otherwise bias its size.
#ifndef AD_VISION_ALIGNMENT_H
#define AD_VISION_ALIGNMENT_H

#include "vision/pad_template.h"

typedef struct ad_alignment {
    ad_homography to_rays; // from the drawing
    float spread_px2[3];   // the blur's covariance in the frame: xx, xy and yy
    ad_tones tones;
    float outside;
    bool trusted; // it starts from the last frame's pad, or from one of the pad's tags
    // `to_rays` moved by one standard deviation along each of eight independent errors.
    ad_homography errors[AD_WARP_COUNT];
} ad_alignment;

// A start from nothing but a guess of the homography.
ad_alignment ad_start_alignment(const ad_homography *to_rays);

// Returns false if the fit runs away. Otherwise the patch's drawing, weight, gain and energy are
// left as they were before the last step.
bool ad_align(const ad_pad_template *template, ad_patch *patch, int max_steps, ad_alignment *fit);

// Draws the pad, and fills the patch's weight and each pixel's own gain and energy.
void ad_weigh_patch(const ad_pad_template *template, ad_patch *patch, const ad_alignment *fit);

// The drawing's view in a patch.
ad_view ad_view_in(const ad_patch *patch, const ad_alignment *fit);

// The ring's radius as an angle, were it a circle of the same area.
float ad_apparent_radius(const ad_homography *to_rays);

// Where the pad's forward points, clockwise from the top of the image.
float ad_apparent_heading(const ad_homography *to_rays);

#endif
