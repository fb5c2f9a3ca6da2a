// The loops over a patch that compare it with the pad's drawing, at the widest lanes that the CPU
// has.
#ifndef AD_VISION_MATCH_H
#define AD_VISION_MATCH_H

#include "vision/patch.h"

// The drawing, blurred and sampled around rings. Each ring is stored twice over, so that all its
// turns from any angle lie side by side.
enum { AD_TURNS = 48, AD_RINGS = 64 };
typedef struct ad_polar_drawing {
    float rings[AD_RINGS][2 * AD_TURNS];
} ad_polar_drawing;

// Pixels of a patch, padded to the grain with ones that lie far away.
enum { AD_MAX_SPOTS = 1600 };
typedef struct ad_spots {
    float x[AD_MAX_SPOTS], y[AD_MAX_SPOTS], grey[AD_MAX_SPOTS];
    int count;
} ad_spots;

// Maps a spot, less the centre, into the drawing's unit disc.
typedef struct ad_ellipse {
    float x, y, to_disc[2][2];
} ad_ellipse;

// A pixel's grey is gain (offset + t + curve t (1 - t)), where t is the blurred drawing. The gain
// varies over the patch, with shadows and vignetting; the curve stands for gamma and clipping.
typedef struct ad_tones {
    float offset, curve;
} ad_tones;

// What one step of alignment solves for. The warp is a small homography on rays that are measured
// from `middle` in units of `reach`.
enum {
    AD_WARP = 0,
    AD_WARP_COUNT = 8,
    AD_SPREAD = AD_WARP_COUNT, // the blur's covariance: xx, xy and yy
    AD_GAIN = AD_SPREAD + 3,
    AD_OFFSET,
    AD_CURVE,
    AD_OUTSIDE,
    AD_UNKNOWNS,
};

typedef struct ad_linearisation {
    float middle[2], reach;
    ad_homography from_rays;
    ad_tones tones;
    float edge_width; // of the blurred rim, in the drawing's units
    float outlier;    // a residual this large, in grey, counts half
} ad_linearisation;

// The lower triangle of J'J, for a Jacobian whose last column is the residual.
typedef struct ad_normal_equations {
    double sums[AD_UNKNOWNS + 1][AD_UNKNOWNS + 1];
    double pixels;
} ad_normal_equations;

// Weighted sums over the patch. With d the drawing less its rival, and e the residual, as tones:
typedef struct ad_comparison {
    float pixels;
    float residual;   // of e^2
    float noise;      // the part of that which pixel noise explains
    float difference; // of d^2
    float lean;       // of d e
    float doubt;      // of d^2 e^2
    float sharpness;  // of d^4
} ad_comparison;

typedef struct ad_match_kernels {
    // The best normalised correlation of the spots with the drawing at any turn, and that turn.
    float (*correlate)(const ad_polar_drawing *drawing, const ad_spots *spots,
                       const ad_ellipse *ellipse, int *best);
    // Fills `weight`, and `gain` and `energy`, whose ratio once smoothed is the gain.
    void (*weigh)(const ad_patch *patch, const ad_linearisation *at);
    void (*linearise)(const ad_patch *patch, const ad_linearisation *at, ad_normal_equations *to);
    ad_comparison (*compare)(const ad_patch *patch, ad_tones tones);
} ad_match_kernels;

const ad_match_kernels *ad_widest_match_kernels(void);

#endif
