#include "design/mass_properties.h"

#include "core/error.h"

#include <math.h>

static const char *const shape_names[] = {"auto", "box",    "cylinder",  "rod",
                                          "tube", "sphere", "propeller", nullptr};
static const char *const spin_names[] = {"none", "anticlockwise",    "clockwise", "ccw",
                                         "cw",   "counterclockwise", nullptr};

#define ALONG(name, member, axis, low, text)                                                       \
    {.key = (name),                                                                                \
     .type = AD_PARAM_NUMBER,                                                                      \
     .min = (low),                                                                                 \
     .max = 20,                                                                                    \
     .help = (text),                                                                               \
     .offset = offsetof(ad_part, member) + (axis) * sizeof(float)}

const ad_param ad_part_params[] = {
    AD_NUMBER(ad_part, mass_kg, 0, 5000, "of one copy"),
    ALONG("x_m", position_m, 0, -20, "its centre, forward of the origin"),
    ALONG("y_m", position_m, 1, -20, "to the left"),
    ALONG("z_m", position_m, 2, -20, "above"),
    AD_CHOICE(ad_part, shape, shape_names, "auto follows from the sizes that are given"),
    AD_NUMBER(ad_part, length_m, 0, 40, "forward, before any turn"),
    AD_NUMBER(ad_part, width_m, 0, 40, "sideways"),
    AD_NUMBER(ad_part, height_m, 0, 40, "upwards"),
    AD_NUMBER(ad_part, diameter_m, 0, 20, "of a round shape"),
    AD_NUMBERS(ad_part, inertia_kgm2, 0, 1e5f, "about its own centre, in place of the shape's"),
    AD_NUMBER(ad_part, yaw_deg, -360, 360, "turns it to the left about its own centre"),
    AD_NUMBER(ad_part, bearing_deg, -360, 360, "swings it to the left about the origin"),
    AD_INTEGER(ad_part, ring, 0, 64, "copies, evenly spaced about the origin"),
    AD_CHOICE(ad_part, spin, spin_names, "a propeller's, from above; it alternates in a ring"),
    ALONG("travel_x_m", travel_m, 0, 0, "how far balancing may move it, forward or aft"),
    ALONG("travel_y_m", travel_m, 1, 0, "left or right"),
    ALONG("travel_z_m", travel_m, 2, 0, "up or down"),
    {},
};

// Along each axis a shape spans its diameter, or else its length, width or height. The mean square
// distance of its mass from its centre is that size squared over the divisor.
static const struct {
    bool is_round[3];
    double divisor[3];
    const char *sizes;
} shapes[] = {
    [AD_SHAPE_BOX] = {{0, 0, 0}, {12, 12, 12}, "a length, a width and a height"},
    [AD_SHAPE_CYLINDER] = {{1, 1, 0}, {16, 16, 12}, "a diameter and a height"},
    [AD_SHAPE_ROD] = {{0, 1, 1}, {12, 16, 16}, "a diameter and a length"},
    [AD_SHAPE_TUBE] = {{0, 1, 1}, {12, 8, 8}, "a diameter and a length"},
    [AD_SHAPE_SPHERE] = {{1, 1, 1}, {20, 20, 20}, "a diameter"},
    // Even blades, averaged over a turn
    [AD_SHAPE_PROPELLER] = {{1, 1, 0}, {24, 24, 12}, "a diameter, and may take a height"},
};

static double straight_size(const ad_part *part, int axis) {
    return (float[]){part->length_m, part->width_m, part->height_m}[axis];
}

static double size_along(const ad_part *part, int axis) {
    return shapes[part->shape].is_round[axis] ? part->diameter_m : straight_size(part, axis);
}

static ad_part_shape shape_of(const ad_part *part) {
    if (part->shape != AD_SHAPE_AUTO) {
        return part->shape;
    }
    if (part->spin) {
        return AD_SHAPE_PROPELLER;
    }
    if (part->diameter_m == 0) {
        return AD_SHAPE_BOX;
    }
    return part->length_m > 0 ? AD_SHAPE_ROD : AD_SHAPE_CYLINDER;
}

static ad_status check_shape(const ad_part *part, ad_error *error) {
    bool fits = (part->shape == AD_SHAPE_BOX) == (part->diameter_m == 0);
    const float *own = part->inertia_kgm2;
    for (int axis = 0; axis < 3; axis++) {
        fits &= !shapes[part->shape].is_round[axis] || straight_size(part, axis) == 0;
        if (own[axis] > 1.01f * (own[(axis + 1) % 3] + own[(axis + 2) % 3])) {
            return AD_FAIL(error, AD_BAD_INPUT,
                           "%s: no body has one moment of inertia above the sum of the other two",
                           part->name);
        }
    }
    if (!fits) {
        return AD_FAIL(error, AD_BAD_INPUT, "%s: a %s takes %s, and no other size", part->name,
                       shape_names[part->shape], shapes[part->shape].sizes);
    }
    if ((part->shape == AD_SHAPE_PROPELLER) != (part->spin != 0)) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "%s: a propeller takes a spin, clockwise or anticlockwise, and no other "
                       "shape does",
                       part->name);
    }
    return AD_OK;
}

ad_status ad_add_part(ad_parts *parts, ad_part part, ad_error *error) {
    part.shape = shape_of(&part);
    part.ring = part.ring ? part.ring : 1;
    if (parts->count == AD_MAX_PARTS) {
        return AD_FAIL(error, AD_BAD_INPUT, "more than the limit of %d parts", AD_MAX_PARTS);
    }
    if (!(part.mass_kg > 0)) {
        return AD_FAIL(error, AD_BAD_INPUT, "%s: expected a mass above zero", part.name);
    }
    AD_TRY(check_shape(&part, error));
    if (ad_part_travels(&part) && (part.ring > 1 || part.bearing_deg != 0 || part.spin)) {
        return AD_FAIL(error, AD_BAD_INPUT, "%s: a part with a ring, bearing or spin cannot travel",
                       part.name);
    }
    for (const ad_part *other = parts->items; other < parts->items + parts->count; other++) {
        if (part.spin && other->spin && part.diameter_m != other->diameter_m) {
            return AD_FAIL(error, AD_BAD_INPUT,
                           "%s: its diameter differs from that of %s; all rotors must be alike",
                           part.name, other->name);
        }
    }
    parts->items[parts->count++] = part;
    return AD_OK;
}

void ad_part_reach(const ad_part *part, double reach_m[3]) {
    const bool is_upright_round = shapes[part->shape].is_round[0];
    const double yaw = is_upright_round ? 0 : (part->yaw_deg + part->bearing_deg) * M_PI / 180;
    const double length = size_along(part, 0), width = size_along(part, 1);
    reach_m[0] = (length * fabs(cos(yaw)) + width * fabs(sin(yaw))) / 2;
    reach_m[1] = (length * fabs(sin(yaw)) + width * fabs(cos(yaw))) / 2;
    reach_m[2] = size_along(part, 2) / 2;
}

// The integral of the squared distance from the part's centre, along one of its own axes.
static double own_moment(const ad_part *part, int axis) {
    const float *own = part->inertia_kgm2;
    const double sum = (double)own[0] + own[1] + own[2], size = size_along(part, axis);
    return sum > 0 ? sum / 2 - own[axis]
                   : part->mass_kg * size * size / shapes[part->shape].divisor[axis];
}

static void add_rotor(ad_mass_properties *sum, const ad_part *part, int copy, const double at[3]) {
    if (sum->rotor_count < AD_MAX_ROTORS) {
        sum->rotors[sum->rotor_count] = (ad_rotor_place){
            at[0], at[1], (part->spin + copy) % 2 ? AD_ANTICLOCKWISE : AD_CLOCKWISE};
    }
    sum->rotor_count++;
    sum->rotor_radius_m = part->diameter_m / 2;
    sum->rotor_inertia_kgm2 = own_moment(part, 0) + own_moment(part, 1);
    for (int axis = 0; axis < 3; axis++) {
        sum->rotor_centre_m[axis] += at[axis];
    }
}

// Adds to the first moments, which `centre_m` holds for now, and to the second ones.
static void add_copy(ad_mass_properties *sum, double second[3][3], const ad_part *part, int copy) {
    const double bearing = (part->bearing_deg + 360.0 * copy / part->ring) * M_PI / 180;
    const double yaw = bearing + part->yaw_deg * M_PI / 180;
    const float *from = part->position_m;
    const double at[3] = {from[0] * cos(bearing) - from[1] * sin(bearing),
                          from[0] * sin(bearing) + from[1] * cos(bearing), from[2]};
    const double axes[3][3] = {{cos(yaw), sin(yaw), 0}, {-sin(yaw), cos(yaw), 0}, {0, 0, 1}};
    sum->mass_kg += part->mass_kg;
    for (int i = 0; i < 3; i++) {
        sum->centre_m[i] += part->mass_kg * at[i];
        for (int k = 0; k < 3; k++) {
            second[i][k] += part->mass_kg * at[i] * at[k];
            for (int own = 0; own < 3; own++) {
                second[i][k] += own_moment(part, own) * axes[own][i] * axes[own][k];
            }
        }
    }
    if (part->spin) {
        add_rotor(sum, part, copy, at);
    }
}

// So that what cancels by symmetry is zero, and not a rounding error.
static double tidy(double value, double grain) {
    return fabs(value) < grain ? 0 : value;
}

ad_mass_properties ad_sum_parts(const ad_parts *parts) {
    ad_mass_properties sum = {};
    double second[3][3] = {};
    for (const ad_part *part = parts->items; part < parts->items + parts->count; part++) {
        for (int copy = 0; copy < part->ring; copy++) {
            add_copy(&sum, second, part, copy);
        }
    }
    for (int i = 0; i < 3; i++) {
        sum.centre_m[i] = tidy(sum.centre_m[i] / sum.mass_kg, 1e-9);
        sum.rotor_centre_m[i] = tidy(sum.rotor_centre_m[i] / fmax(1, sum.rotor_count), 1e-9);
    }
    const double *centre = sum.centre_m;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        const double shift = sum.mass_kg * (centre[j] * centre[j] + centre[k] * centre[k]);
        sum.inertia_kgm2[i] = tidy(second[j][j] + second[k][k] - shift, 1e-14);
        sum.products_kgm2[i] = tidy(second[j][k] - sum.mass_kg * centre[j] * centre[k], 1e-14);
    }
    for (int i = 0; i < sum.rotor_count && i < AD_MAX_ROTORS; i++) {
        sum.rotors[i].x_m = tidy(sum.rotors[i].x_m - centre[0], 1e-9);
        sum.rotors[i].y_m = tidy(sum.rotors[i].y_m - centre[1], 1e-9);
    }
    return sum;
}
