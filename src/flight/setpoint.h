// What passes between a multirotor's sensors, its guidance and its autopilot. Vectors are in a
// level frame with z up, unless they say otherwise.
#ifndef AD_FLIGHT_SETPOINT_H
#define AD_FLIGHT_SETPOINT_H

#include "math/quat.h"

// What a vehicle measures of itself.
typedef struct own_motion {
    vec3 velocity; // over the ground
    quat attitude;
    vec3 rate; // about the body's axes
} own_motion;

// Where guidance wants it. The position is relative, so no origin has to be shared.
typedef struct setpoint {
    vec3 position_error; // wanted minus actual
    vec3 velocity, acceleration;
    real power; // 1 in flight; less while the weight goes onto the legs; 0 stops the motors
} setpoint;

// What a position loop asks of the attitude loop and the mixer.
typedef struct thrust_demand {
    vec3 lean;          // along the wanted thrust, with z = 1
    real upward_thrust; // N
} thrust_demand;

#endif
