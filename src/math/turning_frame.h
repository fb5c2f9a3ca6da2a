// The frame of a carrier in a steady level turn, where its track curves away behind it.
#ifndef AD_MATH_TURNING_FRAME_H
#define AD_MATH_TURNING_FRAME_H

#include "math/vec3.h"

typedef struct track_position {
    vec3 straightened; // along the track, to its left, and up; within half a lap
    turn heading;      // of the track there, from the carrier's
} track_position;

// `curvature` is 1 / radius, positive in a left turn, and not zero.
static inline track_position along_track(vec3 point, float curvature) {
    const real sine = curvature * point.x;
    const real cosine = 1.0f - curvature * point.y;
    const real radii = root(square(sine) + square(cosine)) + 1e-20f;
    // The radius less the distance from the turn's centre, without subtracting the two.
    const real left =
        (2.0f * point.y - curvature * (square(point.x) + square(point.y))) / (1.0f + radii);
    return (track_position){{angle_of(sine, cosine) / curvature, left, point.z},
                            {sine / radii, cosine / radii}};
}

#endif
