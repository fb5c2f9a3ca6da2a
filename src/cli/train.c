#include "cli/command.h"

#include "learn/recovery_job.h"
#include "report/json.h"
#include "report/page.h"

#include <inttypes.h>
#include <omp.h>

static const char *precision_name(const ad_training_outcome *outcome) {
    return outcome->precision == AD_PRECISION_BF16 ? "bf16" : "fp32";
}

static json_t *validation_json(const ad_validation *flown) {
    return json_pack("{s:I, s:o, s:o, s:o}", "runs", (json_int_t)flown->runs, "success_rate",
                     ad_json_number(flown->docked / flown->runs), "breach_rate",
                     ad_json_number(flown->breaches / flown->runs), "mean_time_s",
                     ad_json_number(flown->mean_time_s));
}

static json_t *stability_json(const ad_stability *stability) {
    return json_pack("{s:I, s:b, s:o, s:o}", "decisions", (json_int_t)stability->decisions, "holds",
                     stability->rate > 0, "rate", ad_json_number(stability->rate), "falling_share",
                     ad_json_number(stability->falling));
}

static json_t *outcome_json(const ad_training_job *job, const ad_training_outcome *outcome,
                            double wall_s) {
    // clang-format off
    return json_pack("{s:i, s:o, s:o, s:I, s:i, s:I, s:I, s:s, s:o, s:o, s:f}",
                     "format", 1,
                     "policy", ad_json_text(job->paths.policy),
                     "curve", ad_json_text(job->paths.curve),
                     "seed", (json_int_t)job->seed,
                     "updates", job->settings->training.updates,
                     "best_at", (json_int_t)outcome->best.updates,
                     "resumed_at", (json_int_t)outcome->resumed_at,
                     "precision", precision_name(outcome),
                     "validation", validation_json(&outcome->best.validation),
                     "stability", stability_json(&outcome->stability),
                     "wall_s", wall_s);
    // clang-format on
}

static void print_outcome(const ad_training_job *job, const ad_training_outcome *outcome,
                          double wall_s) {
    const ad_validation *flown = &outcome->best.validation;
    const ad_stability *stability = &outcome->stability;
    printf("Trained for %d updates in %s, in %.0f s", job->settings->training.updates,
           precision_name(outcome), wall_s);
    if (outcome->resumed_at > 0) {
        printf(" since resuming at update %" PRIu64, outcome->resumed_at);
    }
    printf(".\nThe best policy, of update %.0f, docked %.0f of %.0f simulated validation flights",
           outcome->best.updates, flown->docked, flown->runs);
    if (flown->docked > 0) {
        printf(" in a mean of %.1f s", flown->mean_time_s);
    }
    printf("; %.0f breached.\n", flown->breaches);
    printf("Theorem 4's decrease condition %s over %.0f sampled decisions, at a rate of %.2f; the "
           "Lyapunov function fell after %.1f%% of them.\n",
           stability->rate > 0 ? "holds" : "does not hold", stability->decisions, stability->rate,
           100 * stability->falling);
    printf("\nPolicy: %s (fly it as guidance.policy)\nCurve:  %s\nPlots:  %s.curve.html\n",
           job->paths.policy, job->paths.curve, job->paths.policy);
}

static ad_status train(const invocation *call, const ad_scenario *scenario, ad_training_job *job,
                       ad_error *error) {
    job->settings = scenario->settings;
    job->seed = (uint64_t)scenario->seed;
    job->progress = start_progress();
    const double start_s = omp_get_wtime();
    ad_training_outcome outcome;
    AD_TRY(ad_train_policy(job, &outcome, error));
    end_progress();
    note_kept(outcome.kept);
    const double wall_s = omp_get_wtime() - start_s;
    json_t *result = outcome_json(job, &outcome, wall_s);
    ad_status status = ad_save_curve_page(job->paths.policy, result, job->replaces, error);
    if (status == AD_OK && call->json) {
        status = ad_write_json(stdout, json_incref(result), error);
    } else if (status == AD_OK) {
        print_outcome(job, &outcome, wall_s);
    }
    json_decref(result);
    return status;
}

// Under APF, since the policy that the scenario names may be the one about to be trained.
static ad_status load_recovery(const invocation *call, const scenario_options *options,
                               ad_scenario *scenario, ad_error *error) {
    ad_scenario stated;
    AD_TRY(read_scenario(call, options, &stated, error));
    const char *const law = "guidance.law=apf";
    const ad_status status =
        stated.mission == &ad_recovery_mission
            ? ad_scenario_derive(&stated, (ad_texts){&law, 1}, scenario, error)
            : AD_FAIL(error, AD_BAD_INPUT, "%s: train needs `mission: recovery`, not `%s`",
                      call->words[0], stated.mission->name);
    ad_scenario_free(&stated);
    return status;
}

static ad_status run(invocation *call, ad_error *error) {
    scenario_options common = SCENARIO_DEFAULTS;
    const char *out = "";
    ad_training_job job = {};
    const command_option options[] = {
        {"out", "FILE", "where to write the policy", .text = &out},
        {"force", nullptr, "replace FILE, and the checkpoint of another run",
         .flag = &job.replaces},
        SCENARIO_OPTIONS(common),
        {},
    };
    AD_TRY(parse_options(call, options, error));
    if (out[0] == '\0') {
        return AD_FAIL(error, AD_BAD_INPUT, "train needs --out FILE");
    }
    AD_TRY(ad_name_training_paths(out, &job.paths, error));
    job.threads = (int)common.threads;
    ad_scenario scenario;
    AD_TRY(load_recovery(call, &common, &scenario, error));
    const ad_status status = train(call, &scenario, &job, error);
    ad_scenario_free(&scenario);
    return status;
}

const command train_command = {
    .name = "train",
    .operands = "SCENARIO --out FILE",
    .summary = "Train a PRL policy for a recovery scenario",
    .min_operands = 1,
    .max_operands = 1,
    .details =
        "The scenario's `training` group holds the settings. FILE gets the policy that flew best\n"
        "on separate validation starts, FILE.curve.csv the learning curve, and FILE.curve.html\n"
        "its plots. After Ctrl-C or a kill, the same command resumes exactly from\n"
        "FILE.checkpoint; until it finishes, FILE.so-far is a policy that can be flown.\n\n"
        "  aerodock train mine.yaml --out mine.safetensors\n"
        "  aerodock run mine.yaml --set guidance.law=prl --set guidance.policy=mine.safetensors\n",
    .run = run,
};
