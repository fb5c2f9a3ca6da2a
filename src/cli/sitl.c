#include "cli/flight_folder.h"

#include "campaign/csv.h"
#include "cli/sitl_rehearsal.h"
#include "cli/summary.h"
#include "files/file.h"
#include "mission/rehearsal.h"
#include "report/json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct sitl_options {
    scenario_options common;
    repeated parameters;
    const char *autopilot, *binary, *out;
    int64_t runs, first;
    bool real_time, host_network;
} sitl_options;

typedef struct series {
    sitl_options given;
    ad_scenario scenario;
    ad_mission tables;
    sitl_plan plan;
    char binary[PATH_MAX];
    ad_variant flown;
    ad_tally tally;
    FILE *runs;
} series;

static ad_status choose_firmware(const char *name, const ad_firmware **firmware, ad_error *error) {
    if (!name || (strcasecmp(name, "px4") != 0 && strcasecmp(name, "ardupilot") != 0)) {
        return AD_FAIL(error, AD_BAD_INPUT, "give --autopilot px4 or --autopilot ardupilot");
    }
    *firmware = strcasecmp(name, "px4") == 0 ? &ad_px4 : &ad_arducopter;
    return AD_OK;
}

static ad_status set_up(series *s, const invocation *call, ad_error *error) {
    const sitl_options *given = &s->given;
    const ad_firmware *firmware = nullptr;
    AD_TRY(choose_firmware(given->autopilot, &firmware, error));
    AD_TRY(check_parameters(&given->parameters, error));
    if (given->binary && (!realpath(given->binary, s->binary) || access(s->binary, X_OK) != 0)) {
        return AD_FAIL(error, AD_BAD_INPUT, "--binary %s: %m", given->binary);
    }
    if (!given->binary && given->runs > 1) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "--runs needs --binary, to start each autopilot afresh");
    }
    // Before the scenario is loaded, since only a process without threads can do this.
    AD_TRY(given->binary && !given->host_network ? leave_the_network(error) : AD_OK);
    AD_TRY(load_landing(call, &given->common, &s->scenario, error));
    s->tables = ad_rehearsal_tables();
    s->plan = (sitl_plan){.scenario = &s->scenario,
                          .source = call->words[0],
                          .sets = &given->common.sets,
                          .parameters = &given->parameters,
                          .binary = given->binary ? s->binary : nullptr,
                          .real_time = given->real_time};
    const ad_landing_model *model = s->scenario.model;
    if (model->settings.obstacles.count > 0) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "obstacles: a rehearsal has none; expected an empty list");
    }
    AD_TRY(ad_plan_sitl(firmware, &model->uav.pilot.frame, &s->plan.setup, error));
    AD_TRY(ad_start_tally(&s->tally, &s->tables, given->runs, &s->flown.summary, error));
    s->flown.summary.seed = s->scenario.seed;
    s->flown.summary.lanes = s->flown.summary.threads = 1;
    AD_TRY(open_in_folder(given->out, "runs.csv", &s->runs, error));
    ad_write_runs_header(s->runs, &s->tables, "");
    return AD_OK;
}

// The report plots the first rehearsal, and the first whose outcome is another.
static void keep_flight(ad_variant *flown, const ad_trace *trace) {
    if (flown->flight_count == 0 ||
        (flown->flight_count == 1 && flown->flights[0].result.outcome != trace->result.outcome)) {
        flown->flights[flown->flight_count++] = *trace;
    } else {
        free(trace->values);
    }
}

static ad_status rehearse_one(series *s, uint64_t episode, ad_error *error) {
    char name[32], folder[PATH_MAX];
    snprintf(name, sizeof name, "episode-%" PRIu64, episode);
    AD_TRY(make_way_in_folder(s->given.out, name, folder, error));
    ad_thinned_trace thinned = {};
    const ad_status status = rehearse(&s->plan, episode, folder, &thinned, error);
    const ad_result result = thinned.trace.result;
    keep_flight(&s->flown, &thinned.trace);
    AD_TRY(status);
    ad_tally_result(&s->tally, episode, &result);
    ad_write_runs(s->runs, &s->tables, episode, &result, 1, "");
    fflush(s->runs);
    fprintf(stderr, "%s: %s\n", name, ad_outcome_names[result.outcome]);
    return AD_OK;
}

static ad_status rehearse_all(series *s, const invocation *call, const char *title,
                              ad_error *error) {
    AD_TRY(set_up(s, call, error));
    if (s->plan.binary && !s->plan.real_time) {
        keep_to_one_core();
    }
    start_progress(); // for its signals
    const int64_t start_us = ad_now_us();
    for (int64_t i = 0; i < s->given.runs; i++) {
        AD_TRY(rehearse_one(s, s->given.first + i, error));
    }
    ad_finish_tally(&s->tally);
    s->flown.summary.wall_s = 1e-6 * (double)(ad_now_us() - start_us);
    AD_TRY(close_in_folder(&s->runs, "runs.csv", error));
    json_t *summary = ad_summary_json(&s->tables, &s->flown.summary);
    ad_status status =
        write_flight_results(s->given.out, &s->tables, &s->flown, title, summary, error);
    if (status == AD_OK && call->json) {
        status = ad_write_json(stdout, json_incref(summary), error);
    } else if (status == AD_OK) {
        print_summary(&s->tables, &s->flown.summary);
        printf("\nReport: %s/report.html\n", s->given.out);
    }
    json_decref(summary);
    return status;
}

static ad_status sitl(invocation *call, ad_error *error) {
    series s = {.given = {SCENARIO_DEFAULTS, .out = "rehearsal", .runs = 1}};
    sitl_options *given = &s.given;
    const command_option options[] = {
        {"autopilot", "px4|ardupilot", "whose physics to be", .text = &given->autopilot},
        {"binary", "FILE", "its SITL build, px4 or arducopter: start it, onboard and a pilot",
         .text = &given->binary},
        {"runs", "N", "rehearsals to fly (default: 1)", .whole = &given->runs, .min = 1,
         .max = 100000},
        {"episode", "K", "the first one's start (default: 0)", .whole = &given->first,
         .max = AD_MAX_RUNS},
        {"param", "NAME=VALUE", "set one of the autopilot's parameters (repeatable)",
         .list = &given->parameters},
        {"real-time", nullptr, "keep the clock's time, and do not wait for onboard",
         .flag = &given->real_time},
        {"host-network", nullptr, "do not give the autopilot a private network",
         .flag = &given->host_network},
        {"out", "DIR", "for the logs and the report (default: rehearsal)", .text = &given->out},
        SCENARIO_OPTIONS(given->common),
        {},
    };
    const ad_command_line title = typed_words(call);
    AD_TRY(parse_options(call, options, error));
    const ad_status status = rehearse_all(&s, call, title.text + 1, error);
    close_in_folder(&s.runs, "runs.csv", &(ad_error){});
    for (int i = 0; i < s.flown.flight_count; i++) {
        free(s.flown.flights[i].values);
    }
    free(s.tally.values);
    ad_scenario_free(&s.scenario);
    return status;
}

const command sitl_command = {
    .name = "sitl",
    .operands = "SCENARIO --autopilot px4|ardupilot",
    .summary = "Be the physics for a real autopilot build, and rehearse a landing",
    .min_operands = 1,
    .max_operands = 1,
    .details =
        "With --binary, a rehearsal lands, disarms and takes off again, as fast as it can.\n"
        "Without, it serves on loopback: you start the autopilot and onboard, and are the "
        "pilot.\n\n"
        "  aerodock sitl landing-day --autopilot ardupilot --binary build/sitl/bin/arducopter\n"
        "  aerodock sitl landing-day --autopilot px4 --binary build/px4_sitl_default/bin/px4\n",
    .run = sitl,
};
