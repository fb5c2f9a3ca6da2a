#include "report/svg_plot.h"

#include <math.h>

void ad_start_svg(FILE *stream, float height_px, const char *title, const char *style) {
    fprintf(stream,
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %.0f'>\n<title>%s</title>"
            "<style>text{font:13px sans-serif;fill:#333}.title{font-weight:600;font-size:15px}"
            ".mid{text-anchor:middle}.end{text-anchor:end}.frame{fill:none;stroke:#999}%s</style>\n"
            "<rect width='100%%' height='100%%' fill='#fff'/>\n",
            AD_SVG_WIDTH, height_px, title, style);
}

float ad_across_px(const ad_plot *plot, float x) {
    return AD_SVG_MARGIN + (x - plot->left) * plot->across_px_per_unit;
}

float ad_down_px(const ad_plot *plot, float z) {
    return plot->top_px + (plot->top - z) * plot->up_px_per_unit;
}

void ad_draw_box(FILE *stream, const ad_plot *plot, const char *class, ad_plane_point low,
                 ad_plane_point high, float rounding) {
    fprintf(stream, "<rect class='%s' x='%.1f' y='%.1f' width='%.1f' height='%.1f' rx='%.1f'/>\n",
            class, ad_across_px(plot, low.x), ad_down_px(plot, high.z),
            (high.x - low.x) * plot->across_px_per_unit, (high.z - low.z) * plot->up_px_per_unit,
            rounding * plot->across_px_per_unit);
}

void ad_draw_line(FILE *stream, const ad_plot *plot, const char *class,
                  const ad_plane_point *points, int count) {
    fprintf(stream, "<polyline class='%s' points='", class);
    for (int i = 0; i < count; i++) {
        fprintf(stream, "%.1f,%.1f ", ad_across_px(plot, points[i].x),
                ad_down_px(plot, points[i].z));
    }
    fputs("'/>\n", stream);
}

void ad_draw_dot(FILE *stream, const ad_plot *plot, const char *class, ad_plane_point at,
                 int radius_px) {
    fprintf(stream, "<circle class='%s' cx='%.1f' cy='%.1f' r='%d'/>\n", class,
            ad_across_px(plot, at.x), ad_down_px(plot, at.z), radius_px);
}

// The least round step that leaves room for the labels.
static float tick_step(float px_per_unit) {
    const double least = 45 / px_per_unit;
    const double decade = pow(10, floor(log10(least)));
    return decade * (least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
}

void ad_draw_axes(FILE *stream, const ad_plot *plot, const char *across, const char *up,
                  int sense) {
    const float bottom_px = ad_down_px(plot, plot->bottom);
    ad_draw_box(stream, plot, "frame", (ad_plane_point){plot->left, plot->bottom},
                (ad_plane_point){plot->right, plot->top}, 0);
    float step = tick_step(plot->across_px_per_unit);
    for (int i = (int)ceilf(plot->left / step); (float)i * step <= plot->right; i++) {
        const float x = ad_across_px(plot, (float)i * step);
        fprintf(stream, "<path class='frame' d='M%.1f %.1fv5'/>", x, bottom_px);
        fprintf(stream, "<text class='mid' x='%.1f' y='%.1f'>%g</text>\n", x, bottom_px + 19,
                (float)(sense * i) * step);
    }
    step = tick_step(plot->up_px_per_unit);
    for (int i = (int)ceilf(plot->bottom / step); (float)i * step <= plot->top; i++) {
        const float y = ad_down_px(plot, (float)i * step);
        fprintf(stream, "<path class='frame' d='M%d %.1fh-5'/>", AD_SVG_MARGIN, y);
        fprintf(stream, "<text class='end' x='%d' y='%.1f'>%g</text>\n", AD_SVG_MARGIN - 8, y + 4,
                (float)i * step);
    }
    fprintf(stream, "<text class='mid' x='%.1f' y='%.1f'>%s</text>\n",
            ad_across_px(plot, 0.5f * (plot->left + plot->right)), bottom_px + 38, across);
    fprintf(stream, "<text class='mid' transform='translate(18 %.1f) rotate(-90)'>%s</text>\n",
            0.5f * (plot->top_px + bottom_px), up);
}
