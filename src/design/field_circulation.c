#include "design/field_circulation.h"

#include <stdlib.h>

// Each half of a section is CELLS square. Its rim, RIM cells deep, must be nearly irrotational.
enum { CELLS = 64, RIM = 6, SECTIONS = 5, SIZES = 4 };
static const double rim_share = 0.05;

typedef struct section {
    float x_m, half_width_m, bottom_m, top_m;
} section;

// Sums over cells, with the right half's sign reversed.
typedef struct vorticity {
    double total, in_rim, times_y, times_z;
} vorticity;

static bool add_half(const ad_field_index *index, section cut, float side, vorticity *sum) {
    const float dy = side * cut.half_width_m / CELLS;
    const float dz = (cut.top_m - cut.bottom_m) / CELLS;
    float y_m[CELLS + 1];
    for (int j = 0; j <= CELLS; j++) {
        y_m[j] = (float)j * dy;
    }
    ad_field_sample rows[2][CELLS + 1];
    for (int k = 0; k <= CELLS; k++) {
        const float z = cut.bottom_m + (float)k * dz;
        ad_field_sample *above = rows[k % 2];
        const ad_field_sample *below = rows[1 - k % 2];
        ad_sample_field(index, (ad_field_line){cut.x_m, z, y_m, CELLS + 1}, above);
        for (int j = 0; j <= CELLS; j++) {
            if (!above[j].is_surrounded) {
                return false;
            }
        }
        for (int j = 0; k > 0 && j < CELLS; j++) {
            // Round the cell; dy's sign runs the right half's cells the other way.
            const float *a = below[j].velocity_mps;
            const float *b = below[j + 1].velocity_mps;
            const float *c = above[j + 1].velocity_mps;
            const float *d = above[j].velocity_mps;
            const double round =
                0.5 * (dy * (a[1] + b[1] - c[1] - d[1]) + dz * (b[2] + c[2] - d[2] - a[2]));
            sum->total += round;
            sum->in_rim += j >= CELLS - RIM || k <= RIM || k > CELLS - RIM ? round : 0;
            sum->times_y += round * (j + 0.5) * fabsf(dy);
            sum->times_z += round * (z - 0.5 * dz);
        }
    }
    return true;
}

// Much of the circulation is the downwash between the vortices, and interpolating over a hole there
// would take it for a weak wake. A hole elsewhere, as in a vortex's core, does not change the sum.
static bool has_middle(const ad_field_index *index, section cut, float z_m, float span_m) {
    ad_field_sample middle;
    ad_sample_field(index, (ad_field_line){cut.x_m, z_m, &(float){0}, 1}, &middle);
    return middle.is_surrounded && middle.gap_across_m <= AD_TRUSTED_GAP_ACROSS * span_m;
}

// Starts as wide as the field, and draws in where scattered points leave its edge ragged.
static bool measure_section(const ad_field_index *index, float span_m, float x_m,
                            ad_measured_pair *measured) {
    const ad_flow_box *box = index->boxes;
    const float half_width_m = lesser(1.25f * span_m, lesser(box->high[1], -box->low[1]));
    for (int size = 0; size < SIZES; size++) {
        const float share = 0.99f - 0.09f * (float)size;
        const section cut = {x_m, share * half_width_m, share * greater(box->low[2], -span_m),
                             share * lesser(box->high[2], span_m)};
        vorticity sum = {};
        if (add_half(index, cut, 1, &sum) && add_half(index, cut, -1, &sum) &&
            fabs(sum.in_rim) < rim_share * sum.total && sum.times_y > 0 &&
            has_middle(index, cut, (float)(sum.times_z / sum.total), span_m)) {
            *measured =
                (ad_measured_pair){{(float)(sum.total / 2), (float)(2 * sum.times_y / sum.total),
                                    (float)(sum.times_z / sum.total)},
                                   x_m};
            return true;
        }
    }
    return false;
}

static int by_circulation(const void *a, const void *b) {
    const float first = ((const ad_measured_pair *)a)->pair.circulation_m2ps;
    const float second = ((const ad_measured_pair *)b)->pair.circulation_m2ps;
    return (first > second) - (first < second);
}

bool ad_measure_pair(const ad_field_index *index, float span_m, ad_measured_pair *measured) {
    // Beyond ten spans the pair may have sunk out of the section.
    const float last_m = greater(index->boxes->low[0], -10 * span_m);
    const float first_m = lesser(index->boxes->high[0], 0.5f * last_m);
    ad_measured_pair found[SECTIONS];
    size_t count = 0;
    for (int i = 0; i < SECTIONS && last_m < -0.25f * span_m; i++) {
        const float x_m = last_m + (first_m - last_m) * ((float)i + 0.5f) / SECTIONS;
        count += measure_section(index, span_m, x_m, &found[count]);
    }
    if (count == 0) {
        return false;
    }
    qsort(found, count, sizeof *found, by_circulation);
    *measured = found[count / 2];
    return true;
}
