// Frozen turbulence as it streams past a row of points, one behind the other: what the first point
// feels, each of the others feels a little later.
#ifndef AD_WORLD_GUST_LINE_H
#define AD_WORLD_GUST_LINE_H

#include "world/dryden.h"

enum { AD_MAX_GUST_POINTS = 17 };

typedef struct ad_gust_line {
    ad_dryden dryden;
    int point_count; // 0 in calm air
    float spacing_m;
    float share_per_step; // of the spacing, that the air moves; at most 1
} ad_gust_line;

typedef struct gust_line {
    gust_state newest;
    // Samples of the air, `spacing_m` apart. Sample i + 1 is `passed` spacings behind point i.
    vec3 samples[AD_MAX_GUST_POINTS + 1];
    real passed;
} gust_line;

// Uses the ticks below zero.
static inline void start_gust_line(const ad_gust_line *line, gust_line *gusts, random_key key,
                                   uint32_t channel) {
    *gusts = (gust_line){.newest = draw_gusts(key, channel)};
    for (int i = line->point_count; i >= 0; i--) {
        advance_gusts(&line->dryden, &gusts->newest, splat(line->spacing_m), key,
                      splat_whole(-2 - i), channel);
        gusts->samples[i] = gust_velocity(&line->dryden, &gusts->newest);
    }
}

static inline void advance_gust_line(const ad_gust_line *line, gust_line *gusts, random_key key,
                                     whole tick, uint32_t channel) {
    gusts->passed += line->share_per_step;
    const mask shifts = gusts->passed >= 1.0f;
    if (!any(shifts)) {
        return;
    }
    gusts->passed = pick(shifts, gusts->passed - 1.0f, gusts->passed);
    for (int i = line->point_count; i > 0; i--) {
        gusts->samples[i] = pick_vec3(shifts, gusts->samples[i - 1], gusts->samples[i]);
    }
    // Moving no distance leaves a lane's gusts as they are.
    advance_gusts(&line->dryden, &gusts->newest, pick(shifts, splat(line->spacing_m), splat(0)),
                  key, tick, channel);
    gusts->samples[0] = gust_velocity(&line->dryden, &gusts->newest);
}

AD_INLINE vec3 gust_at(const gust_line *gusts, int point) {
    const vec3 behind = gusts->samples[point + 1];
    return add_scaled(behind, sub(gusts->samples[point], behind), gusts->passed);
}

#endif
