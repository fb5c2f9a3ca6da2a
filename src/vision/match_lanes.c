#include "vision/match.h"

#include "vision/pixel_lanes.h"

static float total(real x) {
    float sum = 0;
    for (int lane = 0; lane < AD_LANES; lane++) {
        sum += lane_of(x, lane);
    }
    return sum;
}

// Where each spot's turns start in the polar drawing, or -1 outside the disc.
static void place_spots(const ad_spots *spots, const ad_ellipse *e, int32_t *starts) {
    for (int i = 0; i < spots->count; i += AD_LANES) {
        const real x = load(spots->x + i) - e->x, y = load(spots->y + i) - e->y;
        const real u = e->to_disc[0][0] * x + e->to_disc[0][1] * y;
        const real v = e->to_disc[1][0] * x + e->to_disc[1][1] * y;
        const real radius = root(u * u + v * v);
        const real angle = nearest_whole((angle_of(v, u) + AD_PI) * (AD_TURNS / (2 * AD_PI)));
        const real start = nearest_whole(radius * AD_RINGS) * (2.0f * AD_TURNS) + angle;
        const whole index = pick_whole(radius < 0.95f, (whole)nearest_word(start), splat_whole(-1));
        memcpy(starts + i, &index, sizeof index);
    }
}

static float correlate(const ad_polar_drawing *drawing, const ad_spots *spots,
                       const ad_ellipse *ellipse, int *best) {
    enum { VECTORS = AD_TURNS / AD_LANES };
    int32_t starts[AD_MAX_SPOTS];
    place_spots(spots, ellipse, starts);
    real tones[VECTORS] = {}, squares[VECTORS] = {}, products[VECTORS] = {};
    float count = 1e-3f, greys = 0, grey_squares = 0;
    for (int i = 0; i < spots->count; i++) {
        if (starts[i] < 0) {
            continue;
        }
        const float grey = spots->grey[i], *turns = (const float *)drawing + starts[i];
        count++;
        greys += grey;
        grey_squares += grey * grey;
#pragma GCC unroll 6
        for (int j = 0; j < VECTORS; j++) {
            const real tone = load(turns + j * AD_LANES);
            tones[j] += tone;
            squares[j] += tone * tone;
            products[j] += tone * grey;
        }
    }
    float scores[AD_TURNS];
    const float spread = grey_squares - greys * greys / count + 1e-4f;
    for (int j = 0; j < VECTORS; j++) {
        const real variance = squares[j] - square(tones[j]) / count + 0.01f * count;
        store(scores + j * AD_LANES,
              (products[j] - tones[j] * (greys / count)) / root(variance * spread));
    }
    *best = 0;
    for (int j = 1; j < AD_TURNS; j++) {
        *best = scores[j] > scores[*best] ? j : *best;
    }
    return scores[*best];
}

AD_INLINE real toned(ad_tones tones, real t) {
    return tones.offset + t + tones.curve * t * (1.0f - t);
}

AD_INLINE vec2 ray_at(const ad_patch *patch, int i) {
    return (vec2){load(patch->rays.x + i), load(patch->rays.y + i)};
}

AD_INLINE real radius_at(const ad_linearisation *at, vec2 ray) {
    const vec2 point = map_point(&at->from_rays, ray);
    return root(point.x * point.x + point.y * point.y);
}

AD_INLINE real gain_at(const ad_patch *patch, int i) {
    return (load(patch->gain + i) + 1e-12f) / (load(patch->energy + i) + 1e-9f);
}

// The weight fades across the ring, since what lies around the pad is unknown.
static void weigh(const ad_patch *shared, const ad_linearisation *shared_at) {
    const ad_patch patch = *shared; // which the stores below cannot change
    const ad_linearisation at = *shared_at;
    for (int i = 0; i < patch.rays.width * patch.rays.height; i += AD_LANES) {
        const vec2 ray = ray_at(&patch, i);
        const real inside = held_within((0.98f - radius_at(&at, ray)) * 10.0f, 0, 1);
        const real weight = pick(homography_row(&at.from_rays, 2, ray) > 0.0f,
                                 inside * load(patch.valid + i), splat(0));
        const real tone = toned(at.tones, load(patch.drawing + i));
        store(patch.weight + i, weight);
        store(patch.gain + i, weight * tone * load(patch.grey + i));
        store(patch.energy + i, weight * tone * tone);
    }
}

// How the drawing changes with each unknown of the warp and the blur.
AD_INLINE void shape_columns(const ad_patch *patch, const ad_linearisation *at, int i,
                             real *columns) {
    const int width = patch->rays.width;
    const float *t = patch->drawing + i, *ray_x = patch->rays.x + i, *ray_y = patch->rays.y + i;
    const real left = load(t - 1), right = load(t + 1);
    const real above = load(t - width), below = load(t + width);
    const real across =
        at->reach * (left - right) / greater(load(ray_x + 1) - load(ray_x - 1), splat(1e-6f));
    const real down = at->reach * (above - below) /
                      greater(load(ray_y + width) - load(ray_y - width), splat(1e-6f));
    const real x = (load(ray_x) - at->middle[0]) * (1 / at->reach);
    const real y = (load(ray_y) - at->middle[1]) * (1 / at->reach);
    const real outward = -(across * x + down * y);
    const real warps[AD_WARP_COUNT] = {across * x, across * y, across,      down * x,
                                       down * y,   down,       outward * x, outward * y};
    memcpy(columns + AD_WARP, warps, sizeof warps);
    columns[AD_SPREAD] = 0.5f * (left + right) - load(t);
    columns[AD_SPREAD + 1] = 0.25f * ((load(t + width + 1) + load(t - width - 1)) -
                                      (load(t + width - 1) + load(t - width + 1)));
    columns[AD_SPREAD + 2] = 0.5f * (above + below) - load(t);
}

// Returns the pixels' weights, by whose roots the columns come multiplied.
AD_INLINE real fill_columns(const ad_patch *patch, const ad_linearisation *at, int i,
                            real *columns) {
    const real t = load(patch->drawing + i), tone = toned(at->tones, t), gain = gain_at(patch, i);
    const real residual = load(patch->grey + i) - gain * tone;
    const real weight = load(patch->weight + i) / (1.0f + square(residual * (1 / at->outlier)));
    const real scale = root(weight), lit = scale * gain;
    const real slope = lit * (1.0f + at->tones.curve * (1.0f - 2.0f * t));
    const real rim = (radius_at(at, ray_at(patch, i)) - 1.0f) * (1 / at->edge_width);
    shape_columns(patch, at, i, columns);
#pragma GCC unroll 16
    for (int k = 0; k < AD_GAIN; k++) {
        columns[k] *= slope;
    }
    columns[AD_GAIN] = lit * tone;
    columns[AD_OFFSET] = lit;
    columns[AD_CURVE] = lit * t * (1.0f - t);
    columns[AD_OUTSIDE] = slope * 0.5f * square(held_within(1.0f + rim, 0, 1));
    columns[AD_UNKNOWNS] = scale * residual;
    return weight;
}

static void linearise(const ad_patch *patch, const ad_linearisation *at, ad_normal_equations *to) {
    enum { SIZE = AD_UNKNOWNS + 1 };
    real sums[SIZE * (SIZE + 1) / 2] = {}, pixels = {};
    for (int i = 0; i < patch->rays.width * patch->rays.height; i += AD_LANES) {
        if (!any(load(patch->weight + i) > 0.0f)) {
            continue;
        }
        real columns[SIZE];
        pixels += fill_columns(patch, at, i, columns);
#pragma GCC unroll 16
        for (int row = 0; row < SIZE; row++) {
#pragma GCC unroll 16
            for (int k = 0; k <= row; k++) {
                sums[row * (row + 1) / 2 + k] += columns[row] * columns[k];
            }
        }
    }
    for (int row = 0; row < SIZE; row++) {
        for (int k = 0; k <= row; k++) {
            to->sums[row][k] = total(sums[row * (row + 1) / 2 + k]);
        }
    }
    to->pixels = total(pixels);
}

AD_INLINE real second_difference(const float *at) {
    return load(at - 1) + load(at + 1) - 2.0f * load(at);
}

// After a patch's smoothing, white noise has the same variance as its second difference along both
// axes, which little else in an image has.
static ad_comparison compare(const ad_patch *patch, ad_tones tones) {
    const int width = patch->rays.width, length = width * patch->rays.height;
    for (int i = 0; i < length; i += AD_LANES) {
        const real seen = load(patch->grey + i) / gain_at(patch, i);
        store(patch->spare + i, held_within(seen - tones.offset, -2, 3));
    }
    real pixels = {}, residual = {}, noise = {}, difference = {}, lean = {}, doubt = {}, sharp = {};
    for (int i = 0; i < length; i += AD_LANES) {
        const float *at = patch->spare + i;
        const real weight = load(patch->weight + i), tone = toned(tones, load(patch->drawing + i));
        const real e = load(at) + tones.offset - tone;
        const real d = tone - toned(tones, load(patch->rival + i));
        const real stake = weight * d * d;
        const real inner =
            load(patch->weight + i - width - 1) * load(patch->weight + i + width + 1);
        pixels += weight;
        residual += weight * e * e;
        noise += weight * inner *
                 square(second_difference(at - width) + second_difference(at + width) -
                        2.0f * second_difference(at));
        difference += stake;
        lean += weight * d * e;
        doubt += stake * e * e;
        sharp += stake * d * d;
    }
    return (ad_comparison){total(pixels), total(residual), total(noise), total(difference),
                           total(lean),   total(doubt),    total(sharp)};
}

const ad_match_kernels AD_WIDE(ad_match) = {correlate, weigh, linearise, compare};
