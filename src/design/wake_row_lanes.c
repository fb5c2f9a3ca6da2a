#include "design/wake_row.h"

#include <string.h>

static void fill(const ad_wake *restrict wake, float x_m, float z_m, ad_air_row *restrict row) {
    for (int i = 0; i < row->count; i += AD_LANES) {
        vec3 point = {splat(x_m), splat(0), splat(z_m)};
        memcpy(&point.y, &row->y_m[i], sizeof(real));
        const vec3 velocity = wake_velocity(wake, point);
        memcpy(&row->v_mps[i], &velocity.y, sizeof(real));
        memcpy(&row->w_mps[i], &velocity.z, sizeof(real));
    }
}

const ad_wake_sampler AD_WIDE(ad_wake_sampler) = {fill};
