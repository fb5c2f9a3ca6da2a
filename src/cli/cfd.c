#include "cli/command.h"

#include "campaign/cfd.h"
#include "files/stl.h"
#include "mission/recovery_hazard.h"
#include "report/json.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

// With more, the standard mesh leaves each process too few cells to gain from.
enum { DEFAULT_MOST_PROCESSES = 8, MOST_PROCESSES = 256 };

// How far the wake's own lift may be from the carrier's before the field is in doubt.
static const double wake_tolerance = 0.05;

typedef struct cfd_options {
    scenario_options common;
    const char *out, *mesh, *stl;
    ad_stl_options frame;
    ad_cfd_options job;
} cfd_options;

static ad_status check_options(const cfd_options *given, ad_cfd_case *cfd, ad_error *error) {
    static const char *const meshes[] = {"coarse", "standard", "fine"};
    if (!given->out) {
        return AD_FAIL(error, AD_BAD_INPUT, "cfd needs --out DIR, the folder for the case");
    }
    if (!given->stl && (given->frame.axes || given->frame.origin || given->frame.unit)) {
        return AD_FAIL(error, AD_BAD_INPUT, "--axes, --origin and --length-unit go with --stl");
    }
    if (given->common.threads > MOST_PROCESSES) {
        return AD_FAIL(error, AD_BAD_INPUT, "cfd takes --threads up to %d", MOST_PROCESSES);
    }
    cfd->folder = given->out;
    cfd->processes = given->common.threads ? (int)given->common.threads
                                           : (int)fmin(omp_get_num_procs(), DEFAULT_MOST_PROCESSES);
    for (int i = 0; i < 3; i++) {
        if (strcasecmp(given->mesh, meshes[i]) == 0) {
            cfd->fineness = 0.5f * (float)(i + 1);
            return AD_OK;
        }
    }
    return AD_FAIL(error, AD_BAD_INPUT, "--mesh '%s' is none of coarse, standard and fine",
                   given->mesh);
}

static ad_status take_carrier(const ad_scenario *scenario, const cfd_options *given,
                              ad_cfd_case *cfd, ad_error *error) {
    if (scenario->mission->params != ad_recovery_params) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "cfd needs a recovery scenario, which has a winged carrier; this is %s",
                       scenario->mission->name);
    }
    const ad_recovery_settings *settings = scenario->settings;
    const ad_recovery_carrier *carrier = &settings->carrier;
    cfd->cruise = (ad_cruise){carrier->mass_kg * AD_GRAVITY_MPS2, carrier->speed_mps,
                              carrier->span_m, ad_standard_air(carrier->altitude_m)};
    const ad_carrier_shape shape = ad_recovery_wake(settings).airframe;
    return given->stl
               ? ad_stl_load(given->stl, &given->frame, carrier->span_m, &cfd->surface, error)
               : ad_draw_carrier(&cfd->cruise, &shape, &cfd->surface, error);
}

static ad_status print_json(const ad_cfd_case *cfd, const ad_cfd_result *result, double wall_s,
                            ad_error *error) {
    json_t *json = json_pack("{s:i, s:o, s:o}", "format", 1, "case", ad_json_text(cfd->folder),
                             "field", *result->field ? ad_json_text(result->field) : json_null());
    if (*result->field) {
        json_object_update_new(
            json,
            json_pack("{s:I, s:i, s:i, s:f, s:f, s:f, s:f, s:f, s:f, s:f, s:f}", "cells",
                      (json_int_t)result->cells, "iterations", result->iterations, "processes",
                      cfd->processes, "weight_n", cfd->cruise.weight_n, "lift_n", result->lift_n,
                      "drag_n", result->drag_n, "angle_of_attack_deg",
                      result->angle_of_attack_rad * 180 / M_PI, "circulation_m2ps",
                      result->pair.circulation_m2ps, "vortex_spacing_m", result->pair.spacing_m,
                      "wake_lift_n", result->wake_lift_n, "wall_s", wall_s));
    }
    return ad_write_json(stdout, json, error);
}

static void print_text(const ad_cfd_case *cfd, const ad_cfd_result *result, double wall_s) {
    if (!*result->field) {
        printf("Wrote the case to %s, untrimmed and not run.\n", cfd->folder);
        return;
    }
    printf("Solved %ld cells in %d iterations and %.0f s.\n", result->cells, result->iterations,
           wall_s);
    printf("  lift         %.4g kN, %.1f%% of the weight, at %.2f degrees\n", result->lift_n / 1000,
           100 * result->lift_n / cfd->cruise.weight_n, result->angle_of_attack_rad * 180 / M_PI);
    printf("  circulation  %.4g m2/s, in vortices %.3g m apart\n", result->pair.circulation_m2ps,
           result->pair.spacing_m);
    printf("  rho V G b0   %.1f%% of the lift\n", 100 * result->wake_lift_n / result->lift_n);
    printf("Wrote %s, for aerodock hazard --field.\n", result->field);
}

static ad_status solve(const invocation *call, const cfd_options *given, ad_cfd_case *cfd,
                       ad_error *error) {
    const double start_s = omp_get_wtime();
    const ad_progress progress = start_progress();
    ad_cfd_result result;
    const ad_status status = ad_solve_carrier(cfd, given->job, &progress, &result, error);
    end_progress();
    AD_TRY(status);
    if (fabsf(result.wake_lift_n - result.lift_n) > wake_tolerance * result.lift_n) {
        fprintf(stderr, "warning: the wake carries %.0f%% of the lift; try a finer --mesh\n",
                100 * result.wake_lift_n / result.lift_n);
    }
    if (call->json) {
        return print_json(cfd, &result, omp_get_wtime() - start_s, error);
    }
    print_text(cfd, &result, omp_get_wtime() - start_s);
    return AD_OK;
}

static ad_status cfd(invocation *call, ad_error *error) {
    cfd_options given = {.common = SCENARIO_DEFAULTS, .mesh = "standard"};
    const command_option options[] = {
        {"out", "DIR", "the folder for the case and its field.csv", .text = &given.out},
        {"force", nullptr, "replace the case that DIR holds", .flag = &given.job.replace},
        {"mesh", "SIZE", "coarse, standard (the default) or fine", .text = &given.mesh},
        {"stl", "FILE", "the carrier's surface (default: a plain wing and fuselage)",
         .text = &given.stl},
        {"axes", "X,Y,Z", "where the STL's axes point, as in aft,right,up",
         .text = &given.frame.axes},
        {"origin", "X,Y,Z", "the wing root's quarter chord in the STL (default: 0,0,0)",
         .text = &given.frame.origin},
        {"length-unit", "UNIT", "the STL's: m (the default), cm, mm, ft or in",
         .text = &given.frame.unit},
        {"write-only", nullptr, "write the case and do not run it", .flag = &given.job.write_only},
        SCENARIO_OPTIONS(given.common),
        {},
    };
    AD_TRY(parse_options(call, options, error));
    ad_cfd_case wanted = {};
    AD_TRY(check_options(&given, &wanted, error));
    // Not prepared: only the carrier matters here, and not whether the scenario's hazard suits it.
    ad_scenario scenario;
    AD_TRY(read_scenario(call, &given.common, &scenario, error));
    ad_status status = take_carrier(&scenario, &given, &wanted, error);
    ad_scenario_free(&scenario);
    if (status == AD_OK) {
        status = solve(call, &given, &wanted, error);
    }
    free(wanted.surface.corners);
    return status;
}

const command cfd_command = {
    .name = "cfd",
    .operands = "SCENARIO",
    .summary = "Solve the carrier's flow with OpenFOAM, for a hazard boundary",
    .min_operands = 1,
    .max_operands = 1,
    .details = "Meshes the carrier, trims its lift to its weight, and samples DIR/field.csv.\n"
               "--threads is the number of MPI processes (default: one for each core, up to 8).\n\n"
               "  aerodock cfd recovery-towed --out flow\n"
               "  aerodock hazard recovery-towed --field flow/field.csv\n",
    .run = cfd,
};
