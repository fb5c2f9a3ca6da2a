#include "vision/raster.h"

#include "vision/pixel_lanes.h"

static void blend_rows(float *grid, int width, int first, int last, int between, float part) {
    for (int x = 0; x < width; x += AD_LANES) {
        const real above = load(grid + first * width + x);
        const real below = load(grid + last * width + x);
        store(grid + between * width + x, above + part * (below - above));
    }
}

// ray_of_pixel(), a step at a time along the whole row: each step waits long for the last.
static void cast_row(const ad_lens *shared, vec2 start, int width, float *ray_x, float *ray_y) {
    const ad_lens lens = *shared; // which the stores below cannot change
    for (int step = 0; step < AD_RAY_STEPS; step++) {
        for (int x = 0; x < width; x += AD_LANES) {
            const vec2 pixel = {start.x + (float)x, start.y};
            const vec2 ray = better_ray(&lens, pixel,
                                        step ? (vec2){load(ray_x + x), load(ray_y + x)}
                                             : first_ray(&lens, pixel));
            store(ray_x + x, ray.x);
            store(ray_y + x, ray.y);
        }
    }
}

// Inverting the lens is slow, so only every eighth row is exact. Even with a strong distortion the
// rows between are within a fiftieth of a pixel.
static void cast(const ad_lens *lens, float left, float top, const ad_rays *shared) {
    enum { SPACING = 8 };
    const ad_rays rays = *shared;
    const real columns = to_real((whole)lane_numbers()) + (left + 0.5f);
    for (int end = 0; end < rays.height - 1 + SPACING; end += SPACING) {
        const int last = end < rays.height ? end : rays.height - 1;
        const int first = end > 0 ? end - SPACING : 0;
        cast_row(lens, (vec2){columns, splat(top + last + 0.5f)}, rays.width,
                 rays.x + last * rays.width, rays.y + last * rays.width);
        for (int y = first + 1; y < last; y++) {
            const float part = (float)(y - first) / (float)(last - first);
            blend_rows(rays.x, rays.width, first, last, y, part);
            blend_rows(rays.y, rays.width, first, last, y, part);
        }
    }
}

// From 0 to 1 as x goes from -1 to 1, and back again beyond.
AD_INLINE real mirrored(real x) {
    const real phase = 0.25f * x + 0.25f;
    return 2.0f * absolute(phase - nearest_whole(phase));
}

AD_INLINE real byte_of(word corners, int index) {
    return to_real((whole)(corners >> (8 * index) & 0xffU));
}

// Where a pixel falls among four texels.
typedef struct spot {
    word index;
    real right, down;
} spot;

// In the level whose texels are nearest the size of a pixel.
AD_INLINE spot spot_in(float size, vec2 at, real pixels_per_unit) {
    const real wanted = held_within(3.2f * pixels_per_unit, AD_SMALLEST_TEXTURE, size);
    const real side = from_bits(bits_of(wanted) & 0x7f800000U);
    const real x = held_within(mirrored(at.x), 0, 1) * side;
    const real y = held_within(mirrored(at.y), 0, 1) * side;
    const real column = nearest_whole(x), row = nearest_whole(y);
    const real index = 2.0f * (size * size - side * side) + (row * (side + 1.0f) + column);
    return (spot){nearest_word(index), x - column + 0.5f, y - row + 0.5f};
}

AD_INLINE real sample(const uint32_t *texels, spot at) {
    const word corners = gather_words(texels, at.index);
    const real above = byte_of(corners, 0) + at.right * (byte_of(corners, 1) - byte_of(corners, 0));
    const real below = byte_of(corners, 2) + at.right * (byte_of(corners, 3) - byte_of(corners, 2));
    return (above + at.down * (below - above)) * (1.0f / 255);
}

// How much of a pixel, `width` wide, is inside an edge at 1.
AD_INLINE real inside_edge(real distance, real width) {
    return held_within((1.0f - distance) / width + 0.5f, 0, 1);
}

AD_INLINE real coverage(const ad_surface *surface, vec2 at, real depth) {
    const real width_u = surface->pixel_u * depth + surface->softness;
    if (surface->outline == AD_DISC) {
        return inside_edge(root(at.x * at.x + at.y * at.y), width_u);
    }
    if (surface->outline == AD_SQUARE) {
        const real width_v = surface->pixel_v * depth + surface->softness;
        return inside_edge(absolute(at.x), width_u) * inside_edge(absolute(at.y), width_v);
    }
    return splat(1);
}

// One row on its way from the front to the back: the light so far, and how much is still open.
enum { RUN = 1024 };
typedef struct run {
    const float *ray_x, *ray_y;
    float light[RUN], open[RUN];
} run;

// Texels are fetched in a loop of their own, which is short enough to wait for many at once.
static void paint_span(const ad_surface *shared, run *row, int first, int end) {
    const ad_surface surface = *shared; // which the stores below cannot change
    const ad_texture texture = surface.texture ? *surface.texture : (ad_texture){};
    const float sharpness = 1 / surface.pixel_u;
    struct {
        real share;
        spot spot;
        int x;
    } seen[RUN / AD_LANES];
    int count = 0;
    for (int x = first; x < end; x += AD_LANES) {
        const real open = load(row->open + x);
        if (!any(open > 0.0f)) {
            continue;
        }
        const vec2 ray = {load(row->ray_x + x), load(row->ray_y + x)};
        const real nearness = homography_row(&surface.from_rays, 2, ray);
        const vec2 at = map_point(&surface.from_rays, ray);
        const real cover = surface.opacity * coverage(&surface, at, 1.0f / nearness);
        const real share = pick(nearness > 0.0f, open * cover, splat(0));
        if (any(share > 0.0f)) {
            store(row->open + x, open - share);
            seen[count].share = share;
            seen[count].x = x;
            seen[count++].spot =
                surface.texture ? spot_in(texture.size, at, sharpness * nearness) : (spot){};
        }
    }
    for (int i = 0; i < count; i++) {
        real light = splat(surface.light);
        if (surface.texture) {
            light += surface.texture_light * sample(texture.corners, seen[i].spot);
        }
        float *sum = row->light + seen[i].x;
        store(sum, load(sum) + seen[i].share * light);
    }
}

static void paint_run(const ad_surface *surfaces, int count, const ad_rays *rays, int y, int left,
                      int length, float *light) {
    alignas(64) run row;
    row.ray_x = rays->x + y * rays->width + left;
    row.ray_y = rays->y + y * rays->width + left;
    for (int x = 0; x < length; x += AD_LANES) {
        store(row.light + x, splat(0));
        store(row.open + x, splat(1));
    }
    for (const ad_surface *surface = surfaces; surface < surfaces + count; surface++) {
        if (y >= surface->bounds.top && y < surface->bounds.bottom) {
            const int first = surface->bounds.left - left, end = surface->bounds.right - left;
            paint_span(surface, &row, first > 0 ? first / AD_RASTER_GRAIN * AD_RASTER_GRAIN : 0,
                       end < length ? ad_round_to_grain(end) : length);
        }
    }
    for (int x = 0; x < length; x += AD_LANES) {
        const real behind = load(row.open + x) * load(light + x);
        store(light + x, load(row.light + x) + behind);
    }
}

static void paint(const ad_surface *surfaces, int count, const ad_rays *rays, ad_window window,
                  float *light) {
    for (int y = window.top; y < window.bottom; y++) {
        for (int left = window.left; left < window.right; left += RUN) {
            const int length = window.right - left < RUN ? window.right - left : RUN;
            paint_run(surfaces, count, rays, y, left, length, light);
            light += length;
        }
    }
}

// `vectors` sums at once, which hides the latency of each addition.
AD_INLINE void convolve_some(const float *from, const int *offsets, const float *weights, int taps,
                             int vectors, float *to) {
    real sums[4] = {};
    for (int k = 0; k < taps; k++) {
#pragma GCC unroll 4
        for (int j = 0; j < vectors; j++) {
            sums[j] += weights[k] * load(from + offsets[k] + j * AD_LANES);
        }
    }
#pragma GCC unroll 4
    for (int j = 0; j < vectors; j++) {
        store(to + j * AD_LANES, sums[j]);
    }
}

static void convolve(const float *from, const int *offsets, const float *weights, int taps,
                     size_t length, float *to) {
    size_t i = 0;
    for (; i + 4 * (size_t)AD_LANES <= length; i += 4 * (size_t)AD_LANES) {
        convolve_some(from + i, offsets, weights, taps, 4, to + i);
    }
    for (; i < length; i += AD_LANES) {
        convolve_some(from + i, offsets, weights, taps, 1, to + i);
    }
}

// Close to standard normal: the sum of four hashed bytes. Threefry would cost more than all the
// rest of a pixel.
AD_INLINE real pixel_noise(word index, uint32_t seed) {
    word hash = index * 0x9e3779b1U + seed;
    hash = (hash ^ hash >> 16) * 0x7feb352dU;
    hash = (hash ^ hash >> 15) * 0x846ca68bU;
    hash ^= hash >> 16;
    const word pairs = (hash & 0x00ff00ffU) + (hash >> 8 & 0x00ff00ffU);
    return (to_real((whole)((pairs + (pairs >> 16)) & 0xffffU)) - 510.0f) * (1 / 147.8f);
}

static void develop(const ad_sensor *shared, const ad_rays *rays, size_t first, const float *light,
                    int count, uint8_t *levels) {
    const ad_sensor sensor = *shared; // which the stores below cannot change
    const float *ray_x = rays->x + first, *ray_y = rays->y + first;
    const float shot = sensor.shot_noise * sensor.shot_noise;
    const float read = sensor.read_noise * sensor.read_noise;
    for (int x = 0; x < count; x += AD_LANES) {
        const real r2 = square(load(ray_x + x)) + square(load(ray_y + x));
        const real lit = load(light + x) / (1.0f + sensor.vignette * r2) + sensor.flare;
        const real noise = pixel_noise(lane_numbers() + (uint32_t)(first + x), sensor.noise_seed);
        const real charge = held_within(lit + noise * root(shot * lit + read), 0, 1);
        const real curved = root(charge);
        const word level = nearest_word(255.0f * (curved + sensor.linearity * (charge - curved)));
        if (x + AD_LANES <= count) {
            store_bytes(levels + x, level);
        } else {
            uint8_t last[AD_LANES];
            store_bytes(last, level);
            memcpy(levels + x, last, count - x);
        }
    }
}

const ad_raster_kernels AD_WIDE(ad_raster) = {cast, paint, convolve, develop};
