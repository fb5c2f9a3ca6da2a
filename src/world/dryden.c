#include "world/dryden.h"

#include <stddef.h>

const char *const ad_turbulence_names[] = {"none", "light", "moderate", "severe", nullptr};

static const float m_per_ft = 0.3048f;
static const float mps_per_knot = 0.514444f;
static const float low_top_ft = 1000;
static const float high_base_ft = 2000;

// MIL-F-8785C, figure 7: the intensity that is exceeded with probability 1e-2, 1e-3 and 1e-5.
static const struct {
    float height_ft, sigma_ftps[4];
} intensities[] = {
    {1750, {0, 6.9f, 9.6f, 17.6f}}, {3750, {0, 7.4f, 10.6f, 23}}, {7500, {0, 6.7f, 10.1f, 23.6f}},
    {15000, {0, 4.6f, 8, 22.1f}},   {25000, {0, 2.7f, 6.6f, 20}}, {35000, {0, 0.4f, 5, 16}},
    {45000, {0, 0, 4.2f, 15.1f}},   {55000, {0, 0, 2.7f, 12.1f}}, {65000, {0, 0, 0, 7.9f}},
    {75000, {0, 0, 0, 6.2f}},       {80000, {0, 0, 0, 5.1f}},
};

static float blend(float from, float to, float share) {
    return from + clamp(share, 0, 1) * (to - from);
}

static ad_dryden low_altitude(float height_ft, ad_turbulence level) {
    const float vertical_mps = 0.1f * (15 * (float)level * mps_per_knot);
    const float log_shape = logarithm(0.177f + 0.000823f * height_ft);
    const float level_mps = vertical_mps * exponential(-0.4f * log_shape);
    const float height_m = height_ft * m_per_ft;
    const float level_m = height_m * exponential(-1.2f * log_shape);
    return (ad_dryden){{level_mps, level_mps, vertical_mps}, {level_m, level_m, height_m}};
}

static float high_altitude_sigma(float height_ft, ad_turbulence level) {
    size_t above = 1;
    while (above + 1 < sizeof intensities / sizeof intensities[0] &&
           intensities[above].height_ft < height_ft) {
        above++;
    }
    const float base_ft = intensities[above - 1].height_ft;
    return m_per_ft * blend(intensities[above - 1].sigma_ftps[level],
                            intensities[above].sigma_ftps[level],
                            (height_ft - base_ft) / (intensities[above].height_ft - base_ft));
}

ad_dryden ad_dryden_at(float height_m, ad_turbulence level) {
    const float height_ft = height_m / m_per_ft;
    const float high_mps = high_altitude_sigma(greater(height_ft, high_base_ft), level);
    const float share = (height_ft - low_top_ft) / (high_base_ft - low_top_ft);
    ad_dryden dryden = low_altitude(clamp(height_ft, 10, low_top_ft), level);
    for (int axis = 0; axis < 3; axis++) {
        dryden.sigma_mps[axis] = blend(dryden.sigma_mps[axis], high_mps, share);
        dryden.scale_m[axis] = blend(dryden.scale_m[axis], 1750 * m_per_ft, share);
    }
    return dryden;
}
