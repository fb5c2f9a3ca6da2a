#include "campaign/vehicle_study.h"

#include "campaign/balance.h"
#include "core/error.h"
#include "files/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A measurement replaces what the file states. An estimate only stands in for it.
typedef enum standing { MEASURED, ESTIMATED } standing;

static bool find(const ad_vehicle_study *study, const char *key, ad_setting *found) {
    char dotted[AD_KEY_SIZE];
    snprintf(dotted, sizeof dotted, "%s.%s", study->file.role, key);
    const ad_setting root = ad_root_setting(ad_landing_params);
    return ad_find_setting(&root, &study->file.settings, dotted, found);
}

// Whether the parts, the stand or the file give a key of the vehicle, such as "mass_kg".
static bool is_given(const ad_vehicle_study *study, const char *key) {
    ad_setting setting;
    return find(study, key, &setting) && ad_origin_of(&study->file.known, setting.key);
}

static ad_status record(ad_vehicle_study *study, const char *source, const ad_setting *setting,
                        ad_error *error) {
    if (ad_origin_of(&study->file.known, setting->key)) {
        AD_NOTE(&study->notes, "%s is taken from %s, and not as the file states it", setting->key,
                source);
    }
    const ad_layer layer = {&(ad_yaml){.name = source}, .origins = &study->file.known};
    return ad_layer_record(&layer, setting, &(yaml_node_t){}, error);
}

// Five digits are more than any scale or stand gives, and keep the scenario readable.
static float rounded(double value) {
    char text[32];
    snprintf(text, sizeof text, "%.5g", value);
    return strtof(text, nullptr);
}

static ad_status give(ad_vehicle_study *study, const char *source, standing kind, const char *key,
                      const double *values, ad_error *error) {
    ad_setting setting;
    if (!find(study, key, &setting) || (kind == ESTIMATED && is_given(study, key))) {
        return AD_OK;
    }
    float *target = (float *)((char *)&study->file.settings + setting.offset);
    for (int i = 0; i < ad_number_count(&setting.param); i++) {
        target[i] = rounded(values[i]);
        if (!(target[i] >= setting.param.min && target[i] <= setting.param.max)) {
            return AD_FAIL(error, AD_BAD_INPUT, "%s is %g from %s, and takes %s; check the units%s",
                           setting.key, target[i], source, ad_describe_values(&setting.param).text,
                           values == study->mass.inertia_kgm2 ? ", and give the parts sizes" : "");
        }
    }
    return record(study, source, &setting, error);
}

static ad_status give_rotors(ad_vehicle_study *study, ad_multirotor_design *design,
                             ad_error *error) {
    const ad_mass_properties *mass = &study->mass;
    if (mass->rotor_count < 4 || mass->rotor_count > AD_MAX_ROTORS) {
        AD_NOTE(&study->notes,
                "the parts have %d propellers, and a scenario takes 4 to %d: it will not get their "
                "places around the centre of mass",
                mass->rotor_count, AD_MAX_ROTORS);
        return AD_OK;
    }
    design->listed_rotors = mass->rotor_count;
    for (int i = 0; i < mass->rotor_count; i++) {
        const ad_rotor_place *rotor = &mass->rotors[i];
        design->rotors[i] = (ad_rotor_place){rounded(rotor->x_m), rounded(rotor->y_m), rotor->spin};
    }
    if (is_given(study, "rotor_count") || is_given(study, "arm_m")) {
        AD_NOTE(&study->notes, "the propellers among the parts replace the ring that is stated");
    }
    ad_setting rotors;
    find(study, "rotors", &rotors);
    AD_TRY(record(study, "the parts", &rotors, error));
    AD_TRY(give(study, "the parts", MEASURED, "rotor_radius_m", &mass->rotor_radius_m, error));
    return give(study, "the parts", ESTIMATED, "rotor_inertia_kgm2", &mass->rotor_inertia_kgm2,
                error);
}

static ad_status use_parts(ad_vehicle_study *study, ad_multirotor_design *design, ad_error *error) {
    study->as_listed = study->file.parts;
    study->mass_as_listed = ad_sum_parts(&study->as_listed);
    if (study->is_balanced) {
        AD_TRY(ad_balance_parts(&study->file.parts, error));
    }
    study->mass = ad_sum_parts(&study->file.parts);
    const ad_mass_properties *mass = &study->mass;
    AD_TRY(give(study, "the parts", MEASURED, "mass_kg", &mass->mass_kg, error));
    AD_TRY(give(study, "the parts", MEASURED, "inertia_kgm2", mass->inertia_kgm2, error));
    double coupling = 0;
    for (int i = 0; i < 3; i++) {
        const double others = mass->inertia_kgm2[(i + 1) % 3] * mass->inertia_kgm2[(i + 2) % 3];
        coupling = fmax(coupling, fabs(mass->products_kgm2[i]) / sqrt(others));
    }
    if (coupling > 0.1) {
        AD_NOTE(&study->notes,
                "a product of inertia is %.0f%% of its two moments; a scenario leaves it out",
                100 * coupling);
    }
    return give_rotors(study, design, error);
}

static ad_status use_stand(ad_vehicle_study *study, const char *path,
                           const ad_stand_options *options, ad_error *error) {
    AD_TRY(ad_read_stand_log(path, options, &study->log, &study->notes, error));
    AD_TRY(ad_in_file(path, ad_fit_motor(&study->log.readings, &study->fit, &study->notes, error),
                      error));
    const ad_curve *curves = study->fit.curves, *line = &curves[AD_THROTTLE];
    const char *source = "the stand";
    AD_TRY(give(study, source, MEASURED, "thrust_coefficient", &curves[AD_THRUST].slope, error));
    if (curves[AD_TORQUE].used) {
        const double ratio_m = curves[AD_TORQUE].slope / curves[AD_THRUST].slope;
        AD_TRY(give(study, source, MEASURED, "torque_per_thrust_m", &ratio_m, error));
    }
    if (line->used) {
        const double full_radps = line->offset + line->slope;
        AD_TRY(give(study, source, MEASURED, "idle_speed_radps", &line->offset, error));
        return give(study, source, MEASURED, "max_speed_radps", &full_radps, error);
    }
    if (!is_given(study, "max_speed_radps")) {
        AD_NOTE(&study->notes,
                "the log gives no throttle line, so its highest speed stands for full throttle");
    }
    AD_TRY(give(study, source, ESTIMATED, "idle_speed_radps", &(double){}, error));
    return give(study, source, ESTIMATED, "max_speed_radps", &study->fit.top_speed_radps, error);
}

static bool has_layout(const ad_vehicle_study *study) {
    return is_given(study, "rotors") ||
           (is_given(study, "rotor_count") && is_given(study, "arm_m"));
}

static void list_unknown(ad_vehicle_study *study) {
    static const char *const keys[] = {"mass_kg",
                                       "inertia_kgm2",
                                       "rotors",
                                       "rotor_radius_m",
                                       "thrust_coefficient",
                                       "torque_per_thrust_m",
                                       "idle_speed_radps",
                                       "max_speed_radps",
                                       "motor_lag_s",
                                       "drag_area_m2",
                                       "foot_offset_m",
                                       "leg_m",
                                       nullptr};
    for (const char *const *key = keys; *key; key++) {
        const bool is_known = strcmp(*key, "rotors") ? is_given(study, *key) : has_layout(study);
        if (!is_known && find(study, *key, &(ad_setting){})) {
            ad_append_item(study->unknown, sizeof study->unknown, *key);
        }
    }
}

// Real propellers lie well within these bounds, and a wrong unit or pole count does not.
static void check_propeller(ad_vehicle_study *study) {
    const ad_multirotor_design *design = study->design;
    const double coefficient = design->thrust_coefficient /
                               (AD_SEA_LEVEL_DENSITY_KGPM3 * M_PI * pow(design->rotor_radius_m, 4));
    study->rotor_thrust_coefficient = coefficient;
    if (coefficient < 0.002 || coefficient > 0.06) {
        AD_NOTE(&study->notes,
                "C_T is %.2g, which is unlikely for a propeller; check its diameter, the log's "
                "units and the motor's poles",
                coefficient);
    }
}

static ad_status check_hover(ad_vehicle_study *study, ad_error *error) {
    ad_multirotor_design design = *study->design;
    design.idle_speed_radps *= is_given(study, "idle_speed_radps");
    ad_airframe frame;
    ad_mixer mixer;
    AD_TRY(ad_design_multirotor(study->file.role, &design, 0, &frame, &mixer, error));
    const float weight_n = design.mass_kg * AD_GRAVITY_MPS2;
    study->thrust_to_weight = ad_full_thrust_n(&frame, &mixer) / weight_n;
    study->hover_throttle = throttle_for_speed(&frame, speed_for_thrust(&frame, weight_n));
    return AD_OK;
}

static ad_status fill(ad_vehicle_study *study, const ad_vehicle_request *request, ad_error *error) {
    ad_vehicle_file *file = &study->file;
    AD_TRY(ad_read_vehicle_file(request->parts, file, &study->notes, error));
    ad_multirotor_design *design = strcmp(file->role, "uav") == 0 ? &file->settings.uav.design
                                                                  : &file->settings.carrier.design;
    study->design = design;
    const char *stand = request->stand ? request->stand : *file->stand ? file->stand : nullptr;
    if (!file->parts.count && (!stand || request->balance)) {
        return AD_FAIL(error, AD_BAD_INPUT, "expected a file that lists parts%s",
                       request->balance ? ", for --balance" : ", or --stand CSV, or both");
    }
    if (file->parts.count) {
        AD_TRY(use_parts(study, design, error));
    }
    if (stand) {
        AD_TRY(use_stand(study, stand, &request->stand_options, error));
    }
    list_unknown(study);
    const bool has_thrust = is_given(study, "thrust_coefficient");
    if (has_thrust && is_given(study, "rotor_radius_m")) {
        check_propeller(study);
    }
    const bool can_check = has_thrust && has_layout(study) && is_given(study, "mass_kg") &&
                           is_given(study, "max_speed_radps");
    return can_check ? check_hover(study, error) : AD_OK;
}

ad_status ad_study_vehicle(const ad_vehicle_request *request, ad_vehicle_study **study,
                           ad_error *error) {
    ad_vehicle_study *made = *study = calloc(1, sizeof *made);
    if (!made) {
        return AD_OUT_OF_MEMORY(error);
    }
    made->is_balanced = request->balance;
    made->thrust_to_weight = made->hover_throttle = made->rotor_thrust_coefficient = NAN;
    return fill(made, request, error);
}

void ad_free_vehicle_study(ad_vehicle_study *study) {
    if (study) {
        free(study->file.known.items);
        free(study->log.readings.items);
        free(study);
    }
}
