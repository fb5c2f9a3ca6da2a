// The hazard boundary: quadratic Bezier segments in the carrier's plane of symmetry (eq. 5).
#ifndef AD_DESIGN_BOUNDARY_H
#define AD_DESIGN_BOUNDARY_H

#include "aerodock/status.h"
#include "math/prism.h"

enum { AD_MAX_SEGMENTS = 19 };

typedef struct ad_plane_point {
    float x, z; // metres forward of and above the wing's centre
} ad_plane_point;

// Segment i runs from point 2i, by control point 2i + 1, to point 2i + 2; the last one ends at
// point 0.
typedef struct ad_boundary {
    int segment_count;
    ad_plane_point points[2 * AD_MAX_SEGMENTS];
    float half_width_m;
} ad_boundary;

// The paper's outline (section 6), for its carrier of 65 t and 40 m span.
ad_boundary ad_paper_boundary(void);

float ad_boundary_area(const ad_boundary *boundary);

// A prism that contains the boundary and stands at most `tolerance_m` outside it.
ad_status ad_boundary_prism(const ad_boundary *boundary, float tolerance_m, ad_prism *prism,
                            ad_error *error);

#endif
