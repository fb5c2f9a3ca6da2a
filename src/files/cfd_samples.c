#include "files/cfd_samples.h"

#include "core/error.h"
#include "files/flow_source.h"

#include <stdlib.h>

enum { MAX_TICKS = 80, PER_SPAN = 80 };

typedef struct grid {
    int counts[3];
    float ticks_m[3][MAX_TICKS];
} grid;

// Finest across the tip vortex. Each axis is its start, then pairs of a step and where it ends, in
// 80ths of the span.
static grid grid_of(const ad_cfd_case *cfd) {
    static const int plans[3][24] = {
        {-300, 15, -60, 5, -20, 2, 10, 5, 50, 10, 80},
        {0, 2, 28, 1, 44, 2, 52, 4, 64, 8, 96},
        {-72, 8, -40, 4, -16, 2, -6, 1, 6, 2, 16, 4, 40, 8, 72},
    };
    const ad_surface_extent extent = ad_extent_of(&cfd->surface);
    const float unit_m = cfd->cruise.span_m / PER_SPAN;
    const int scales[3] = {ad_length_in_spans(&extent, cfd->cruise.span_m), 1, 1};
    const int shifts[3] = {0, 0, (int)lroundf(extent.tip[2] / unit_m)};
    grid points = {};
    for (int k = 0; k < 3; k++) {
        const int *step = plans[k] + 1;
        for (int at = plans[k][0];; at += step[0]) {
            points.ticks_m[k][points.counts[k]++] = (float)(at * scales[k] + shifts[k]) * unit_m;
            step += at == step[1] ? 2 : 0;
            if (step[0] == 0) {
                break;
            }
        }
    }
    return points;
}

ad_status ad_case_write_sample_points(const ad_cfd_case *cfd, ad_error *error) {
    ad_output output;
    AD_TRY(ad_case_open(cfd, "system/samplePoints", &output, error));
    const grid points = grid_of(cfd);
    const ad_axes to_case = ad_nose_up(-cfd->tilt_rad);
    // A point on a cell's face, as all on the plane of symmetry are, may be found in no cell.
    const float nudge_m = 1e-5f * cfd->cruise.span_m;
    fputs("gridPoints\n(\n", output.stream);
    for (int i = 0; i < points.counts[0]; i++) {
        for (int j = 0; j < points.counts[1]; j++) {
            for (int k = 0; k < points.counts[2]; k++) {
                float at[3] = {points.ticks_m[0][i] + 1.7f * nudge_m,
                               points.ticks_m[1][j] + nudge_m,
                               points.ticks_m[2][k] + 0.6f * nudge_m};
                ad_turn(&to_case, at);
                fprintf(output.stream, "(%.8g %.8g %.8g)\n", at[0], at[1], at[2]);
            }
        }
    }
    fputs(");\n", output.stream);
    return ad_output_commit(&output, error);
}

static void snap_to(const grid *points, float position_m[3]) {
    for (int k = 0; k < 3; k++) {
        const float *tick = points->ticks_m[k], *last = tick + points->counts[k] - 1;
        while (tick < last && position_m[k] > 0.5f * (tick[0] + tick[1])) {
            tick++;
        }
        position_m[k] = *tick;
    }
}

static ad_status write_points(const ad_cfd_case *cfd, const ad_flow_field *samples,
                              const char *path, ad_error *error) {
    ad_output output;
    AD_TRY(ad_output_open(&output, path, error));
    const grid points = grid_of(cfd);
    const ad_axes to_wind = ad_nose_up(cfd->tilt_rad);
    fputs("x,y,z,u,v,w\n", output.stream);
    for (size_t i = 0; i < samples->count; i++) {
        ad_flow_point point = samples->points[i];
        float *p = point.position_m, *v = point.velocity_mps;
        ad_turn(&to_wind, p);
        ad_turn(&to_wind, v);
        snap_to(&points, p);
        for (int side = 1; side >= (p[1] > 0 ? -1 : 1); side -= 2) {
            fprintf(output.stream, "%.6g,%.6g,%.6g,%.4f,%.4f,%.4f\n", p[0], (float)side * p[1],
                    p[2], v[0], p[1] > 0 ? (float)side * v[1] : 0, v[2]);
        }
    }
    return ad_output_commit(&output, error);
}

ad_status ad_case_write_field(const ad_cfd_case *cfd, const char *path, ad_error *error) {
    char name[NAME_MAX], sampled[PATH_MAX];
    snprintf(name, sizeof name, "postProcessing/sample/%d/grid_U.csv", cfd->last_iteration);
    AD_TRY(ad_join_path(sampled, cfd->folder, name, error));
    ad_bytes bytes;
    ad_flow_source source = {};
    if (ad_read_file(sampled, 1 << 28, &bytes, error) != AD_OK ||
        ad_read_flow_table(sampled, bytes, &source, error) != AD_OK) {
        free(source.field.points);
        return AD_FAIL(error, AD_FAILED, "OpenFOAM left no usable samples: %s", error->message);
    }
    const ad_status status = write_points(cfd, &source.field, path, error);
    free(source.field.points);
    return status;
}
