#include "design/drogue_place.h"

#include <math.h>

// The distance at which a ray from the origin last leaves the prism's outline.
static float last_crossing(const ad_prism *prism, ad_plane_point direction) {
    float farthest_m = 0;
    for (int run = 0; run < prism->run_count; run++) {
        for (int i = 0; i < prism->runs[run].edge_count; i++) {
            const ad_prism_edge *edge = &prism->runs[run].edges[i];
            const float skew = direction.x * edge->dz - direction.z * edge->dx;
            const float along_edge = (edge->x * direction.z - edge->z * direction.x) / skew;
            if (along_edge >= -1e-5f && along_edge <= 1 + 1e-5f) {
                farthest_m = greater(farthest_m, (edge->x * edge->dz - edge->z * edge->dx) / skew);
            }
        }
    }
    return farthest_m;
}

bool ad_drogue_by_ratio(const ad_prism *hazard, float drag_n, float weight_n, float k2,
                        float position_m[3]) {
    const float pull_n = root(square(drag_n) + square(weight_n));
    const ad_plane_point direction = {-drag_n / pull_n, -weight_n / pull_n};
    const float distance_m = k2 * last_crossing(hazard, direction);
    position_m[0] = distance_m * direction.x;
    position_m[1] = 0;
    position_m[2] = distance_m * direction.z;
    return distance_m > 0 && distance_m <= AD_LONGEST_CABLE_M;
}

static bool hangs_clear(const ad_cable *cable, const ad_prism *hazard, float clearance_m) {
    const vec3 drogue = vec3_splat(cable->rest_m[cable->tow.link_count]);
    return prism_proximity(hazard, drogue, INFINITY).clearance >= clearance_m;
}

bool ad_hang_shortest_cable(const ad_tow *tow, const ad_wake *wake, const ad_prism *hazard,
                            float clearance_m, ad_cable *cable) {
    enum { HALVINGS = 12 };
    float short_m = 0;
    float long_m = 0.1f * wake->airframe.span_m;
    ad_hang_cable(tow, long_m, wake, cable);
    while (!hangs_clear(cable, hazard, clearance_m)) {
        if (long_m >= AD_LONGEST_CABLE_M) {
            return false;
        }
        short_m = long_m;
        long_m = lesser(1.25f * long_m, AD_LONGEST_CABLE_M);
        ad_hang_cable(tow, long_m, wake, cable);
    }
    for (int i = 0; i < HALVINGS; i++) {
        const float middle_m = 0.5f * (short_m + long_m);
        ad_hang_cable(tow, middle_m, wake, cable);
        *(hangs_clear(cable, hazard, clearance_m) ? &long_m : &short_m) = middle_m;
    }
    ad_hang_cable(tow, long_m, wake, cable);
    return true;
}
