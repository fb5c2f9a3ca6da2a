// Plots with axes, as SVG. Shapes take their look from a class in the page's style.
#ifndef AD_REPORT_SVG_PLOT_H
#define AD_REPORT_SVG_PLOT_H

#include "design/outline.h"

#include <stdio.h>

enum { AD_SVG_WIDTH = 1000, AD_SVG_MARGIN = 60 };

// Its left edge is at the margin. A point's x runs across, and its z up.
typedef struct ad_plot {
    float left, right, bottom, top;
    float top_px, across_px_per_unit, up_px_per_unit;
} ad_plot;

// `style` adds to the classes title, mid, end and frame. End the page with "</svg>".
void ad_start_svg(FILE *stream, float height_px, const char *title, const char *style);

float ad_across_px(const ad_plot *plot, float x);
float ad_down_px(const ad_plot *plot, float z);

void ad_draw_box(FILE *stream, const ad_plot *plot, const char *class, ad_plane_point low,
                 ad_plane_point high, float rounding);
void ad_draw_line(FILE *stream, const ad_plot *plot, const char *class,
                  const ad_plane_point *points, int count);
void ad_draw_dot(FILE *stream, const ad_plot *plot, const char *class, ad_plane_point at,
                 int radius_px);

// `sense` is -1 where the labels across run the other way from the plot.
void ad_draw_axes(FILE *stream, const ad_plot *plot, const char *across, const char *up, int sense);

#endif
