#include "design/carrier_surface.h"

#include "core/error.h"

#include <math.h>
#include <stdlib.h>

// Each part is a tube of RINGS rings, the first and last of which shrink to close it.
enum { RINGS = 41, AROUND = 64, PART_CORNERS = (RINGS - 1) * AROUND * 6 };

// NACA 2412 sections, which lift from -2.1 degrees on.
static const float camber = 0.02f, camber_at = 0.4f, thickness = 0.12f, zero_lift_rad = -0.0363f;
static const float taper = 0.4f, cruise_lift = 0.5f, most_lift = 1;
// The standard mesh blunts the trailing edge, and gives this share of the lift that theory does.
static const float meshed_lift = 0.88f;

typedef struct wing {
    float span_m, area_m2, lift_coefficient, slope; // the last per radian
} wing;

typedef float tube[RINGS][AROUND][3];

static float dynamic_pressure(const ad_cruise *cruise) {
    return 0.5f * cruise->air.density_kgpm3 * square(cruise->speed_mps);
}

// Its area gives a usual lift coefficient, as far as a usual aspect ratio allows.
static wing size_wing(const ad_cruise *cruise) {
    const float lifting_m2 = cruise->weight_n / dynamic_pressure(cruise);
    const float aspect = fminf(fmaxf(square(cruise->span_m) * cruise_lift / lifting_m2, 5), 9);
    const float area_m2 = square(cruise->span_m) / aspect;
    const float beta_squared = 1 - square(cruise->speed_mps / cruise->air.sound_speed_mps);
    // Helmbold's equation, with Prandtl and Glauert's rule.
    const float slope =
        meshed_lift * 2 * AD_PI * aspect / (2 + sqrtf(4 + square(aspect) * beta_squared));
    return (wing){cruise->span_m, area_m2, lifting_m2 / area_m2, slope};
}

float ad_typical_lift_slope(const ad_cruise *cruise) {
    const wing sized = size_wing(cruise);
    return sized.slope * sized.area_m2 * dynamic_pressure(cruise);
}

static void draw_wing(const wing *sized, tube rings) {
    const ad_axes incidence = ad_nose_up(sized->lift_coefficient / sized->slope + zero_lift_rad);
    const float root_m = 2 * sized->area_m2 / (sized->span_m * (1 + taper));
    for (int i = 0; i < RINGS; i++) {
        const float station = fmaxf(-1, fminf(1, (float)(2 * i - RINGS + 1) / (RINGS - 3)));
        const float chord_m = root_m * (1 - (1 - taper) * fabsf(station));
        const float depth = i == 0 || i == RINGS - 1 ? 0 : 5 * thickness;
        for (int j = 0; j < AROUND; j++) {
            const int step = j <= AROUND / 2 ? j : AROUND - j;
            const float s = 0.5f + 0.5f * cosf(2 * AD_PI * (float)step / AROUND); // from the front
            const float shape =
                0.2969f * sqrtf(s) + s * (-0.1260f + s * (-0.3516f + s * (0.2843f - 0.1036f * s)));
            const float mean =
                camber *
                (1 - square((s - camber_at) / (s < camber_at ? camber_at : 1 - camber_at)));
            float *point = rings[i][j];
            point[0] = (0.25f - s) * chord_m;
            point[1] = 0.5f * station * sized->span_m;
            point[2] = (mean + (step == j ? depth : -depth) * shape) * chord_m;
            ad_turn(&incidence, point);
        }
    }
}

// A rounded nose, a cylinder and a tapering tail, in the proportions that the fast wake model has.
static void draw_fuselage(const ad_carrier_shape *airframe, tube rings) {
    for (int i = 0; i < RINGS; i++) {
        const float s = 0.5f - 0.5f * cosf(AD_PI * (float)i / (RINGS - 1));
        const float nose = fmaxf(0, 1 - s / 0.18f), tail = fmaxf(0, (s - 0.6f) / 0.4f);
        const float radius_m = i == RINGS - 1 ? 0
                                              : airframe->fuselage_radius_m *
                                                    sqrtf(1 - square(nose)) * (1 - square(tail));
        for (int j = 0; j < AROUND; j++) {
            const float angle = 2 * AD_PI * (float)j / AROUND;
            rings[i][j][0] = airframe->nose_x_m + s * (airframe->tail_x_m - airframe->nose_x_m);
            rings[i][j][1] = radius_m * sinf(angle);
            rings[i][j][2] = airframe->axis_z_m - radius_m * cosf(angle);
        }
    }
}

static bool same_point(const float a[3], const float b[3]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

static void add_triangle(ad_carrier_surface *surface, const float *a, const float *b,
                         const float *c) {
    if (same_point(a, b) || same_point(b, c) || same_point(c, a)) {
        return;
    }
    for (int k = 0; k < 3; k++) {
        surface->corners[surface->corner_count][k] = a[k];
        surface->corners[surface->corner_count + 1][k] = b[k];
        surface->corners[surface->corner_count + 2][k] = c[k];
    }
    surface->corner_count += 3;
}

static void add_tube(ad_carrier_surface *surface, tube rings) {
    for (int i = 0; i + 1 < RINGS; i++) {
        for (int j = 0; j < AROUND; j++) {
            const int next = (j + 1) % AROUND;
            add_triangle(surface, rings[i][j], rings[i + 1][j], rings[i + 1][next]);
            add_triangle(surface, rings[i][j], rings[i + 1][next], rings[i][next]);
        }
    }
}

ad_status ad_draw_carrier(const ad_cruise *cruise, const ad_carrier_shape *airframe,
                          ad_carrier_surface *surface, ad_error *error) {
    const wing sized = size_wing(cruise);
    if (sized.lift_coefficient > most_lift) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "a plain wing of this span would stall: it needs a lift coefficient of "
                       "%.2f. Check the carrier's mass, span, speed and altitude, or give --stl",
                       sized.lift_coefficient);
    }
    *surface = (ad_carrier_surface){malloc(sizeof *surface->corners * 2 * PART_CORNERS), 0};
    if (!surface->corners) {
        return AD_OUT_OF_MEMORY(error);
    }
    tube rings;
    draw_wing(&sized, rings);
    add_tube(surface, rings);
    draw_fuselage(airframe, rings);
    add_tube(surface, rings);
    return AD_OK;
}

// The box around the corners from `least_y` leftwards.
static ad_surface_extent bounds_from(const ad_carrier_surface *surface, float least_y) {
    ad_surface_extent box = {.low = {INFINITY, INFINITY, INFINITY},
                             .high = {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < surface->corner_count; i++) {
        for (int k = 0; k < 3 && surface->corners[i][1] >= least_y; k++) {
            box.low[k] = fminf(box.low[k], surface->corners[i][k]);
            box.high[k] = fmaxf(box.high[k], surface->corners[i][k]);
        }
    }
    return box;
}

ad_surface_extent ad_extent_of(const ad_carrier_surface *surface) {
    ad_surface_extent extent = bounds_from(surface, -INFINITY);
    const ad_surface_extent tip =
        bounds_from(surface, extent.high[1] - 0.02f * (extent.high[1] - extent.low[1]));
    for (int k = 0; k < 3; k++) {
        extent.tip[k] = 0.5f * (tip.low[k] + tip.high[k]);
    }
    return extent;
}

int ad_length_in_spans(const ad_surface_extent *extent, float span_m) {
    return (int)ceilf(fmaxf(extent->high[0] / 0.75f, -extent->low[0] / 1.25f) / span_m);
}

void ad_turn_surface(ad_carrier_surface *surface, const ad_axes *by) {
    for (size_t i = 0; i < surface->corner_count; i++) {
        ad_turn(by, surface->corners[i]);
    }
}

ad_status ad_adopt_surface(ad_carrier_surface *surface, float span_m, bool origin_stated,
                           ad_error *error) {
    ad_surface_extent extent = ad_extent_of(surface);
    if (-extent.low[1] > 2 * extent.high[1]) {
        ad_turn_surface(surface, &(ad_axes){{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}}});
        extent = ad_extent_of(surface);
    }
    const float left_m = extent.high[1], right_m = -extent.low[1];
    if (fabsf(2 * left_m - span_m) > 0.05f * span_m ||
        fminf(fabsf(right_m - left_m), fabsf(right_m)) > 0.01f * span_m) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "it reaches %.4g m to one side of the origin and %.4g m to the other, and "
                       "the carrier's span is %.4g m: check --axes, --length-unit, --origin and "
                       "carrier.span_m",
                       left_m, right_m, span_m);
    }
    const bool inside = extent.high[0] > 0.01f * span_m && extent.low[0] < -0.01f * span_m &&
                        extent.high[2] > -0.02f * span_m && extent.low[2] < 0.02f * span_m;
    const bool by_wing = extent.tip[0] > -0.4f * span_m && extent.tip[0] < 0.1f * span_m &&
                         fabsf(extent.tip[2]) < 0.12f * span_m;
    if (!inside || !(by_wing || origin_stated)) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "its origin is not the wing's centre: the nose is %.3g m ahead of it, and "
                       "the wing's tip %.3g m ahead and %.3g m above. Give the root's quarter "
                       "chord with --origin X,Y,Z",
                       extent.high[0], extent.tip[0], extent.tip[2]);
    }
    if (extent.high[0] - extent.low[0] > 4 * span_m || extent.high[2] - extent.low[2] > span_m) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "it is over four spans long or one span high: check --axes");
    }
    return AD_OK;
}
