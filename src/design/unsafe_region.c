#include "design/unsafe_region.h"

#include "core/error.h"

#include <stdlib.h>
#include <string.h>

// The scan's lines are even where the flow has detail, and spread by this ratio beyond.
static const float spread = 1.12f;
// For what can lie between the scan's lines: it takes a little less than the limit as unsafe, and
// adds a share of the span.
static const float unsafe_severity = 0.98f;
static const float allowance_of_span = 0.005f;

static const float largest_reach_spans = 64;
static const float longest_wake_m = 1e6f;

typedef struct scan_lines {
    int count;
    float at[AD_ROW_CAPACITY / 2];
} scan_lines;

typedef struct scan {
    ad_gauge gauge;
    int height_count;
    float heights_m[AD_ROW_CAPACITY]; // from the trailing pair
    float allowance_m;
} scan;

// From 0 to `reach` or a little more. They are even as far as `detail`.
static scan_lines lines_out_to(float reach, float detail, float step) {
    scan_lines lines = {.count = 1};
    for (float at = 0; at < reach && lines.count < AD_ROW_CAPACITY / 2;) {
        step *= at < detail ? 1 : spread;
        at += step;
        lines.at[lines.count++] = at;
    }
    return lines;
}

// Rising values: the negatives of one set of lines, then the other. Returns their number.
static int join_lines(const scan_lines *negative, const scan_lines *positive, float *joined) {
    int count = 0;
    for (int i = negative->count - 1; i > 0; i--) {
        joined[count++] = -negative->at[i];
    }
    memcpy(joined + count, positive->at, positive->count * sizeof *joined);
    return count + positive->count;
}

// Where the severity falls through the limit, beyond the last unsafe sample in the direction `way`;
// infinitely far that way if it never does. Some sample must be unsafe.
static float outer_edge(const scan *plan, const float *at, const float *severity, int count,
                        int way) {
    const int end = way > 0 ? count - 1 : 0;
    int i = end;
    while (i != count - 1 - end && severity[i] < unsafe_severity) {
        i -= way;
    }
    if (i == end) {
        return (float)way * INFINITY;
    }
    const float share = (severity[i] - unsafe_severity) / (severity[i] - severity[i + way]);
    const float edge = at[i] + share * (at[i + way] - at[i]);
    return edge + (float)way * plan->allowance_m;
}

static float pair_height(const ad_wake *wake, float x_m) {
    return wake_height(wake, wake_vigour(wake, x_m));
}

// Sets the station's range, and returns the unsafe air's half-width there.
static float scan_station(const scan *plan, ad_station *station) {
    const ad_air_row *row = &plan->gauge.row;
    const float centre_m = pair_height(&plan->gauge.air->wake, station->x);
    float worst_in_row[AD_ROW_CAPACITY] = {};
    float half_width_m = 0;
    bool is_unsafe = false;
    for (int k = 0; k < plan->height_count; k++) {
        float severity[AD_ROW_CAPACITY];
        worst_in_row[k] =
            ad_gauge_row(&plan->gauge, station->x, centre_m + plan->heights_m[k], severity);
        for (int way = -1; way <= 1 && worst_in_row[k] >= unsafe_severity; way += 2) {
            const float edge_m = outer_edge(plan, row->y_m, severity, row->count, way);
            half_width_m = greater(half_width_m, fabsf(edge_m));
            is_unsafe = true;
        }
    }
    if (is_unsafe) {
        const int count = plan->height_count;
        // Near the vortex's peak speed, the unsafe air is a thin ring that the lines can miss.
        const float core_m = station->x < 0 ? 1.3f * plan->gauge.air->wake.core_radius_m : 0;
        station->low =
            centre_m + lesser(outer_edge(plan, plan->heights_m, worst_in_row, count, -1), -core_m);
        station->high =
            centre_m + greater(outer_edge(plan, plan->heights_m, worst_in_row, count, 1), core_m);
    }
    return half_width_m;
}

// Beyond this distance the trailing pair is too weak to matter, whatever its core.
static float wake_length(const ad_wake *wake, const ad_tolerance *tolerance) {
    const float fastest_mps = wake->pair.circulation_m2ps / (AD_PI * wake->core_radius_m);
    const float bearable_mps = tolerance->criterion == AD_BY_CROSSFLOW
                                   ? tolerance->crossflow_mps
                                   : 4 * tolerance->roll_coefficient * wake->speed_mps /
                                         tolerance->wing.lift_slope_per_rad;
    return wake->decay_length_m * logarithm(greater(fastest_mps / bearable_mps, 1));
}

static void place_stations(const ad_carrier_air *air, const ad_tolerance *tolerance, float reach_m,
                           ad_region *region) {
    const ad_carrier_shape *airframe = &air->wake.airframe;
    const float step_m = greater(airframe->span_m, -airframe->tail_x_m) / 24;
    float aft_m = greater(reach_m - airframe->tail_x_m,
                          lesser(wake_length(&air->wake, tolerance), longest_wake_m));
    float fore_m = reach_m + airframe->nose_x_m;
    if (air->field) {
        aft_m = greater(aft_m, -spread * air->field->boxes->low[0]);
        fore_m = greater(fore_m, spread * air->field->boxes->high[0]);
    }
    const scan_lines aft = lines_out_to(aft_m, -airframe->tail_x_m, step_m);
    const scan_lines fore = lines_out_to(fore_m, airframe->nose_x_m, step_m);
    float x_m[AD_MAX_STATIONS];
    region->count = join_lines(&aft, &fore, x_m);
    for (int i = 0; i < region->count; i++) {
        region->stations[i] = (ad_station){x_m[i], INFINITY, -INFINITY};
    }
}

// Resolves the vortex's core, and puts a line where it is worst: a limit just under that peak makes
// a long hazard too thin to find otherwise.
static float finest_step(const ad_wake *wake, ad_hazard_criterion criterion) {
    const float span_m = wake->airframe.span_m;
    const bool by_roll = criterion == AD_BY_ROLL;
    const float step_m = clamp(wake->core_radius_m / (by_roll ? 4 : 2), span_m / 256, span_m / 48);
    const float peak_m = 0.5f * wake->pair.spacing_m - (by_roll ? 0 : wake->core_radius_m);
    return peak_m > step_m ? peak_m / ceilf(peak_m / step_m) : step_m;
}

// Looks `reach_m` around the carrier and its wake. What is unsafe at that limit comes out infinite.
static ad_status scan_air(const ad_carrier_air *air, const ad_tolerance *tolerance, float reach_m,
                          int threads, ad_region *region, ad_error *error) {
    const ad_wake *wake = &air->wake;
    const float span_m = wake->airframe.span_m;
    const float step_m = finest_step(wake, tolerance->criterion);
    const scan_lines up = lines_out_to(reach_m, 0, step_m);
    const scan_lines out = lines_out_to(reach_m + 0.5f * span_m, 0.55f * span_m, step_m);
    scan plan = {.allowance_m = allowance_of_span * span_m};
    plan.height_count = join_lines(&up, &up, plan.heights_m);
    float y_m[AD_ROW_CAPACITY];
    const int count = join_lines(&out, &out, y_m);
    AD_TRY(ad_new_gauge(air, tolerance, y_m, count, &plan.gauge, error));
    place_stations(air, tolerance, reach_m, region);
    float half_width_m = 0;
#pragma omp parallel for schedule(dynamic) if (air->field) num_threads(threads)                    \
    reduction(max : half_width_m)
    for (int i = 0; i < region->count; i++) {
        half_width_m = greater(half_width_m, scan_station(&plan, &region->stations[i]));
    }
    region->half_width_m = half_width_m;
    free(plan.gauge.weights);
    return AD_OK;
}

static bool is_bounded(const ad_region *region) {
    bool bounded =
        isfinite(region->half_width_m) && ad_is_empty(region->stations[region->count - 1]);
    for (int i = 0; i < region->count; i++) {
        bounded &= region->stations[i].high < INFINITY && region->stations[i].low > -INFINITY;
    }
    return bounded;
}

static void take_in_airframe(const ad_carrier_shape *airframe, float room_m, ad_region *region) {
    const float bottom_m = airframe->axis_z_m - airframe->fuselage_radius_m - room_m;
    const float top_m =
        greater(airframe->top_z_m, airframe->axis_z_m + airframe->fuselage_radius_m) + room_m;
    for (int i = 1; i + 1 < region->count; i++) {
        ad_station *station = &region->stations[i];
        if (station[1].x > airframe->tail_x_m - room_m &&
            station[-1].x < airframe->nose_x_m + room_m) {
            station->low = lesser(station->low, bottom_m);
            station->high = greater(station->high, top_m);
        }
    }
    region->half_width_m = greater(region->half_width_m, 0.5f * airframe->span_m + room_m);
}

// The scan samples between a field's points, and could pass over a lone one.
static void take_in_points(const ad_carrier_air *air, const ad_tolerance *tolerance,
                           ad_region *region) {
    const ad_region scanned = *region;
    const float room_m = allowance_of_span * air->wake.airframe.span_m;
    const float limit_mps =
        tolerance->criterion == AD_BY_CROSSFLOW ? tolerance->crossflow_mps : INFINITY;
    for (size_t i = 0; i < air->field->count; i++) {
        const float *at = air->field->points[i].position_m;
        const float *velocity = air->field->points[i].velocity_mps;
        if (!(square(velocity[1]) + square(velocity[2]) < square(limit_mps))) {
            ad_take_in(&scanned, (ad_plane_point){at[0], at[2] - room_m}, region);
            ad_take_in(&scanned, (ad_plane_point){at[0], at[2] + room_m}, region);
            region->half_width_m = greater(region->half_width_m, fabsf(at[1]) + room_m);
        }
    }
}

// The air between two stations can be as bad as at either, so each takes in its neighbours' ranges,
// measured from the sinking pair.
static void share_ranges(const ad_wake *wake, ad_region *region) {
    const ad_region scanned = *region;
    for (int i = 0; i < 2 * (region->count - 1); i++) {
        const ad_station from = scanned.stations[i / 2 + i % 2];
        ad_station *to = &region->stations[i / 2 + 1 - i % 2];
        const float drop_m = pair_height(wake, to->x) - pair_height(wake, from.x);
        to->low = lesser(to->low, from.low + drop_m);
        to->high = greater(to->high, from.high + drop_m);
    }
}

// That also bridges any gap between two unsafe stretches.
static void drop_empty_stations(ad_region *region) {
    int kept = 0;
    for (int i = 0; i < region->count; i++) {
        region->stations[kept] = region->stations[i];
        kept += !ad_is_empty(region->stations[i]);
    }
    region->count = kept;
}

ad_status ad_find_unsafe_region(const ad_carrier_air *air, const ad_tolerance *tolerance,
                                int threads, ad_region *region, ad_error *error) {
    const ad_carrier_shape *airframe = &air->wake.airframe;
    float reach_m = 0.75f * airframe->span_m + tolerance->wing.span_m;
    AD_TRY(scan_air(air, tolerance, reach_m, threads, region, error));
    while (!is_bounded(region)) {
        if (reach_m > largest_reach_spans * airframe->span_m) {
            return AD_FAIL(
                error, AD_BAD_INPUT,
                "hazard.%s: the air is still unsafe %.0f m from the carrier; check this "
                "limit, and the carrier's mass and span",
                tolerance->criterion == AD_BY_ROLL ? "roll_share" : "crossflow_limit_mps", reach_m);
        }
        reach_m *= 3;
        AD_TRY(scan_air(air, tolerance, reach_m, threads, region, error));
    }
    share_ranges(&air->wake, region);
    take_in_airframe(airframe, 0.5f * tolerance->wing.span_m, region);
    if (air->field) {
        take_in_points(air, tolerance, region);
    }
    drop_empty_stations(region);
    return AD_OK;
}
