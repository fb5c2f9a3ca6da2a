// Dryden turbulence (MIL-F-8785C): a frozen field of gusts, sampled along a path through the air.
// Its axes are u along that path, v to the left and w up.
#ifndef AD_WORLD_DRYDEN_H
#define AD_WORLD_DRYDEN_H

#include "math/random.h"
#include "math/vec3.h"

typedef enum ad_turbulence {
    AD_TURBULENCE_NONE,
    AD_TURBULENCE_LIGHT,
    AD_TURBULENCE_MODERATE,
    AD_TURBULENCE_SEVERE,
} ad_turbulence;

// For a settings table; ends with nullptr.
extern const char *const ad_turbulence_names[];

typedef struct ad_dryden {
    float sigma_mps[3];
    float scale_m[3];
} ad_dryden;

// The standard's low-altitude form up to 1,000 ft, with a wind at 20 ft of 15, 30 or 45 knots; its
// medium and high-altitude form from 2,000 ft; and a blend between them.
ad_dryden ad_dryden_at(float height_m, ad_turbulence level);

// A draw uses this many consecutive random channels.
enum { AD_DRYDEN_CHANNELS = 3 };

// Each axis is white noise through one lag, at unit variance; v and w pass through a second.
typedef struct gust_state {
    vec3 once;
    real twice_v, twice_w;
} gust_state;

// Fully developed turbulence, drawn at tick -1.
static inline gust_state draw_gusts(random_key key, uint32_t channel) {
    const real_pair u = draw_normals(key, splat_whole(-1), channel);
    const real_pair v = draw_normals(key, splat_whole(-1), channel + 1);
    const real_pair w = draw_normals(key, splat_whole(-1), channel + 2);
    // The second lag has variance 1/2, and covariance 1/2 with the first.
    return (gust_state){
        {u.first, v.first, w.first}, 0.5f * (v.first + v.second), 0.5f * (w.first + w.second)};
}

// 1 - exp(-distance / scale), in a form that keeps its precision over short distances.
AD_INLINE real forgotten_share(real distance, float scale_m) {
    return distance / (scale_m + 0.5f * distance);
}

AD_INLINE real renewed(real lagged, real share, real noise) {
    return lagged - share * lagged + root(share * (2.0f - share)) * noise;
}

// Moves `distance` through the air: airspeed times the step. Keep it under a third of a scale.
AD_INLINE void advance_gusts(const ad_dryden *dryden, gust_state *gusts, real distance,
                             random_key key, whole tick, uint32_t channel) {
    const real_pair level = draw_normals(key, tick, channel);
    const real vertical = draw_normals(key, tick, channel + 1).first;
    const vec3 share = {forgotten_share(distance, dryden->scale_m[0]),
                        forgotten_share(distance, dryden->scale_m[1]),
                        forgotten_share(distance, dryden->scale_m[2])};
    const vec3 before = gusts->once;
    gusts->once =
        (vec3){renewed(before.x, share.x, level.first), renewed(before.y, share.y, level.second),
               renewed(before.z, share.z, vertical)};
    gusts->twice_v += share.y * (0.5f * (before.y + gusts->once.y) - gusts->twice_v);
    gusts->twice_w += share.z * (0.5f * (before.z + gusts->once.z) - gusts->twice_w);
}

// (1 + sqrt(3) s) / (1 + s)^2 in partial fractions, scaled to unit variance.
AD_INLINE real transverse_gust(real once, real twice) {
    return 1.22474487f * once - 0.51763809f * twice;
}

AD_INLINE vec3 gust_velocity(const ad_dryden *dryden, const gust_state *gusts) {
    const vec3 unit = {gusts->once.x, transverse_gust(gusts->once.y, gusts->twice_v),
                       transverse_gust(gusts->once.z, gusts->twice_w)};
    return per_axis(unit, vec3_splat(dryden->sigma_mps));
}

#endif
