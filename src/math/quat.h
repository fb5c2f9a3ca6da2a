// Attitudes of lanes. A quaternion turns body vectors into world vectors. The world's z is up; a
// body's x is forward, its y left and its z up.
#ifndef AD_MATH_QUAT_H
#define AD_MATH_QUAT_H

#include "math/vec3.h"

typedef struct quat {
    real w;
    vec3 v;
} quat;

// A body's axes in the world: the columns of its rotation matrix.
typedef struct axes {
    vec3 x, y, z;
} axes;

// Level, and turned anticlockwise from the world's x.
AD_INLINE quat quat_of_heading(real heading) {
    const turn half = turn_of(0.5f * heading);
    return (quat){half.cos, {splat(0), splat(0), half.sin}};
}

// a + k b
AD_INLINE quat quat_add_scaled(quat a, quat b, real k) {
    return (quat){a.w + b.w * k, add_scaled(a.v, b.v, k)};
}

AD_INLINE real quat_dot(quat a, quat b) {
    return a.w * b.w + dot(a.v, b.v);
}

AD_INLINE quat quat_scale(quat q, real k) {
    return (quat){q.w * k, scale(q.v, k)};
}

AD_INLINE quat quat_unit(quat q) {
    return quat_scale(q, 1.0f / root(quat_dot(q, q)));
}

AD_INLINE quat pick_quat(mask m, quat yes, quat no) {
    return (quat){pick(m, yes.w, no.w), pick_vec3(m, yes.v, no.v)};
}

// How fast `q` changes while the body turns at `rate` about its own axes.
AD_INLINE quat quat_slope(quat q, vec3 rate) {
    const vec3 half = scale(rate, splat(0.5f));
    return (quat){-dot(q.v, half), add_scaled(cross(q.v, half), half, q.w)};
}

// Turned by a small angle about the body's own axes.
AD_INLINE quat quat_nudged(quat q, vec3 angle) {
    return quat_unit(quat_add_scaled(q, quat_slope(q, angle), splat(1)));
}

// The body's z in the world.
AD_INLINE vec3 up_of(quat q) {
    const vec3 twice = add(q.v, q.v);
    return (vec3){twice.x * q.v.z + twice.y * q.w, twice.y * q.v.z - twice.x * q.w,
                  1.0f - (twice.x * q.v.x + twice.y * q.v.y)};
}

AD_INLINE axes axes_of(quat q) {
    const vec3 twice = add(q.v, q.v);
    const vec3 x = {1.0f - (twice.y * q.v.y + twice.z * q.v.z), twice.x * q.v.y + twice.z * q.w,
                    twice.x * q.v.z - twice.y * q.w};
    const vec3 z = up_of(q);
    return (axes){x, cross(z, x), z};
}

AD_INLINE vec3 to_world(const axes *body, vec3 a) {
    return add_scaled(add_scaled(scale(body->x, a.x), body->y, a.y), body->z, a.z);
}

AD_INLINE vec3 to_body(const axes *body, vec3 a) {
    return (vec3){dot(body->x, a), dot(body->y, a), dot(body->z, a)};
}

// Roll, pitch and yaw in the aerospace order, for people to read.
static inline vec3 euler_angles(quat q) {
    const axes body = axes_of(q);
    return (vec3){angle_of(body.y.z, body.z.z),
                  angle_of(-body.x.z, root(square(body.x.x) + square(body.x.y))),
                  angle_of(body.x.y, body.x.x)};
}

#endif
