#include "design/multirotor_design.h"

#include "core/error.h"

#include <math.h>

enum { EFFECTS = 4 }; // thrust, and torque about each axis

// Below this share of its weight to spare, a vehicle has nothing left to steer with.
static const float least_thrust_ratio = 1.1f;

static void place_rotors(const ad_multirotor_design *design, ad_airframe *frame) {
    const int count = design->listed_rotors ? design->listed_rotors : design->rotor_count;
    const float first =
        isnan(design->first_rotor_deg) ? AD_PI / count : design->first_rotor_deg * AD_RAD_PER_DEG;
    float squares = 0, longest = 0;
    for (int i = 0; i < count; i++) {
        const turn at = turn_of(first + 2 * AD_PI * i / count);
        const ad_rotor_place place =
            design->listed_rotors ? design->rotors[i]
                                  : (ad_rotor_place){design->arm_m * at.cos, design->arm_m * at.sin,
                                                     (ad_spin)(i % 2)};
        frame->rotors[i] = (ad_rotor){place.x_m, place.y_m, place.spin == AD_CLOCKWISE ? -1 : 1};
        const float squared = place.x_m * place.x_m + place.y_m * place.y_m;
        squares += squared;
        longest = fmaxf(longest, sqrtf(squared));
    }
    frame->rotor_count = count;
    frame->arm_m = sqrtf(squares / count);
    frame->reach_m = longest + design->rotor_radius_m;
}

// Turns the rows of `inverse`, a copy of `effects`, into the least-norm inverse of eq. 12, by
// Gauss-Jordan elimination on the rows' products. Returns an effect that the others fix, or -1.
static int invert_effects(int count, double effects[EFFECTS][AD_MAX_ROTORS],
                          double inverse[EFFECTS][AD_MAX_ROTORS]) {
    for (int pivot = 0; pivot < EFFECTS; pivot++) {
        double product[EFFECTS] = {};
        for (int row = 0; row < EFFECTS; row++) {
            for (int i = 0; i < count; i++) {
                product[row] += inverse[row][i] * effects[pivot][i];
            }
        }
        if (!(product[pivot] > 1e-3)) {
            return pivot;
        }
        for (int i = 0; i < count; i++) {
            const double unit = inverse[pivot][i] / product[pivot];
            for (int row = 0; row < EFFECTS; row++) {
                inverse[row][i] = row == pivot ? unit : inverse[row][i] - product[row] * unit;
            }
        }
    }
    return -1;
}

static ad_status solve_mixer(const char *name, const ad_airframe *frame, ad_mixer *mixer,
                             ad_error *error) {
    static const char *const axes[EFFECTS] = {"", "roll", "pitch", "yaw"};
    double effects[EFFECTS][AD_MAX_ROTORS], inverse[EFFECTS][AD_MAX_ROTORS];
    for (int i = 0; i < frame->rotor_count; i++) {
        const ad_rotor *rotor = &frame->rotors[i];
        inverse[0][i] = effects[0][i] = 1;
        inverse[1][i] = effects[1][i] = rotor->y_m / frame->arm_m;
        inverse[2][i] = effects[2][i] = -rotor->x_m / frame->arm_m;
        inverse[3][i] = effects[3][i] = -rotor->spin;
    }
    const int lost = invert_effects(frame->rotor_count, effects, inverse);
    if (lost >= 0) {
        return AD_FAIL(
            error, AD_BAD_INPUT,
            "%s.rotors: it cannot hover: these rotors give no control of %s; expected at "
            "least four around the centre of mass, with neighbours turning opposite ways",
            name, axes[lost]);
    }
    const double tilting = frame->thrust_coefficient * frame->arm_m;
    for (int i = 0; i < frame->rotor_count; i++) {
        mixer->per_thrust[i] = inverse[0][i] / frame->thrust_coefficient;
        mixer->per_torque[0][i] = inverse[1][i] / tilting;
        mixer->per_torque[1][i] = inverse[2][i] / tilting;
        mixer->per_torque[2][i] = inverse[3][i] / frame->torque_coefficient;
        if (inverse[0][i] * frame->rotor_count < 0.05) {
            return AD_FAIL(error, AD_BAD_INPUT,
                           "%s.rotors: it cannot hover: to balance it, rotor %d would have to stop "
                           "or push downwards; positions are from the centre of mass",
                           name, i + 1);
        }
    }
    return AD_OK;
}

float ad_full_thrust_n(const ad_airframe *frame, const ad_mixer *mixer) {
    float busiest = 0;
    for (int i = 0; i < frame->rotor_count; i++) {
        busiest = fmaxf(busiest, mixer->per_thrust[i]);
    }
    return square(mixer->max_speed_radps) / busiest;
}

static ad_status check_hover(const char *name, const ad_multirotor_design *design, float load_kg,
                             const ad_airframe *frame, const ad_mixer *mixer, ad_error *error) {
    const float heaviest_n =
        (design->mass_kg * (1 + design->spread.mass) + load_kg) * AD_GRAVITY_MPS2;
    const float full_n = ad_full_thrust_n(frame, mixer);
    if (full_n < least_thrust_ratio * heaviest_n) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "%s.mass_kg: it cannot hover: it weighs up to %.3g N%s, and its rotors give "
                       "%.3g N at %s.max_speed_radps with %s.thrust_coefficient; expected at least "
                       "%g times the weight",
                       name, heaviest_n, load_kg > 0 ? " with the UAV aboard" : "", full_n, name,
                       name, least_thrust_ratio);
    }
    const float lightest_n = design->mass_kg * (1 - design->spread.mass) * AD_GRAVITY_MPS2;
    for (int i = 0; i < frame->rotor_count; i++) {
        const float least_n = square(mixer->min_speed_radps) / mixer->per_thrust[i];
        if (least_n > 0.7f * lightest_n) {
            return AD_FAIL(
                error, AD_BAD_INPUT,
                "%s.mass_kg: it cannot hover: it weighs as little as %.3g N, and its "
                "rotors give %.3g N at the least throttle, which %s.idle_speed_radps and "
                "%s.thrust_coefficient set; expected at most 0.7 times the weight",
                name, lightest_n, least_n, name, name);
        }
    }
    return AD_OK;
}

ad_status ad_design_multirotor(const char *name, const ad_multirotor_design *design, float load_kg,
                               ad_airframe *frame, ad_mixer *mixer, ad_error *error) {
    if (design->idle_speed_radps >= design->max_speed_radps) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "%s.max_speed_radps: %g is not above %s.idle_speed_radps, %g", name,
                       design->max_speed_radps, name, design->idle_speed_radps);
    }
    *frame = (ad_airframe){
        .mass_kg = design->mass_kg,
        .inertia_kgm2 = {design->inertia_kgm2[0], design->inertia_kgm2[1], design->inertia_kgm2[2]},
        .rotor_radius_m = design->rotor_radius_m,
        .rotor_inertia_kgm2 = design->rotor_inertia_kgm2,
        .thrust_coefficient = design->thrust_coefficient,
        .torque_coefficient = design->thrust_coefficient * design->torque_per_thrust_m,
        .lag_up_s = design->motor_lag_s,
        .lag_down_s =
            isnan(design->motor_lag_down_s) ? design->motor_lag_s : design->motor_lag_down_s,
        .speed_at_zero_radps = design->idle_speed_radps,
        .speed_per_throttle_radps = design->max_speed_radps - design->idle_speed_radps,
        .throttle_cutoff = design->throttle_cutoff,
        .body_drag = 0.5f * AD_SEA_LEVEL_DENSITY_KGPM3 * design->drag_area_m2,
    };
    place_rotors(design, frame);
    // A little above the cutoff, so that rounding never stops a motor in flight.
    *mixer = (ad_mixer){.min_speed_radps = throttle_line(frame, design->throttle_cutoff + 0.005f),
                        .max_speed_radps = design->max_speed_radps};
    AD_TRY(solve_mixer(name, frame, mixer, error));
    float hover_speeds = 0;
    for (int i = 0; i < frame->rotor_count; i++) {
        hover_speeds += sqrtf(design->mass_kg * AD_GRAVITY_MPS2 * mixer->per_thrust[i]);
    }
    frame->rotor_drag = design->rotor_drag_per_s * design->mass_kg / hover_speeds;
    return check_hover(name, design, load_kg, frame, mixer, error);
}
