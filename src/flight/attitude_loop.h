// The attitude loop under every position controller. Errors are taken on the rotation itself, not
// on Euler angles, and tilt apart from heading, for which a multirotor has far less torque.
#ifndef AD_FLIGHT_ATTITUDE_LOOP_H
#define AD_FLIGHT_ATTITUDE_LOOP_H

#include "math/quat.h"

// For roll, pitch and yaw.
typedef struct ad_attitude_loop {
    float rate_per_angle[3];
    float max_rate_radps[3];
    float torque_per_rate[3];
    float max_torque_nm[3];
} ad_attitude_loop;

AD_INLINE real axis_torque(const ad_attitude_loop *loop, int axis, real error, real rate) {
    const float max_rate = loop->max_rate_radps[axis];
    const real wanted_rate = clamp(error * loop->rate_per_angle[axis], -max_rate, max_rate);
    return clamp((wanted_rate - rate) * loop->torque_per_rate[axis], -loop->max_torque_nm[axis],
                 loop->max_torque_nm[axis]);
}

// The torque that turns the body's z towards `lean` and its x towards `heading`.
AD_INLINE vec3 attitude_torque(const ad_attitude_loop *loop, const axes *body, vec3 rate, vec3 lean,
                               turn heading) {
    const vec3 wanted_up = scale(to_body(body, lean), 1.0f / norm(lean));
    const real heading_error = body->x.x * heading.sin - body->x.y * heading.cos;
    return (vec3){axis_torque(loop, 0, -wanted_up.y, rate.x),
                  axis_torque(loop, 1, wanted_up.x, rate.y),
                  axis_torque(loop, 2, heading_error, rate.z)};
}

#endif
