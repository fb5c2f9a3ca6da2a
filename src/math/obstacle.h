// Obstacles that a scenario lists. Each is a box along the axes, grown by a radius, which also
// makes spheres, masts and wires. Each mission says in which frame they stand still.
#ifndef AD_MATH_OBSTACLE_H
#define AD_MATH_OBSTACLE_H

#include "math/vec3.h"

enum { AD_MAX_OBSTACLES = 8 };

typedef struct ad_obstacle {
    float centre_m[3], size_m[3], radius_m;
} ad_obstacle;

typedef struct ad_obstacles {
    ad_obstacle list[AD_MAX_OBSTACLES];
    int count;
} ad_obstacles;

// From the nearest point of the obstacle's box; zero inside the box.
AD_INLINE vec3 obstacle_offset(const ad_obstacle *obstacle, vec3 point) {
    const vec3 from_centre = sub(point, vec3_splat(obstacle->centre_m));
    const float *size = obstacle->size_m;
    return sub(from_centre, (vec3){clamp(from_centre.x, -0.5f * size[0], 0.5f * size[0]),
                                   clamp(from_centre.y, -0.5f * size[1], 0.5f * size[1]),
                                   clamp(from_centre.z, -0.5f * size[2], 0.5f * size[2])});
}

// Distance to the surface; zero or less inside.
AD_INLINE real obstacle_clearance(const ad_obstacle *obstacle, vec3 point) {
    return norm(obstacle_offset(obstacle, point)) - obstacle->radius_m;
}

// The least of `clearance` and the distances to all the obstacles.
AD_INLINE real least_clearance(const ad_obstacles *obstacles, vec3 point, real clearance) {
    for (int i = 0; i < obstacles->count; i++) {
        clearance = lesser(obstacle_clearance(&obstacles->list[i], point), clearance);
    }
    return clearance;
}

#endif
