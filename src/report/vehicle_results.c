#include "report/vehicle_results.h"

#include "files/scenario_writer.h"
#include "report/json.h"

#include <string.h>

// Such a setting is written with its list.
static bool is_in_list(const ad_setting *setting) {
    return strchr(setting->key, '[');
}

// Without "uav." or "carrier."
static const char *own_key(const ad_setting *setting) {
    return setting->key + strcspn(setting->key, ".") + 1;
}

static void write_setting(FILE *stream, const ad_setting *setting, const void *settings) {
    const int items = setting->param.type == AD_PARAM_LIST ? ad_list_length(setting, settings) : 0;
    fprintf(stream, "  %s:%s%s\n", own_key(setting), items ? "" : " ",
            items ? "" : ad_value_label(setting, settings).text);
    for (int i = 0; i < items; i++) {
        const ad_setting item = ad_item_of(setting, i);
        fprintf(stream, "    - %s\n", ad_value_label(&item, settings).text);
    }
}

void ad_write_vehicle_scenario(FILE *stream, const ad_vehicle_study *study) {
    const ad_vehicle_file *file = &study->file;
    fprintf(stream, "# From `aerodock vehicle%s`. Change the base, or paste the block elsewhere.\n",
            study->is_balanced ? " --balance" : "");
    if (*study->unknown) {
        fputs("# These are not known for this vehicle, and keep the base's values:\n", stream);
        ad_write_wrapped(stream, 0, "#   ", study->unknown);
    }
    fprintf(stream, "format: %d\nbase: landing-slow\n%s:\n", AD_SCENARIO_FORMAT, file->role);
    for (size_t i = 0; i < file->known.count; i++) {
        if (!is_in_list(&file->known.items[i].setting)) {
            write_setting(stream, &file->known.items[i].setting, &file->settings);
        }
    }
}

static json_t *triple(double x, double y, double z) {
    return json_pack("[ooo]", ad_json_number(x), ad_json_number(y), ad_json_number(z));
}

#define TRIPLE(values) triple((values)[0], (values)[1], (values)[2])

static json_t *rotors_json(const ad_multirotor_design *design) {
    json_t *rotors = json_array();
    for (const ad_rotor_place *at = design->rotors; at < design->rotors + design->listed_rotors;
         at++) {
        json_array_append_new(rotors,
                              json_pack("{s:f, s:f, s:s}", "x_m", at->x_m, "y_m", at->y_m, "spin",
                                        at->spin == AD_CLOCKWISE ? "clockwise" : "anticlockwise"));
    }
    return rotors;
}

static void add_mass(json_t *all, const ad_vehicle_study *study) {
    const ad_mass_properties *mass = &study->mass;
    json_object_set_new(all, "centre_of_mass_m", TRIPLE(mass->centre_m));
    json_object_set_new(all, "products_of_inertia_kgm2", TRIPLE(mass->products_kgm2));
    json_object_set_new(all, "rotor_centre_m", TRIPLE(mass->rotor_centre_m));
    if (!study->is_balanced) {
        return;
    }
    json_t *moves = json_array();
    for (int i = 0; i < study->as_listed.count; i++) {
        const ad_part *from = &study->as_listed.items[i], *to = &study->file.parts.items[i];
        if (ad_part_travels(from)) {
            json_array_append_new(
                moves, json_pack("{s:o, s:o, s:o}", "name", ad_json_text(from->name), "from_m",
                                 TRIPLE(from->position_m), "to_m", TRIPLE(to->position_m)));
        }
    }
    json_object_set_new(all, "balance",
                        json_pack("{s:o, s:o}", "centre_of_mass_before_m",
                                  TRIPLE(study->mass_as_listed.centre_m), "parts", moves));
}

static json_t *stand_json(const ad_vehicle_study *study) {
    json_t *stand = json_pack("{s:{s:o, s:f}}", "speed", "column",
                              ad_json_text(study->log.columns[AD_SPEED].title), "highest_radps",
                              study->fit.top_speed_radps);
    for (ad_quantity quantity = 0; quantity < AD_SPEED; quantity++) {
        const ad_curve *curve = &study->fit.curves[quantity];
        json_t *fit = json_null();
        if (curve->used) {
            fit = json_pack("{s:o, s:I, s:I, s:f, s:f}", "column",
                            ad_json_text(study->log.columns[quantity].title), "readings",
                            (json_int_t)curve->used, "left_out", (json_int_t)curve->strays,
                            "rms_residual", curve->rms, "tare", curve->tare);
        }
        json_object_set_new(stand, ad_quantity_names[quantity], fit);
    }
    return stand;
}

static json_t *split(const char *text, const char *separators) {
    json_t *items = json_array();
    for (; *text; text += strspn(text, separators)) {
        char item[1024];
        const int length = (int)strcspn(text, separators);
        snprintf(item, sizeof item, "%.*s", length, text);
        json_array_append_new(items, ad_json_text(item));
        text += length;
    }
    return items;
}

json_t *ad_vehicle_json(const ad_vehicle_study *study) {
    const ad_vehicle_file *file = &study->file;
    json_t *all = json_pack("{s:i, s:s}", "format", AD_SUMMARY_FORMAT, "role", file->role);
    for (size_t i = 0; i < file->known.count; i++) {
        const ad_setting *setting = &file->known.items[i].setting;
        if (!is_in_list(setting)) {
            json_object_set_new(all, own_key(setting),
                                setting->param.type == AD_PARAM_LIST
                                    ? rotors_json(study->design)
                                    : ad_setting_json(setting, &file->settings));
        }
    }
    if (file->parts.count) {
        add_mass(all, study);
    }
    if (study->fit.curves[AD_TORQUE].used) {
        json_object_set_new(all, "torque_coefficient",
                            ad_json_number(study->fit.curves[AD_TORQUE].slope));
    }
    if (study->log.readings.count) {
        json_object_set_new(all, "stand", stand_json(study));
    }
    json_object_set_new(all, "c_t", ad_json_number(study->rotor_thrust_coefficient));
    json_object_set_new(all, "thrust_to_weight", ad_json_number(study->thrust_to_weight));
    json_object_set_new(all, "hover_throttle", ad_json_number(study->hover_throttle));
    json_object_set_new(all, "unknown", split(study->unknown, ", "));
    json_object_set_new(all, "notes", split(study->notes.text, "\n"));
    return all;
}
