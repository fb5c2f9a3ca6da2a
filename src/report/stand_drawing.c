#include "report/stand_drawing.h"

#include "report/svg_plot.h"

#include <math.h>

enum { PLOT_HEIGHT = 280, PLOT_PITCH = 370, CURVE_POINTS = 65, MOST_DOTS = 3000 };

static const char *const style = ".reading{fill:#1f5d99;fill-opacity:.5}"
                                 ".stray{fill:none;stroke:#888}"
                                 ".fit{fill:none;stroke:#d1491f;stroke-width:2}";

static const struct {
    const char *across, *up;
    float scale; // from SI to what the plot shows upwards
} views[AD_SPEED] = {
    [AD_THRUST] = {"rotor speed (rad/s)", "thrust (N)", 1},
    [AD_TORQUE] = {"rotor speed (rad/s)", "torque (mN m)", 1000},
    [AD_THROTTLE] = {"throttle (%)", "rotor speed (rad/s)", 1},
};

static ad_plane_point point_of(const ad_reading *reading, ad_quantity quantity) {
    const float speed = reading->value[AD_SPEED], value = reading->value[quantity];
    return quantity == AD_THROTTLE ? (ad_plane_point){100 * value, speed}
                                   : (ad_plane_point){speed, views[quantity].scale * value};
}

static void draw_title(FILE *stream, float top_px, const ad_curve *curve, ad_quantity quantity) {
    fprintf(stream, "<text class='title' x='%d' y='%.1f'>", AD_SVG_MARGIN, top_px - 10);
    if (quantity == AD_THROTTLE) {
        fprintf(stream, "speed = %.1f + %.3f × throttle", curve->offset, curve->slope / 100);
    } else {
        fprintf(stream, "%s = %.4g × speed², in SI units",
                quantity == AD_THRUST ? "thrust" : "torque", curve->slope);
    }
    fprintf(stream,
            "</text><text class='end' x='%d' y='%.1f'>%zu readings, RMS residual %.3g; %zu left "
            "out (rings)</text>\n",
            AD_SVG_WIDTH - AD_SVG_MARGIN, top_px - 10, curve->used,
            views[quantity].scale * curve->rms, curve->strays);
}

static void draw_fit(FILE *stream, float top_px, const ad_readings *readings,
                     const ad_motor_fit *fit, ad_quantity quantity) {
    const ad_curve *curve = &fit->curves[quantity];
    const bool is_line = quantity == AD_THROTTLE;
    ad_plane_point points[CURVE_POINTS];
    for (int i = 0; i < CURVE_POINTS; i++) {
        const double share = (double)i / (CURVE_POINTS - 1), speed = share * fit->top_speed_radps;
        points[i] =
            is_line ? (ad_plane_point){100 * share, curve->offset + curve->slope * share}
                    : (ad_plane_point){speed, views[quantity].scale * curve->slope * speed * speed};
    }
    const ad_plane_point end = points[CURVE_POINTS - 1];
    ad_plot plot = {.right = 1.04f * end.x, .top = 1.15f * end.z, .top_px = top_px};
    plot.across_px_per_unit = (AD_SVG_WIDTH - 2 * AD_SVG_MARGIN) / plot.right;
    plot.up_px_per_unit = PLOT_HEIGHT / plot.top;
    draw_title(stream, top_px, curve, quantity);
    const size_t stride = (curve->used + curve->strays) / MOST_DOTS + 1;
    for (size_t i = 0, seen = 0; i < readings->count; i++) {
        const ad_reading *reading = &readings->items[i];
        if (ad_reading_counts(reading, quantity) && seen++ % stride == 0) {
            // What lies off the plot is drawn at its edge.
            const ad_plane_point at = point_of(reading, quantity);
            ad_draw_dot(stream, &plot, reading->is_stray[quantity] ? "stray" : "reading",
                        (ad_plane_point){fminf(at.x, plot.right), fminf(fmaxf(at.z, 0), plot.top)},
                        3);
        }
    }
    ad_draw_line(stream, &plot, "fit", points, CURVE_POINTS);
    ad_draw_axes(stream, &plot, views[quantity].across, views[quantity].up, 1);
}

void ad_draw_stand(FILE *stream, const ad_readings *readings, const ad_motor_fit *fit) {
    const int plots = 1 + (fit->curves[AD_TORQUE].used > 0) + (fit->curves[AD_THROTTLE].used > 0);
    ad_start_svg(stream, (float)plots * PLOT_PITCH, "Thrust stand", style);
    float top_px = 35;
    for (ad_quantity quantity = 0; quantity < AD_SPEED; quantity++) {
        if (fit->curves[quantity].used) {
            draw_fit(stream, top_px, readings, fit, quantity);
            top_px += PLOT_PITCH;
        }
    }
    fputs("</svg>\n", stream);
}
