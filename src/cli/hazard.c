#include "cli/command.h"

#include "design/outline.h"
#include "files/flow_field_file.h"
#include "files/output_set.h"
#include "files/scenario_writer.h"
#include "report/hazard_drawing.h"
#include "report/hazard_json.h"
#include "report/json.h"

#include <stdlib.h>

enum { SCENARIO, DRAWING, SUMMARY };
static const char *const names[] = {"scenario.yaml", "hazard.svg", "hazard.json", nullptr};

typedef struct hazard_options {
    scenario_options common;
    const char *field, *out;
    ad_flow_field_options layout;
    bool force;
} hazard_options;

static ad_output_set outputs_of(const hazard_options *options) {
    return (ad_output_set){.folder = options->out, .names = names, .replaces = options->force};
}

static ad_status check_options(const hazard_options *options, ad_error *error) {
    const ad_flow_field_options *layout = &options->layout;
    if (!options->field && (layout->axes || layout->freestream || layout->origin || layout->unit)) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "--axes, --freestream, --origin and --length-unit describe a --field");
    }
    const ad_output_set outputs = outputs_of(options);
    return options->out ? ad_check_set(&outputs, error) : AD_OK;
}

static ad_status write_files(ad_output_set *outputs, const ad_hazard_study *study,
                             ad_error *error) {
    const ad_output *files = outputs->files;
    AD_TRY(ad_open_set(outputs, error));
    AD_TRY(ad_write_scenario(files[SCENARIO].stream, &study->scenario,
                             "The scenario with the hazard that hazard.svg shows.", outputs->folder,
                             error));
    AD_TRY(ad_draw_hazard(files[DRAWING].stream, study, error));
    return ad_write_json(files[SUMMARY].stream, ad_hazard_json(study), error);
}

static void warn_of_doubts(const ad_hazard_study *study) {
    if (!study->air.is_measured) {
        fputs("aerodock: no cross-section of the field holds the whole wake, so the circulation, "
              "and the air where the field has no points, are from the scenario's carrier\n",
              stderr);
    } else if (fabs(study->lift_ratio - 1) > 0.15) {
        fprintf(stderr,
                "aerodock: the field's wake carries %.0f%% of the carrier's weight; check that "
                "carrier.mass_kg, speed_mps and altitude_m are those of the field\n",
                100 * study->lift_ratio);
    }
}

static void print_field(const ad_hazard_study *study) {
    const ad_flow_field *field = study->field;
    const ad_flow_box *extent = study->index.boxes;
    printf("field     %zu points%s, %zu without a velocity; x from %.4g to %.4g m\n", field->count,
           field->mirrored ? " (a half model, mirrored)" : "", field->unknown_count, extent->low[0],
           extent->high[0]);
    printf("          its axes point %s; freestream %.2f m/s, tilted %.1f degrees\n", field->axes,
           field->freestream_mps, field->tilt_deg);
    printf("          along it, the unsafe air covers %.0f m2 and the boundary %.0f m2\n",
           study->unsafe_area_m2, study->boundary_area_m2);
    if (!isnan(study->model_error_mps)) {
        printf(
            "          away from the wing's plane, the wake model is within %.2f m/s RMS of it\n",
            study->model_error_mps);
    }
}

static void print_drogue(const ad_hazard_study *study) {
    const float *at = study->model->drogue_m;
    const bool is_towed = study->settings->drogue.model == AD_DROGUE_TOWED;
    printf("drogue    %s at (%.1f, %.1f, %.1f) m, %.1f m clear of the hazard\n",
           is_towed ? "towed, resting" : "fixed", at[0], at[1], at[2],
           study->model->drogue_clearance_m);
    if (is_towed) {
        printf("          it swings %.2f m sideways and %.2f m vertically (RMS, simulated)\n",
               study->swing_m.y, study->swing_m.z);
    }
    if (!isnan(study->by_ratio_m[0])) {
        printf("          eq. 6 puts it at (%.1f, 0.0, %.1f) m\n", study->by_ratio_m[0],
               study->by_ratio_m[2]);
    }
    const ad_cable *cable = &study->cable;
    const int links = cable->tow.link_count;
    if (links == 0) {
        puts("cable     none is long enough to clear the hazard");
        return;
    }
    printf("cable     %.1f m%s; it hangs to (%.1f, %.1f, %.1f) m and pulls %.0f N\n",
           cable->link_m * (float)links,
           isnan(study->settings->cable.length_m) ? ", the shortest for cable.clearance_m" : "",
           cable->rest_m[links][0], cable->rest_m[links][1], cable->rest_m[links][2],
           cable->tension_n);
}

static void print_summary(const ad_hazard_study *study, const char *folder) {
    const ad_vortex_pair pair = ad_reported_pair(&study->air);
    const float length_m = -study->model->hazard.min_x;
    if (study->field) {
        print_field(study);
    }
    printf("wake      circulation %.1f m2/s%s; vortices %.1f m apart, sinking at %.2f m/s\n",
           pair.circulation_m2ps, study->air.is_measured ? " (measured)" : "", pair.spacing_m,
           wake_sink_mps(&study->air.wake));
    printf("boundary  %s; half-width %.1f m; the tail is %s %.0f m aft\n",
           study->field ? "from the field" : ad_hazard_model_names[study->settings->hazard.model],
           study->boundary.half_width_m,
           length_m > AD_OPEN_TAIL_M ? "open, and dangerous to" : "closed,", length_m);
    print_drogue(study);
    if (study->settings->hazard.model == AD_HAZARD_PAPER) {
        puts("\nThis is the paper's outline. For the wake's own: --set hazard.model=computed");
    }
    if (folder) {
        printf("\n%s holds the drawing, hazard.svg, and scenario.yaml for `run` and `train`.\n",
               folder);
    } else {
        puts("\nAdd --out DIR for a drawing, and a scenario with this boundary.");
    }
}

static ad_status report(const invocation *call, const hazard_options *options,
                        const ad_hazard_study *study, ad_error *error) {
    if (study->field) {
        warn_of_doubts(study);
    }
    if (options->out) {
        ad_output_set outputs = outputs_of(options);
        AD_TRY(ad_close_set(&outputs, write_files(&outputs, study, error), error));
    }
    if (call->json) {
        return ad_write_json(stdout, ad_hazard_json(study), error);
    }
    print_summary(study, options->out);
    return AD_OK;
}

static ad_status study_scenario(const invocation *call, hazard_options *options,
                                ad_scenario *scenario, ad_error *error) {
    if (scenario->mission != &ad_recovery_mission) {
        return AD_FAIL(error, AD_BAD_INPUT, "%s is a %s scenario; `hazard` takes a recovery one",
                       call->words[0], scenario->mission->name);
    }
    const ad_recovery_settings *settings = scenario->settings;
    options->layout.span_m = settings->carrier.span_m;
    options->layout.speed_mps = settings->carrier.speed_mps;
    ad_flow_field field = {};
    if (options->field) {
        AD_TRY(ad_flow_field_load(options->field, &options->layout, &field, error));
    }
    ad_hazard_study study;
    ad_status status = ad_study_hazard(scenario, options->field ? &field : nullptr,
                                       (int)options->common.threads, &study, error);
    if (status == AD_OK) {
        status = report(call, options, &study, error);
    }
    ad_free_hazard_study(&study);
    free(field.points);
    return status;
}

static ad_status hazard(invocation *call, ad_error *error) {
    hazard_options given = {.common = SCENARIO_DEFAULTS};
    const command_option options[] = {
        {"field", "FILE", "fit the boundary to this velocity field (CSV or legacy VTK)",
         .text = &given.field},
        {"axes", "X,Y,Z", "where the field's axes point, as in aft,right,up",
         .text = &given.layout.axes},
        {"freestream", "MPS", "the field's, as a speed or U,V,W; 0 if it is already removed",
         .text = &given.layout.freestream},
        {"origin", "X,Y,Z", "the wing's centre, in the field's axes and unit",
         .text = &given.layout.origin},
        {"length-unit", "UNIT", "the field's: m, cm, mm, ft or in", .text = &given.layout.unit},
        SCENARIO_OPTIONS(given.common),
        {"out", "DIR", "write the drawing, the figures and the scenario to DIR",
         .text = &given.out},
        {"force", nullptr, "replace the files that DIR holds", .flag = &given.force},
        {},
    };
    AD_TRY(parse_options(call, options, error));
    AD_TRY(check_options(&given, error));
    ad_scenario scenario;
    AD_TRY(read_scenario(call, &given.common, &scenario, error));
    const ad_status status = study_scenario(call, &given, &scenario, error);
    ad_scenario_free(&scenario);
    return status;
}

const command hazard_command = {
    .name = "hazard",
    .operands = "SCENARIO",
    .summary = "Compute the carrier's hazard boundary and place the drogue",
    .min_operands = 1,
    .max_operands = 1,
    .details = "Without --field, the boundary is the one that hazard.model selects. DIR gets\n"
               "hazard.svg, hazard.json and scenario.yaml, which holds a field's boundary:\n\n"
               "  aerodock hazard recovery-towed --field wake.csv --out wake\n"
               "  aerodock run wake/scenario.yaml\n",
    .run = hazard,
};
