#include "vision/shadow.h"

#include <math.h>

enum { MAX_SAMPLES = 1400, BINS = 48, DIRECTIONS = 12, REFINEMENTS = 3 };
// A shadow is taken out if it explains this share of the misfit, and is this deep.
#define LEAST_EXPLAINED 0.35f
#define PALEST 0.8f
#define DEEPEST 0.15f

// Places are from the patch's middle, in bins. A sample's gain is its product over its energy.
typedef struct samples {
    float x[MAX_SAMPLES], y[MAX_SAMPLES], product[MAX_SAMPLES], energy[MAX_SAMPLES];
    int count;
    float middle_x, middle_y, bins_per_px;
    float products, energies, misfit; // sums, and what one gain for all leaves unexplained
} samples;

typedef struct profile {
    float product[BINS], energy[BINS];
} profile;

// The gain goes from `before` to `after` across a strip.
typedef struct edge {
    float angle_rad, place, width, before, after;
    float explained;
} edge;

static void take_samples(const ad_patch *patch, samples *s) {
    const int gap = 1 + patch->span / 37, width = patch->rays.width, height = patch->rays.height;
    float greys = 0;
    s->count = 0;
    s->products = s->energies = 0;
    s->middle_x = 0.5f * width;
    s->middle_y = 0.5f * height;
    s->bins_per_px = (BINS - 1) / hypotf(width, height);
    for (int y = 0; y < height; y += gap) {
        for (int x = 0; x < width && s->count < MAX_SAMPLES; x += gap) {
            const int i = y * width + x;
            if (patch->weight[i] > 0) {
                s->x[s->count] = (x - s->middle_x) * s->bins_per_px;
                s->y[s->count] = (y - s->middle_y) * s->bins_per_px;
                s->products += s->product[s->count] = patch->gain[i];
                s->energies += s->energy[s->count++] = patch->energy[i];
                greys += patch->weight[i] * square(patch->grey[i]);
            }
        }
    }
    s->misfit = greys - square(s->products) / s->energies;
}

static profile profile_along(const samples *s, float angle_rad) {
    const turn along = turn_of(angle_rad);
    profile p = {{}, {}};
    for (int i = 0; i < s->count; i++) {
        const int bin = (int)(0.5f * BINS + along.cos * s->x[i] + along.sin * s->y[i]);
        p.product[bin] += s->product[i];
        p.energy[bin] += s->energy[i];
    }
    return p;
}

// Least squares for the two gains, from the sums of the share of each sample that is past the edge.
static void offer_edge(const samples *s, edge e, float product, float energy, float squares,
                       edge *best) {
    const float covariance = product - energy * s->products / s->energies;
    const float variance = squares - energy * energy / s->energies + 1e-3f * s->energies;
    e.explained = covariance * covariance / variance;
    if (e.explained > best->explained) {
        e.before = (s->products - covariance / variance * energy) / s->energies;
        e.after = e.before + covariance / variance;
        *best = e;
    }
}

static void try_sharp_edges(const samples *s, float angle_rad, edge *best) {
    const profile p = profile_along(s, angle_rad);
    float product = 0, energy = 0;
    for (int bin = BINS - 1; bin > 0; bin--) {
        product += p.product[bin];
        energy += p.energy[bin];
        offer_edge(s, (edge){.angle_rad = angle_rad, .place = bin, .width = 1}, product, energy,
                   energy, best);
    }
}

static float share_past(const edge *e, float place) {
    return clamp((place - e->place) / e->width + 0.5f, 0, 1);
}

static edge soften(const samples *s, edge sharp) {
    const profile p = profile_along(s, sharp.angle_rad);
    edge best = {};
    for (int i = 0; i < 5 * 9; i++) {
        const int shift = i / 5 - 4;
        edge e = sharp;
        e.width = 1.2f * powf(1.6f, i % 5);
        e.place += 0.15f * shift * e.width;
        float product = 0, energy = 0, squares = 0;
        for (int bin = 0; bin < BINS; bin++) {
            const float past = share_past(&e, bin + 0.5f);
            product += past * p.product[bin];
            energy += past * p.energy[bin];
            squares += past * past * p.energy[bin];
        }
        offer_edge(s, e, product, energy, squares, &best);
    }
    return best;
}

static void brighten(ad_patch *patch, const samples *s, const edge *e) {
    const turn along = turn_of(e->angle_rad);
    const float lit = greater(e->before, e->after);
    for (int y = 0; y < patch->rays.height; y++) {
        float *row = patch->grey + y * patch->rays.width;
        for (int x = 0; x < patch->rays.width; x++) {
            const float reach = along.cos * (x - s->middle_x) + along.sin * (y - s->middle_y);
            const float past = share_past(e, 0.5f * BINS + reach * s->bins_per_px);
            row[x] *= lit / (e->before + past * (e->after - e->before));
        }
    }
}

bool ad_lift_shadow(const ad_pad_template *template, ad_patch *patch, const ad_alignment *fit) {
    ad_weigh_patch(template, patch, fit);
    samples s;
    take_samples(patch, &s);
    edge best = {};
    for (int i = 0; i < DIRECTIONS; i++) {
        try_sharp_edges(&s, i * (AD_PI / DIRECTIONS), &best);
    }
    if (!(best.explained > LEAST_EXPLAINED * s.misfit)) {
        return false;
    }
    for (int i = 1; i <= REFINEMENTS; i++) {
        const float angle_rad = best.angle_rad, change = AD_PI / (DIRECTIONS << i);
        try_sharp_edges(&s, angle_rad - change, &best);
        try_sharp_edges(&s, angle_rad + change, &best);
    }
    best = soften(&s, best);
    const float depth = lesser(best.before, best.after) / greater(best.before, best.after);
    if (!(depth > DEEPEST && depth < PALEST)) {
        return false;
    }
    brighten(patch, &s, &best);
    return true;
}
