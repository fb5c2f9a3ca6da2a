#include "report/hazard_drawing.h"

#include "core/error.h"
#include "report/svg_plot.h"

#include <stdlib.h>

// The air is sampled on COLUMNS by ROWS points, and shaded at FINER times that.
enum { COLUMNS = 121, ROWS = 49, FINER = 6, BANDS = 4 };
enum { TALLEST_VIEW = 380 };

static const struct {
    float from;
    const char *colour;
} bands[BANDS] = {{0.5f, "#e3eef8"}, {1, "#9cc3e4"}, {2, "#5596cb"}, {4, "#1f5d99"}};

static const char *const style =
    ".boundary{fill:none;stroke:#d1491f;stroke-width:2}.knot{fill:#d1491f}"
    ".carrier{fill:#555;stroke:#555;stroke-width:2}.cable{fill:none;stroke:#111;stroke-width:1.5}"
    ".drogue{fill:#111;stroke:#fff;stroke-width:1.5}";

// A plot to scale, of height against x or against y.
typedef struct view {
    ad_plot axes;
    float severity[ROWS][COLUMNS]; // from the top left
} view;

static void place_view(ad_plot *axes, float top_px) {
    axes->top_px = top_px;
    axes->across_px_per_unit = axes->up_px_per_unit =
        lesser((AD_SVG_WIDTH - 2 * AD_SVG_MARGIN) / (axes->right - axes->left),
               TALLEST_VIEW / (axes->top - axes->bottom));
}

static float column_m(const view *plot, float column) {
    return plot->axes.left + (plot->axes.right - plot->axes.left) * column / (COLUMNS - 1);
}

static float row_m(const view *plot, float row) {
    return plot->axes.top + (plot->axes.bottom - plot->axes.top) * row / (ROWS - 1);
}

static void frame_views(const ad_hazard_study *study, view *side, view *rear) {
    const ad_recovery_model *model = study->model;
    const float half_width_m = study->boundary.half_width_m;
    const float aft_m = lesser(-5 * half_width_m, 1.15f * model->drogue_m[0]);
    ad_hazard_outline outline;
    ad_cut_outline(&model->hazard, aft_m, INFINITY, &outline);
    ad_plane_point most = {model->drogue_m[0], model->drogue_m[2]};
    float lowest_m = model->drogue_m[2];
    for (int i = 0; i < outline.count; i++) {
        const ad_plane_point vertex = outline.vertices[i];
        most = (ad_plane_point){greater(most.x, vertex.x), greater(most.z, vertex.z)};
        lowest_m = lesser(lowest_m, vertex.z);
    }
    const float room_m = 0.25f * (most.z - lowest_m);
    const float wide_m = greater(half_width_m, fabsf(model->drogue_m[1])) + 2 * room_m;
    side->axes = (ad_plot){.left = aft_m,
                           .right = most.x + room_m,
                           .bottom = lowest_m - room_m,
                           .top = most.z + room_m};
    rear->axes = side->axes;
    rear->axes.left = -wide_m;
    rear->axes.right = wide_m;
    place_view(&side->axes, 75);
    place_view(&rear->axes, ad_down_px(&side->axes, side->axes.bottom) + 85);
}

// The side view takes the worst air across the track, and the rear view that at the drogue.
static ad_status sample_views(const ad_hazard_study *study, view *side, view *rear,
                              ad_error *error) {
    float y_m[COLUMNS];
    for (int i = 0; i < COLUMNS; i++) {
        y_m[i] = column_m(rear, (float)i);
    }
    ad_gauge gauge;
    AD_TRY(ad_new_gauge(&study->air, &study->rule.tolerance, y_m, COLUMNS, &gauge, error));
#pragma omp parallel for schedule(dynamic) num_threads(study->threads)
    for (int row = 0; row < ROWS; row++) {
        const float z_m = row_m(side, (float)row);
        float across[COLUMNS];
        for (int i = 0; i < COLUMNS; i++) {
            side->severity[row][i] = ad_gauge_row(&gauge, column_m(side, (float)i), z_m, across);
        }
        ad_gauge_row(&gauge, study->model->drogue_m[0], z_m, across);
        for (int i = 0; i < COLUMNS; i++) {
            rear->severity[row][i] = across[COLUMNS - 1 - i]; // from behind, y runs to the left
        }
    }
    free(gauge.weights);
    return AD_OK;
}

static float fine_severity(const view *plot, int fine_row, int fine_column) {
    const float down = ((float)(fine_row % FINER) + 0.5f) / FINER;
    const float right = ((float)(fine_column % FINER) + 0.5f) / FINER;
    const float *above = &plot->severity[fine_row / FINER][fine_column / FINER];
    const float *below = &plot->severity[fine_row / FINER + 1][fine_column / FINER];
    return (1 - down) * (above[0] + right * (above[1] - above[0])) +
           down * (below[0] + right * (below[1] - below[0]));
}

// Each band is one path of horizontal runs, drawn over the milder ones.
static void draw_air(FILE *stream, const view *plot) {
    enum { WIDTH = (COLUMNS - 1) * FINER, HEIGHT = (ROWS - 1) * FINER };
    fprintf(stream, "<g transform='translate(%d %.1f) scale(%.5f %.5f)'>\n", AD_SVG_MARGIN,
            plot->axes.top_px,
            (ad_across_px(&plot->axes, plot->axes.right) - AD_SVG_MARGIN) / WIDTH,
            (ad_down_px(&plot->axes, plot->axes.bottom) - plot->axes.top_px) / HEIGHT);
    for (int band = 0; band < BANDS; band++) {
        fprintf(stream, "<path fill='%s' d='M0 0", bands[band].colour);
        for (int row = 0; row < HEIGHT; row++) {
            for (int column = 0, run = 0; column <= WIDTH; column++) {
                const bool inside =
                    column < WIDTH && fine_severity(plot, row, column) >= bands[band].from;
                if (!inside && run > 0) {
                    fprintf(stream, "M%d %dh-%dv1h%dz", column, row, run, run);
                }
                run = inside ? run + 1 : 0;
            }
        }
        fputs("'/>\n", stream);
    }
    fputs("</g>\n", stream);
}

static void draw_drogue(FILE *stream, const view *plot, ad_plane_point at, float clearance_m) {
    ad_draw_dot(stream, &plot->axes, "drogue", at, 5);
    fprintf(stream, "<text class='mid' x='%.1f' y='%.1f'>drogue, %.1f m clear</text>\n",
            ad_across_px(&plot->axes, at.x), ad_down_px(&plot->axes, at.z) + 20, clearance_m);
}

static void draw_side(FILE *stream, const ad_hazard_study *study, const view *plot) {
    const ad_recovery_model *model = study->model;
    const ad_carrier_shape *shape = &study->air.wake.airframe;
    const float radius_m = shape->fuselage_radius_m;
    fprintf(stream,
            "<text class='title' x='%d' y='%.1f'>From the right: the worst air across the "
            "track. The hazard ends %.0f m aft.</text>\n",
            AD_SVG_MARGIN, plot->axes.top_px - 10, -model->hazard.min_x);
    draw_air(stream, plot);
    ad_draw_box(stream, &plot->axes, "carrier",
                (ad_plane_point){shape->tail_x_m, shape->axis_z_m - radius_m},
                (ad_plane_point){shape->nose_x_m, shape->axis_z_m + radius_m}, radius_m);
    const ad_plane_point fin[] = {{shape->tail_x_m + radius_m, 0},
                                  {shape->tail_x_m, shape->top_z_m},
                                  {0.65f * shape->tail_x_m, 0}};
    ad_draw_line(stream, &plot->axes, "carrier", fin, 3);
    // Drawn on past the plot's edge and clipped there, so that an open tail is not closed off.
    ad_hazard_outline outline;
    ad_cut_outline(&model->hazard, 1.1f * plot->axes.left, INFINITY, &outline);
    fprintf(stream,
            "<clipPath id='side'><path d='M%d 0h%dv2000H%dz'/></clipPath>"
            "<g clip-path='url(#side)'>\n",
            AD_SVG_MARGIN, AD_SVG_WIDTH, AD_SVG_MARGIN);
    ad_draw_line(stream, &plot->axes, "boundary", outline.vertices, outline.count);
    for (int i = 0; i < study->boundary.segment_count; i++) {
        ad_draw_dot(stream, &plot->axes, "knot", study->boundary.points[2 * i], 3);
    }
    fputs("</g>\n", stream);
    const ad_cable *cable = &model->realism.cable;
    ad_plane_point nodes[AD_MAX_LINKS + 1];
    for (int i = 0; i <= cable->tow.link_count; i++) {
        nodes[i] = (ad_plane_point){cable->rest_m[i][0], cable->rest_m[i][2]};
    }
    ad_draw_line(stream, &plot->axes, "cable", nodes, cable->tow.link_count + 1);
    draw_drogue(stream, plot, (ad_plane_point){model->drogue_m[0], model->drogue_m[2]},
                model->drogue_clearance_m);
    ad_draw_axes(stream, &plot->axes, "forward (m)", "up (m)", 1);
}

static void draw_rear(FILE *stream, const ad_hazard_study *study, const view *plot) {
    const float *drogue_m = study->model->drogue_m;
    fprintf(stream,
            "<text class='title' x='%d' y='%.1f'>From behind: the air at the drogue, "
            "%.0f m aft.</text>\n",
            AD_SVG_MARGIN, plot->axes.top_px - 10, -drogue_m[0]);
    draw_air(stream, plot);
    ad_hazard_outline cut;
    ad_cut_outline(&study->model->hazard, drogue_m[0], drogue_m[0], &cut);
    ad_plane_point low = {-study->boundary.half_width_m, INFINITY};
    ad_plane_point high = {study->boundary.half_width_m, -INFINITY};
    for (int i = 0; i < cut.count; i++) {
        low.z = lesser(low.z, cut.vertices[i].z);
        high.z = greater(high.z, cut.vertices[i].z);
    }
    if (cut.count > 0) {
        ad_draw_box(stream, &plot->axes, "boundary", low, high, 0);
    }
    const float tip_m = 0.5f * study->air.wake.airframe.span_m;
    ad_draw_line(stream, &plot->axes, "carrier", (ad_plane_point[]){{-tip_m, 0}, {tip_m, 0}}, 2);
    draw_drogue(stream, plot, (ad_plane_point){-drogue_m[1], drogue_m[2]},
                study->model->drogue_clearance_m);
    ad_draw_axes(stream, &plot->axes, "left (m)", "up (m)", -1);
}

static void draw_legend(FILE *stream, const ad_hazard_study *study) {
    const ad_tolerance *limit = &study->rule.tolerance;
    const bool by_roll = limit->criterion == AD_BY_ROLL;
    fprintf(stream, "<text x='%d' y='30'>%s in the %s:</text>\n", AD_SVG_MARGIN,
            by_roll ? "Rolling moment" : "Crossflow (m/s)", study->field ? "field" : "model");
    for (int band = 0; band < BANDS; band++) {
        const int x = 270 + 135 * band;
        fprintf(stream, "<rect x='%d' y='18' width='22' height='15' fill='%s'/>", x,
                bands[band].colour);
        fprintf(stream, "<text x='%d' y='30'>over %g%s</text>\n", x + 28,
                bands[band].from * (by_roll ? limit->roll_coefficient : limit->crossflow_mps),
                bands[band].from == 1 ? " (limit)" : "");
    }
    fputs("<path class='boundary' d='M830 26h25'/><text x='861' y='30'>boundary</text>\n", stream);
}

ad_status ad_draw_hazard(FILE *stream, const ad_hazard_study *study, ad_error *error) {
    view side;
    view rear;
    frame_views(study, &side, &rear);
    AD_TRY(sample_views(study, &side, &rear, error));
    const float height_px = ad_down_px(&rear.axes, rear.axes.bottom) + 55;
    ad_start_svg(stream, height_px, "Wake hazard", style);
    draw_legend(stream, study);
    draw_side(stream, study, &side);
    draw_rear(stream, study, &rear);
    fputs("</svg>\n", stream);
    return AD_OK;
}
