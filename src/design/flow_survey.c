#include "design/flow_survey.h"

#include "core/error.h"
#include "core/select.h"

#include <stdlib.h>

enum { BINS = 12, CELLS = BINS * BINS * BINS, MIN_WAKE_POINTS = 12, MIN_WING_POINTS = 50 };

ad_flow_box ad_flow_bounds(const ad_flow_field *field) {
    ad_flow_box box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < field->count; i++) {
        for (int k = 0; k < 3 && ad_flow_is_known(&field->points[i]); k++) {
            const float at = field->points[i].position_m[k];
            box.low[k] = at < box.low[k] ? at : box.low[k];
            box.high[k] = at > box.high[k] ? at : box.high[k];
        }
    }
    return box;
}

// The value with this share of the others below it. Reorders `values`.
static float quantile(float *values, size_t count, double share) {
    return ad_select_rank(values, (int64_t)count, llround(share * (double)(count - 1)));
}

static bool holds(const ad_flow_box *box, const ad_flow_point *point) {
    bool inside = ad_flow_is_known(point);
    for (int k = 0; k < 3; k++) {
        inside &= point->position_m[k] >= box->low[k] && point->position_m[k] <= box->high[k];
    }
    return inside;
}

static int cell_of(const ad_flow_box *box, const ad_flow_point *point) {
    int cell = 0;
    for (int k = 0; k < 3; k++) {
        const float size = box->high[k] - box->low[k], along = point->position_m[k] - box->low[k];
        cell = cell * BINS + (along < size ? (int)(along / size * (BINS - 0.001f)) : BINS - 1);
    }
    return cell;
}

ad_typical_flow ad_flow_typical(const ad_flow_field *field, const ad_flow_box *box) {
    double sums[CELLS][4] = {{}};
    for (size_t i = 0; i < field->count; i++) {
        const ad_flow_point *point = &field->points[i];
        if (holds(box, point)) {
            double *sum = sums[cell_of(box, point)];
            for (int k = 0; k < 3; k++) {
                sum[k] += point->velocity_mps[k];
            }
            sum[3]++;
        }
    }
    ad_typical_flow flow = {};
    float values[CELLS] = {}, squares[CELLS] = {};
    size_t count = 0;
    for (int k = 0; k < 3; k++) {
        count = 0;
        for (int cell = 0; cell < CELLS; cell++) {
            if (sums[cell][3] > 0) {
                values[count++] = (float)(sums[cell][k] / sums[cell][3]);
            }
        }
        flow.velocity_mps[k] = count ? quantile(values, count, 0.5) : 0;
        for (int cell = 0; cell < CELLS; cell++) {
            const double off = sums[cell][k] / sums[cell][3] - flow.velocity_mps[k];
            squares[cell] += (float)(off * off); // NaN for an empty cell
        }
    }
    count = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        if (!isnan(squares[cell])) {
            values[count++] = sqrtf(squares[cell]);
        }
    }
    flow.spread_mps = count ? quantile(values, count, 0.75) : 0;
    return flow;
}

static float crossflow(const ad_flow_point *point) {
    const float *v = point->velocity_mps;
    return sqrtf(v[1] * v[1] + v[2] * v[2]);
}

// The strongest crossflow in a box, bar a few outliers; 0 if it holds too few points to tell.
static float peak_in(const ad_flow_field *field, const ad_flow_box *box, float *scratch) {
    size_t count = 0;
    for (size_t i = 0; i < field->count; i++) {
        if (holds(box, &field->points[i])) {
            scratch[count++] = crossflow(&field->points[i]);
        }
    }
    return count < MIN_WAKE_POINTS ? 0 : quantile(scratch, count, 0.999 - 2.0 / (double)count);
}

static void average_inner_flow(const ad_flow_field *field, const ad_flow_box *window,
                               ad_wake_survey *wake) {
    const float radius = 0.6f * wake->reach_m;
    double all[3] = {}, sides[2][2][3] = {{{}}};
    for (size_t i = 0; i < field->count; i++) {
        const ad_flow_point *point = &field->points[i];
        const float *p = point->position_m, *v = point->velocity_mps;
        if (holds(window, point) && p[1] * p[1] + p[2] * p[2] <= radius * radius) {
            const float terms[3] = {v[1], v[2], 1};
            for (int k = 0; k < 3; k++) {
                all[k] += terms[k];
                sides[0][p[1] > 0][k] += p[1] != 0 ? terms[k] : 0;
                sides[1][p[2] > 0][k] += p[2] != 0 ? terms[k] : 0;
            }
        }
    }
    for (int k = 0; k < 2; k++) {
        wake->inner_mps[k] = (float)(all[k] / all[2]);
        for (int side = 0; side < 4; side++) {
            const double *sum = sides[side / 2][side % 2];
            wake->side_mps[side / 2][side % 2][k] = (float)(sum[k] / sum[2]);
        }
    }
}

ad_status ad_survey_wake(const ad_flow_field *field, float span_m, ad_wake_survey *wake,
                         ad_error *error) {
    *wake = (ad_wake_survey){};
    float *scratch = malloc(field->count * sizeof *scratch);
    if (!scratch) {
        return AD_OUT_OF_MEMORY(error);
    }
    // Clear of the airframe, and before the vortices have sunk or faded; failing that, the aft
    // half.
    const ad_flow_box bounds = ad_flow_bounds(field);
    ad_flow_box window = bounds;
    window.high[0] = fminf(-span_m, bounds.high[0]);
    window.low[0] = window.high[0] - 4 * span_m;
    wake->peak_mps = span_m > 0 ? peak_in(field, &window, scratch) : 0;
    if (wake->peak_mps == 0 && bounds.low[0] < 0) {
        window.low[0] = bounds.low[0];
        window.high[0] = bounds.low[0] / 2;
        wake->peak_mps = peak_in(field, &window, scratch);
    }
    size_t count = 0;
    for (size_t i = 0; i < field->count && wake->peak_mps > 0; i++) {
        const ad_flow_point *point = &field->points[i];
        if (holds(&window, point) && crossflow(point) >= wake->peak_mps / 2) {
            scratch[count++] = fmaxf(fabsf(point->position_m[1]), fabsf(point->position_m[2]));
        }
    }
    wake->reach_m = count ? quantile(scratch, count, 0.95) : 0;
    free(scratch);
    average_inner_flow(field, &window, wake);
    return AD_OK;
}

ad_status ad_survey_wing(const ad_flow_field *field, float span_m, float wing_x_m[2],
                         ad_error *error) {
    float *scratch = malloc(field->count * sizeof *scratch);
    if (!scratch) {
        return AD_OUT_OF_MEMORY(error);
    }
    ad_flow_box outboard = ad_flow_bounds(field);
    outboard.low[1] = 0.2f * span_m;
    const float peak = peak_in(field, &outboard, scratch);
    size_t count = 0;
    for (size_t i = 0; i < field->count && peak > 0; i++) {
        const ad_flow_point *point = &field->points[i];
        if (holds(&outboard, point) && crossflow(point) >= peak / 2) {
            scratch[count++] = point->position_m[0];
        }
    }
    const bool enough = count >= MIN_WING_POINTS;
    wing_x_m[0] = enough ? quantile(scratch, count, 0.995) : NAN;
    // Scattered points may miss the vortex's start by several times their spacing along it.
    const float spacing_m =
        enough ? (wing_x_m[0] - quantile(scratch, count, 0.7)) / (0.3f * (float)count) : 0;
    const float unseen_m = (8 + 0.01f * (float)count) * spacing_m + 0.01f * span_m;
    wing_x_m[1] = INFINITY;
    free(scratch);
    for (size_t i = 0; i < field->count; i++) {
        const float x_m = field->points[i].position_m[0];
        wing_x_m[1] = x_m > wing_x_m[0] + unseen_m && x_m < wing_x_m[1] ? x_m : wing_x_m[1];
    }
    return AD_OK;
}
