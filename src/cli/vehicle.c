#include "cli/command.h"

#include "report/vehicle_results.h"

#include "core/error.h"
#include "files/decimal.h"
#include "files/output_set.h"
#include "report/json.h"
#include "report/stand_drawing.h"

#include <math.h>
#include <string.h>

enum { SCENARIO, DRAWING, SUMMARY };
static const char *const names[] = {"scenario.yaml", "stand.svg", "vehicle.json", nullptr};

typedef struct vehicle_options {
    ad_vehicle_request request;
    repeated columns, units;
    const char *range, *density, *out;
    int64_t poles;
    bool force;
} vehicle_options;

// Sorts values of the form QUANTITY=TEXT by their quantity.
static ad_status sort_by_quantity(const char *option, const repeated *values,
                                  const char *texts[AD_QUANTITIES], ad_error *error) {
    for (size_t i = 0; i < values->count; i++) {
        const char *value = values->items[i];
        const size_t length = strcspn(value, "=");
        int found = 0;
        while (found < AD_QUANTITIES &&
               (strlen(ad_quantity_names[found]) != length ||
                strncasecmp(value, ad_quantity_names[found], length) != 0)) {
            found++;
        }
        if (found == AD_QUANTITIES || !value[length]) {
            return AD_FAIL(error, AD_BAD_INPUT,
                           "--%s '%s' starts with none of thrust=, torque=, throttle= and speed=",
                           option, value);
        }
        texts[found] = value + length + 1;
    }
    return AD_OK;
}

static ad_status read_stand_options(vehicle_options *given, ad_error *error) {
    ad_stand_options *stand = &given->request.stand_options;
    AD_TRY(sort_by_quantity("column", &given->columns, stand->columns, error));
    AD_TRY(sort_by_quantity("unit", &given->units, stand->units, error));
    if (stand->units[AD_THROTTLE]) {
        return AD_FAIL(error, AD_BAD_INPUT, "the throttle takes --throttle-range, not --unit");
    }
    float range[3] = {};
    if (given->range && (ad_scan_vector(given->range, range) != 2 || range[0] >= range[1])) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "--throttle-range '%s' is not two rising numbers, as in 1000,2000",
                       given->range);
    }
    memcpy(stand->throttle_range, range, sizeof stand->throttle_range);
    if (given->poles % 2) {
        return AD_FAIL(error, AD_BAD_INPUT, "--poles counts magnets, not pairs, so it is even");
    }
    stand->poles = (int)given->poles;
    return parse_number_option("air-density", given->density, 0.3, 2, &stand->air_density_kgpm3,
                               error);
}

static ad_output_set outputs_of(const vehicle_options *given) {
    return (ad_output_set){.folder = given->out, .names = names, .replaces = given->force};
}

static ad_status write_files(ad_output_set *outputs, const ad_vehicle_study *study,
                             ad_error *error) {
    ad_output *files = outputs->files;
    AD_TRY(ad_open_set(outputs, error));
    ad_write_vehicle_scenario(files[SCENARIO].stream, study);
    if (study->log.readings.count) {
        ad_draw_stand(files[DRAWING].stream, &study->log.readings, &study->fit);
    } else {
        ad_output_discard(&files[DRAWING]);
    }
    return ad_write_json(files[SUMMARY].stream, ad_vehicle_json(study), error);
}

static double off_axis_mm(const ad_mass_properties *mass) {
    return 1000 * hypot(mass->centre_m[0] - mass->rotor_centre_m[0],
                        mass->centre_m[1] - mass->rotor_centre_m[1]);
}

static void print_mass(const ad_vehicle_study *study) {
    const ad_mass_properties *mass = &study->mass;
    const double *at = mass->centre_m, *moments = mass->inertia_kgm2;
    const double *products = mass->products_kgm2;
    printf("mass      %.5g kg\n", mass->mass_kg);
    printf("centre    (%.4f, %.4f, %.4f) m, %.1f mm from the %s\n", at[0], at[1], at[2],
           off_axis_mm(mass), mass->rotor_count ? "rotors' common axis" : "z axis");
    printf("inertia   %.4g, %.4g, %.4g kg m2; products yz %.2g, zx %.2g, xy %.2g\n", moments[0],
           moments[1], moments[2], products[0], products[1], products[2]);
    if (mass->rotor_count) {
        printf("rotors    %d, of radius %.4g m\n", mass->rotor_count, mass->rotor_radius_m);
    }
    if (!study->is_balanced) {
        return;
    }
    printf("balance   as listed, the centre was %.1f mm from that axis. Place:\n",
           off_axis_mm(&study->mass_as_listed));
    for (int i = 0; i < study->as_listed.count; i++) {
        const ad_part *part = &study->file.parts.items[i];
        const float *to = part->position_m, *from = study->as_listed.items[i].position_m;
        if (ad_part_travels(part)) {
            printf("          %s at (%.4f, %.4f, %.4f) m, not (%.4f, %.4f, %.4f)\n", part->name,
                   to[0], to[1], to[2], from[0], from[1], from[2]);
        }
    }
}

static void print_stand(const ad_vehicle_study *study) {
    static const char *const units[AD_SPEED] = {"N", "N m", "rad/s"};
    printf("speed     up to %.0f rad/s, from '%s'\n", study->fit.top_speed_radps,
           study->log.columns[AD_SPEED].title);
    for (ad_quantity quantity = 0; quantity < AD_SPEED; quantity++) {
        const ad_curve *curve = &study->fit.curves[quantity];
        printf("%-9s ", ad_quantity_names[quantity]);
        if (!curve->used) {
            puts("not measured");
            continue;
        }
        if (quantity == AD_THROTTLE) {
            printf("%.0f rad/s at none and %.0f at full", curve->offset,
                   curve->offset + curve->slope);
        } else {
            printf("%.4g %s/(rad/s)^2, after a tare of %.2g %s", curve->slope, units[quantity],
                   curve->tare, units[quantity]);
        }
        printf("\n          %zu readings of '%s', %zu left out; RMS residual %.2g %s\n",
               curve->used, study->log.columns[quantity].title, curve->strays, curve->rms,
               units[quantity]);
    }
}

static void print_summary(const ad_vehicle_study *study, const char *folder) {
    if (study->file.parts.count) {
        print_mass(study);
    }
    if (study->log.readings.count) {
        print_stand(study);
    }
    if (!isnan(study->thrust_to_weight)) {
        printf("hover     at %.0f%% throttle; full thrust is %.2f times the weight\n",
               100 * study->hover_throttle, study->thrust_to_weight);
    }
    if (*study->unknown) {
        printf(
            "unknown   %s\n          A scenario takes these from its base, unless you state them "
            "under '%s:'.\n",
            study->unknown, study->file.role);
    }
    if (folder) {
        printf("\n%s holds scenario.yaml, for `run`%s.\n", folder,
               study->log.readings.count ? ", and a plot of the fit, stand.svg" : "");
    } else {
        printf("\nAdd --out DIR for a scenario with this vehicle%s.\n",
               study->log.readings.count ? ", and a plot of the fit" : "");
    }
}

static ad_status report(const invocation *call, const vehicle_options *given,
                        const ad_vehicle_study *study, ad_error *error) {
    if (!study->log.readings.count && (given->columns.count || given->units.count || given->range ||
                                       given->poles || given->density)) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "--column, --unit, --throttle-range, --poles and --air-density describe a "
                       "--stand");
    }
    if (given->out) {
        ad_output_set outputs = outputs_of(given);
        AD_TRY(ad_close_set(&outputs, write_files(&outputs, study, error), error));
    }
    if (call->json) {
        return ad_write_json(stdout, ad_vehicle_json(study), error);
    }
    print_summary(study, given->out);
    return AD_OK;
}

static ad_status vehicle(invocation *call, ad_error *error) {
    vehicle_options given = {};
    const command_option options[] = {
        {"stand", "CSV", "fit the motor's constants to a thrust stand's log",
         .text = &given.request.stand},
        {"column", "WHAT=HEADING", "its column of thrust, torque, throttle or speed (repeatable)",
         .list = &given.columns},
        {"unit", "WHAT=UNIT", "a column's unit, if the heading has none (repeatable)",
         .list = &given.units},
        {"throttle-range", "LOW,HIGH", "the signal at no throttle and at full",
         .text = &given.range},
        {"poles", "N", "the motor's magnets, if the speed is electrical (eRPM)",
         .whole = &given.poles, .min = 2, .max = 200},
        {"air-density", "KGPM3", "during the test (default: 1.225)", .text = &given.density},
        {"balance", nullptr, "move the parts that have a travel, to centre the mass",
         .flag = &given.request.balance},
        {"out", "DIR", "write the scenario, the figures and the plot to DIR", .text = &given.out},
        {"force", nullptr, "replace the files that DIR holds", .flag = &given.force},
        {},
    };
    AD_TRY(parse_options(call, options, error));
    AD_TRY(read_stand_options(&given, error));
    const ad_output_set outputs = outputs_of(&given);
    AD_TRY(given.out ? ad_check_set(&outputs, error) : AD_OK);
    given.request.parts = call->count > 0 ? call->words[0] : nullptr;
    ad_vehicle_study *study = nullptr;
    ad_status status = ad_study_vehicle(&given.request, &study, error);
    if (!study) {
        return status;
    }
    print_notes(&study->notes);
    if (status == AD_OK) {
        status = report(call, &given, study, error);
    }
    ad_free_vehicle_study(study);
    return status;
}

const command vehicle_command = {
    .name = "vehicle",
    .operands = "[PARTS]",
    .summary = "Find a multirotor's mass properties and motor constants",
    .max_operands = 1,
    .details = "PARTS is a YAML file, or a CSV file with columns such as name, mass (g), x (mm),\n"
               "y (mm) and z (mm). DIR gets scenario.yaml, vehicle.json and stand.svg:\n\n"
               "  aerodock vehicle examples/parts/quad-250g.yaml --stand log.csv --out mine\n"
               "  aerodock run mine/scenario.yaml\n",
    .run = vehicle,
};
