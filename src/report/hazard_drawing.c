#include "report/hazard_drawing.h"

#include "core/error.h"
#include "design/outline.h"

#include <stdlib.h>

// The air is sampled on COLUMNS by ROWS points, and shaded at FINER times that.
enum { COLUMNS = 121, ROWS = 49, FINER = 6, BANDS = 4 };
enum { PAGE_WIDTH = 1000, MARGIN = 60, TALLEST_VIEW = 380 };

static const struct {
    float from;
    const char *colour;
} bands[BANDS] = {{0.5f, "#e3eef8"}, {1, "#9cc3e4"}, {2, "#5596cb"}, {4, "#1f5d99"}};

static const char *const style =
    "text{font:13px sans-serif;fill:#333}.title{font-weight:600;font-size:15px}"
    ".mid{text-anchor:middle}.end{text-anchor:end}.frame{fill:none;stroke:#999}"
    ".boundary{fill:none;stroke:#d1491f;stroke-width:2}.knot{fill:#d1491f}"
    ".carrier{fill:#555;stroke:#555;stroke-width:2}.cable{fill:none;stroke:#111;stroke-width:1.5}"
    ".drogue{fill:#111;stroke:#fff;stroke-width:1.5}";

// A plot to scale, of height against x or against y.
typedef struct view {
    float left_m, right_m, bottom_m, top_m;
    float top_px, px_per_m;
    float severity[ROWS][COLUMNS]; // from the top left
} view;

static float across_px(const view *plot, float at_m) {
    return MARGIN + (at_m - plot->left_m) * plot->px_per_m;
}

static float down_px(const view *plot, float z_m) {
    return plot->top_px + (plot->top_m - z_m) * plot->px_per_m;
}

static void place_view(view *plot, float top_px) {
    plot->top_px = top_px;
    plot->px_per_m = lesser((PAGE_WIDTH - 2 * MARGIN) / (plot->right_m - plot->left_m),
                            TALLEST_VIEW / (plot->top_m - plot->bottom_m));
}

static float column_m(const view *plot, float column) {
    return plot->left_m + (plot->right_m - plot->left_m) * column / (COLUMNS - 1);
}

static float row_m(const view *plot, float row) {
    return plot->top_m + (plot->bottom_m - plot->top_m) * row / (ROWS - 1);
}

static void frame_views(const ad_hazard_study *study, view *side, view *rear) {
    const ad_recovery_model *model = study->model;
    const float half_width_m = study->boundary.half_width_m;
    const float aft_m = lesser(-5 * half_width_m, 1.15f * model->drogue_m[0]);
    ad_outline outline;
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
    *side = (view){.left_m = aft_m,
                   .right_m = most.x + room_m,
                   .bottom_m = lowest_m - room_m,
                   .top_m = most.z + room_m};
    *rear = *side;
    rear->left_m = -wide_m;
    rear->right_m = wide_m;
    place_view(side, 75);
    place_view(rear, down_px(side, side->bottom_m) + 85);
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
    fprintf(stream, "<g transform='translate(%d %.1f) scale(%.5f %.5f)'>\n", MARGIN, plot->top_px,
            (across_px(plot, plot->right_m) - MARGIN) / WIDTH,
            (down_px(plot, plot->bottom_m) - plot->top_px) / HEIGHT);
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

static void draw_box(FILE *stream, const view *plot, const char *class, ad_plane_point low,
                     ad_plane_point high, float rounding_m) {
    fprintf(stream, "<rect class='%s' x='%.1f' y='%.1f' width='%.1f' height='%.1f' rx='%.1f'/>\n",
            class, across_px(plot, low.x), down_px(plot, high.z), (high.x - low.x) * plot->px_per_m,
            (high.z - low.z) * plot->px_per_m, rounding_m * plot->px_per_m);
}

static void draw_line(FILE *stream, const view *plot, const char *class,
                      const ad_plane_point *points, int count) {
    fprintf(stream, "<polyline class='%s' points='", class);
    for (int i = 0; i < count; i++) {
        fprintf(stream, "%.1f,%.1f ", across_px(plot, points[i].x), down_px(plot, points[i].z));
    }
    fputs("'/>\n", stream);
}

static void draw_dot(FILE *stream, const view *plot, const char *class, ad_plane_point at,
                     int radius_px) {
    fprintf(stream, "<circle class='%s' cx='%.1f' cy='%.1f' r='%d'/>\n", class,
            across_px(plot, at.x), down_px(plot, at.z), radius_px);
}

// `sense` is -1 where the labels run the other way from the plot.
static void draw_axes(FILE *stream, const view *plot, const char *label, int sense) {
    const double least_m = 45 / plot->px_per_m;
    const double decade = pow(10, floor(log10(least_m)));
    const float step_m = decade * (least_m <= 2 * decade ? 2 : least_m <= 5 * decade ? 5 : 10);
    const float bottom_px = down_px(plot, plot->bottom_m);
    draw_box(stream, plot, "frame", (ad_plane_point){plot->left_m, plot->bottom_m},
             (ad_plane_point){plot->right_m, plot->top_m}, 0);
    for (int i = (int)ceilf(plot->left_m / step_m); (float)i * step_m <= plot->right_m; i++) {
        const float x = across_px(plot, (float)i * step_m);
        fprintf(stream, "<path class='frame' d='M%.1f %.1fv5'/>", x, bottom_px);
        fprintf(stream, "<text class='mid' x='%.1f' y='%.1f'>%g</text>\n", x, bottom_px + 19,
                (float)(sense * i) * step_m);
    }
    for (int i = (int)ceilf(plot->bottom_m / step_m); (float)i * step_m <= plot->top_m; i++) {
        const float y = down_px(plot, (float)i * step_m);
        fprintf(stream, "<path class='frame' d='M%d %.1fh-5'/>", MARGIN, y);
        fprintf(stream, "<text class='end' x='%d' y='%.1f'>%g</text>\n", MARGIN - 8, y + 4,
                (float)i * step_m);
    }
    fprintf(stream, "<text class='mid' x='%.1f' y='%.1f'>%s (m)</text>\n",
            across_px(plot, 0.5f * (plot->left_m + plot->right_m)), bottom_px + 38, label);
    fprintf(stream, "<text class='mid' transform='translate(18 %.1f) rotate(-90)'>up (m)</text>\n",
            0.5f * (plot->top_px + bottom_px));
}

static void draw_drogue(FILE *stream, const view *plot, ad_plane_point at, float clearance_m) {
    draw_dot(stream, plot, "drogue", at, 5);
    fprintf(stream, "<text class='mid' x='%.1f' y='%.1f'>drogue, %.1f m clear</text>\n",
            across_px(plot, at.x), down_px(plot, at.z) + 20, clearance_m);
}

static void draw_side(FILE *stream, const ad_hazard_study *study, const view *plot) {
    const ad_recovery_model *model = study->model;
    const ad_carrier_shape *shape = &study->air.wake.airframe;
    const float radius_m = shape->fuselage_radius_m;
    fprintf(stream,
            "<text class='title' x='%d' y='%.1f'>From the right: the worst air across the "
            "track. The hazard ends %.0f m aft.</text>\n",
            MARGIN, plot->top_px - 10, -model->hazard.min_x);
    draw_air(stream, plot);
    draw_box(stream, plot, "carrier", (ad_plane_point){shape->tail_x_m, shape->axis_z_m - radius_m},
             (ad_plane_point){shape->nose_x_m, shape->axis_z_m + radius_m}, radius_m);
    const ad_plane_point fin[] = {{shape->tail_x_m + radius_m, 0},
                                  {shape->tail_x_m, shape->top_z_m},
                                  {0.65f * shape->tail_x_m, 0}};
    draw_line(stream, plot, "carrier", fin, 3);
    // Drawn on past the plot's edge and clipped there, so that an open tail is not closed off.
    ad_outline outline;
    ad_cut_outline(&model->hazard, 1.1f * plot->left_m, INFINITY, &outline);
    fprintf(stream,
            "<clipPath id='side'><path d='M%d 0h%dv2000H%dz'/></clipPath>"
            "<g clip-path='url(#side)'>\n",
            MARGIN, PAGE_WIDTH, MARGIN);
    draw_line(stream, plot, "boundary", outline.vertices, outline.count);
    for (int i = 0; i < study->boundary.segment_count; i++) {
        draw_dot(stream, plot, "knot", study->boundary.points[2 * i], 3);
    }
    fputs("</g>\n", stream);
    const ad_cable *cable = &model->realism.cable;
    ad_plane_point nodes[AD_MAX_LINKS + 1];
    for (int i = 0; i <= cable->tow.link_count; i++) {
        nodes[i] = (ad_plane_point){cable->rest_m[i][0], cable->rest_m[i][2]};
    }
    draw_line(stream, plot, "cable", nodes, cable->tow.link_count + 1);
    draw_drogue(stream, plot, (ad_plane_point){model->drogue_m[0], model->drogue_m[2]},
                model->drogue_clearance_m);
    draw_axes(stream, plot, "forward", 1);
}

static void draw_rear(FILE *stream, const ad_hazard_study *study, const view *plot) {
    const float *drogue_m = study->model->drogue_m;
    fprintf(stream,
            "<text class='title' x='%d' y='%.1f'>From behind: the air at the drogue, "
            "%.0f m aft.</text>\n",
            MARGIN, plot->top_px - 10, -drogue_m[0]);
    draw_air(stream, plot);
    ad_outline cut;
    ad_cut_outline(&study->model->hazard, drogue_m[0], drogue_m[0], &cut);
    ad_plane_point low = {-study->boundary.half_width_m, INFINITY};
    ad_plane_point high = {study->boundary.half_width_m, -INFINITY};
    for (int i = 0; i < cut.count; i++) {
        low.z = lesser(low.z, cut.vertices[i].z);
        high.z = greater(high.z, cut.vertices[i].z);
    }
    if (cut.count > 0) {
        draw_box(stream, plot, "boundary", low, high, 0);
    }
    const float tip_m = 0.5f * study->air.wake.airframe.span_m;
    draw_line(stream, plot, "carrier", (ad_plane_point[]){{-tip_m, 0}, {tip_m, 0}}, 2);
    draw_drogue(stream, plot, (ad_plane_point){-drogue_m[1], drogue_m[2]},
                study->model->drogue_clearance_m);
    draw_axes(stream, plot, "left", -1);
}

static void draw_legend(FILE *stream, const ad_hazard_study *study) {
    const ad_tolerance *limit = &study->rule.tolerance;
    const bool by_roll = limit->criterion == AD_BY_ROLL;
    fprintf(stream, "<text x='%d' y='30'>%s in the %s:</text>\n", MARGIN,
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
    const float height_px = down_px(&rear, rear.bottom_m) + 55;
    fprintf(stream,
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %.0f'>\n"
            "<title>Wake hazard</title><style>%s</style>\n"
            "<rect width='100%%' height='100%%' fill='#fff'/>\n",
            PAGE_WIDTH, height_px, style);
    draw_legend(stream, study);
    draw_side(stream, study, &side);
    draw_rear(stream, study, &rear);
    fputs("</svg>\n", stream);
    return AD_OK;
}
