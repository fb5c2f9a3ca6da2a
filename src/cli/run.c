#include "cli/command.h"

#include "cli/summary.h"
#include "files/file.h"
#include "report/json.h"
#include "report/results.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>

typedef struct run_options {
    scenario_options common;
    repeated sweeps, requirements;
    int64_t runs, episode, variant, lanes;
    const char *out;
    bool force;
} run_options;

static void add_all(ad_command_line *line, const char *option, const repeated *values) {
    for (size_t i = 0; i < values->count; i++) {
        ad_add_argument(line, option);
        ad_add_argument(line, values->items[i]);
    }
}

// From the results' own scenario.yaml if there is one, and otherwise from what was typed.
static ad_status plan_replay(const invocation *call, const run_options *options, int64_t seed,
                             ad_replay_plan *replay, ad_error *error) {
    ad_command_line *line = &replay->start;
    *replay = (ad_replay_plan){ad_start_command(program_invocation_name),
                               options->out ? options->out : "results"};
    ad_add_argument(line, "run");
    if (options->out) {
        char path[PATH_MAX];
        AD_TRY(ad_join_path(path, options->out, "scenario.yaml", error));
        ad_add_argument(line, path);
        return AD_OK;
    }
    ad_add_argument(line, call->words[0]);
    add_all(line, "--set", &options->common.sets);
    add_all(line, "--sweep", &options->sweeps);
    if (options->variant != NOT_GIVEN) {
        ad_append(line->text, sizeof line->text, " --variant %" PRId64, options->variant);
    }
    ad_append(line->text, sizeof line->text, " --seed %" PRId64, seed);
    return AD_OK;
}

static ad_status apply_options(const run_options *options, ad_scenario *scenario, ad_error *error) {
    if (options->common.seed != NOT_GIVEN) {
        scenario->seed = options->common.seed;
    }
    if (options->runs != NOT_GIVEN) {
        scenario->runs = options->runs;
        scenario->episode = AD_NO_EPISODE;
    }
    if (options->episode != NOT_GIVEN) {
        scenario->episode = options->episode;
    }
    if (options->variant >= ad_variant_count(&scenario->sweep)) {
        return AD_FAIL(error, AD_BAD_INPUT, "--variant: the variants are 0 to %d",
                       ad_variant_count(&scenario->sweep) - 1);
    }
    if (options->variant != NOT_GIVEN) {
        ad_apply_variant(&scenario->sweep, (int)options->variant, scenario->settings);
        ad_free_sweep(&scenario->sweep);
    }
    return AD_OK;
}

// `results` may be nullptr.
static ad_status fly_to_the_end(ad_study *study, ad_results *results, ad_error *error) {
    study->progress = start_progress();
    if (study->ranks) { // A launcher signals every rank, so none would be left to wait for.
        signal(SIGINT, SIG_DFL);
        signal(SIGTERM, SIG_DFL);
    }
    const ad_status status =
        results ? ad_record_study(study, results, error) : ad_fly_study(study, error);
    end_progress();
    if (results && results->can_resume) {
        ad_set_error(error, "%s; the same command resumes from the episodes flown so far",
                     error->message);
    }
    return status;
}

static ad_status fly(invocation *call, const run_options *options, ad_study *study,
                     ad_error *error) {
    AD_TRY(ad_check_study(study, error));
    note_ignored(study->scenario);
    AD_TRY(note_retraining(study->scenario, error));
    ad_command_line title = {""};
    ad_append(title.text, sizeof title.text, "%s", call->words[0]);
    add_all(&title, "--set", &options->common.sets);
    ad_results results = {.title = title.text, .replaces = options->force, .tell = print_notes};
    AD_TRY(plan_replay(call, options, study->scenario->seed, &results.replay, error));
    AD_TRY(fly_to_the_end(study, options->out ? &results : nullptr, error));
    note_kept(results.kept);
    if (call->json) {
        AD_TRY(ad_write_json(stdout, ad_study_json(study), error));
    } else {
        print_study(study, &results, options->out != nullptr);
    }
    if (!ad_requirements_met(study)) {
        print_unmet(study);
        call->exit_status = EXIT_NOT_MET;
    }
    return AD_OK;
}

static ad_status run(invocation *call, ad_error *error) {
    run_options given = {SCENARIO_DEFAULTS, .runs = NOT_GIVEN, .episode = NOT_GIVEN,
                         .variant = NOT_GIVEN};
    const command_option options[] = {
        {"runs", "N", "episodes to fly (default: the scenario's, or 1000)", .whole = &given.runs,
         .min = 1, .max = AD_MAX_RUNS},
        {"episode", "K", "fly episode K alone, and trace it", .whole = &given.episode,
         .max = AD_MAX_RUNS},
        SCENARIO_OPTIONS(given.common),
        {"sweep", "KEY=A,B,C", "fly each value from the same starts (repeatable)",
         .list = &given.sweeps},
        {"variant", "V", "fly only this variant of a sweep", .whole = &given.variant,
         .max = AD_MAX_VARIANTS},
        {"require", "TEST", "exit with status 3 unless the test holds (repeatable)",
         .list = &given.requirements},
        {"out", "DIR", "write the results and the report to DIR", .text = &given.out},
        {"force", nullptr, "replace the results in DIR, instead of keeping them in DIR/earlier-N",
         .flag = &given.force},
        {"lanes", "1|4|8|16", "episodes per vector (default: the most that the CPU runs)",
         .whole = &given.lanes, .min = 1, .max = 16},
        {},
    };
    AD_TRY(parse_options(call, options, error));
    ad_scenario scenario;
    AD_TRY(ad_scenario_read(call->words[0], texts_of(&given.common.sets), texts_of(&given.sweeps),
                            &scenario, error));
    ad_study study = {.scenario = &scenario,
                      .requirements = texts_of(&given.requirements),
                      .threads = (int)given.common.threads,
                      .lanes = (int)given.lanes,
                      .ranks = call->ranks};
    ad_status status = apply_options(&given, &scenario, error);
    if (status == AD_OK) {
        status = fly(call, &given, &study, error);
    }
    ad_free_study(&study);
    ad_scenario_free(&scenario);
    return status;
}

const command run_command = {
    .name = "run",
    .operands = "SCENARIO",
    .summary = "Fly a scenario's episodes and report how they went",
    .min_operands = 1,
    .max_operands = 1,
    .spreads = true,
    .details =
        "SCENARIO is a YAML file or a preset's name. DIR gets summary.json, runs.csv,\n"
        "scenario.yaml, report.html and, with --episode, trace.csv. Without --out, nothing is\n"
        "written. A run that was stopped or killed resumes when it is given again with the same\n"
        "DIR. Under mpirun or srun, it spreads over the ranks.\n\n"
        "A TEST compares success_rate, success_ci95.low, an outcome's count or a metric's figure\n"
        "with a number: 'success_rate>=0.99', 'breach==0', 'time_s.p95<60'.\n",
    .run = run,
};
