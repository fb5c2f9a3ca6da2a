// Three-vectors of lanes.
#ifndef AD_MATH_VEC3_H
#define AD_MATH_VEC3_H

#include "math/elementary.h"

typedef struct vec3 {
    real x, y, z;
} vec3;

AD_INLINE vec3 vec3_zero(void) {
    return (vec3){splat(0), splat(0), splat(0)};
}

AD_INLINE vec3 vec3_splat(const float v[3]) {
    return (vec3){splat(v[0]), splat(v[1]), splat(v[2])};
}

// Of the first lane.
static inline void ad_store_vec3(float to[3], vec3 v) {
    to[0] = lane_of(v.x, 0);
    to[1] = lane_of(v.y, 0);
    to[2] = lane_of(v.z, 0);
}

AD_INLINE vec3 add(vec3 a, vec3 b) {
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

AD_INLINE vec3 sub(vec3 a, vec3 b) {
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

AD_INLINE vec3 scale(vec3 a, real k) {
    return (vec3){a.x * k, a.y * k, a.z * k};
}

// a + k b
AD_INLINE vec3 add_scaled(vec3 a, vec3 b, real k) {
    return add(a, scale(b, k));
}

// Element by element: a diagonal matrix times a vector.
AD_INLINE vec3 per_axis(vec3 a, vec3 b) {
    return (vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

AD_INLINE real dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

AD_INLINE vec3 cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

AD_INLINE real norm(vec3 a) {
    return root(dot(a, a));
}

// False also where `a` is not a number.
AD_INLINE mask no_longer_than(vec3 a, real length) {
    return dot(a, a) <= length * length;
}

AD_INLINE vec3 pick_vec3(mask m, vec3 yes, vec3 no) {
    return (vec3){pick(m, yes.x, no.x), pick(m, yes.y, no.y), pick(m, yes.z, no.z)};
}

// Turned anticlockwise about z.
AD_INLINE vec3 turn_about_z(vec3 a, turn by) {
    return (vec3){by.cos * a.x - by.sin * a.y, by.sin * a.x + by.cos * a.y, a.z};
}

#endif
