#include "cli/summary.h"

#include "campaign/choices.h"
#include "core/number.h"
#include "files/file.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { NAME_WIDTH = 24, COMPARED_METRICS = 2 };

// With enough decimals that one episode in `runs` shows, so a failure never rounds to 100%.
static ad_number_text percent(double share, uint64_t runs) {
    ad_number_text result = {""};
    const int decimals = MAX(1, (int)ceil(log10((double)runs)) - 2);
    ad_append(result.text, sizeof result.text, "%.*f%%", share < 1 ? decimals : 0, 100 * share);
    return result;
}

static ad_phrase interval_phrase(const ad_summary *summary) {
    ad_phrase phrase = {""};
    ad_append(phrase.text, sizeof phrase.text, "%s to %s",
              percent(summary->success_ci95[0], 10 * summary->runs).text,
              percent(summary->success_ci95[1], 10 * summary->runs).text);
    return phrase;
}

ad_phrase success_phrase(const ad_summary *summary) {
    ad_phrase phrase = {""};
    ad_append(phrase.text, sizeof phrase.text, "%s succeeded (95%% interval %s)",
              percent(summary->success_rate, summary->runs).text, interval_phrase(summary).text);
    return phrase;
}

static void print_figure(double value, int width) {
    if (isnan(value)) {
        printf(" %*s", width, "-");
    } else {
        printf(" %*.4g", width, value);
    }
}

static void print_outcomes(const ad_summary *summary) {
    for (int outcome = 0; outcome < AD_OUTCOME_COUNT; outcome++) {
        const uint64_t count = summary->outcomes[outcome];
        printf("  %-9s %10" PRIu64, ad_outcome_names[outcome], count);
        for (uint64_t i = 0; outcome != AD_SUCCESS && i < MIN(count, AD_LISTED_FAILURES); i++) {
            printf("%s%" PRIu64, i ? ", " : "   episode ", summary->examples[outcome][i]);
        }
        puts(outcome != AD_SUCCESS && count > AD_LISTED_FAILURES ? ", ..." : "");
    }
}

static void print_metrics(const ad_mission *mission, const ad_summary *summary) {
    printf("\n  %-*s %10s %10s %10s %10s %10s\n", NAME_WIDTH, "successful episodes", "mean", "min",
           "p50", "p95", "max");
    for (int i = 0; mission->metrics[i].name; i++) {
        const ad_spread *spread = &summary->metrics[i];
        const double figures[] = {spread->mean, spread->min, spread->p50, spread->p95, spread->max};
        printf("  %-*s", NAME_WIDTH, mission->metrics[i].name);
        for (size_t k = 0; k < sizeof figures / sizeof *figures; k++) {
            print_figure(figures[k], 10);
        }
        putchar('\n');
    }
}

static void print_episode(const ad_mission *mission, const ad_result *result) {
    printf("  outcome: %s\n\n", ad_outcome_names[result->outcome]);
    for (int i = 0; mission->metrics[i].name; i++) {
        printf("  %-*s", NAME_WIDTH, mission->metrics[i].name);
        print_figure(result->metrics[i], 10);
        putchar('\n');
    }
}

static int axis_width(const ad_sweep *sweep, int axis) {
    size_t width = strlen(sweep->axes[axis].setting.key);
    for (int variant = 0; variant < ad_variant_count(sweep); variant++) {
        width = MAX(width, strlen(ad_swept_label(sweep, axis, variant).text));
    }
    return (int)width;
}

static void print_comparison(const ad_study *study) {
    const ad_sweep *sweep = &study->scenario->sweep;
    const ad_column *metrics = study->scenario->mission->metrics;
    const int shown = MIN(ad_column_count(metrics), COMPARED_METRICS);
    int widths[AD_MAX_AXES] = {};
    printf("  variant");
    for (int axis = 0; axis < sweep->count; axis++) {
        widths[axis] = axis_width(sweep, axis);
        printf("  %-*s", widths[axis], sweep->axes[axis].setting.key);
    }
    printf(" %9s  %-22s %7s", "success", "95% interval", "breach");
    for (int i = 0; i < shown; i++) {
        printf("  mean %s", metrics[i].name);
    }
    for (int index = 0; index < study->variant_count; index++) {
        const ad_summary *summary = &study->variants[index].summary;
        printf("\n  %7d", index);
        for (int axis = 0; axis < sweep->count; axis++) {
            printf("  %-*s", widths[axis], ad_swept_label(sweep, axis, index).text);
        }
        printf(" %9s  %-22s %7" PRIu64, percent(summary->success_rate, summary->runs).text,
               interval_phrase(summary).text, summary->outcomes[AD_BREACH]);
        for (int i = 0; i < shown; i++) {
            print_figure(summary->metrics[i].mean,
                         (int)(strlen(" mean ") + strlen(metrics[i].name)));
        }
    }
    putchar('\n');
}

static void print_replay(const ad_study *study, const ad_replay_plan *replay) {
    for (int outcome = AD_SUCCESS + 1; outcome < AD_OUTCOME_COUNT; outcome++) {
        for (int index = 0; index < study->variant_count; index++) {
            const ad_summary *summary = &study->variants[index].summary;
            if (summary->outcomes[outcome] > 0) {
                printf("To see a failed episode (%s):\n  %s\n", ad_outcome_names[outcome],
                       ad_replay_command(replay, study->scenario->sweep.count > 0 ? index : -1,
                                         summary->examples[outcome][0])
                           .text);
                return;
            }
        }
    }
}

static void print_heading(const ad_study *study, const char *title) {
    const ad_scenario *scenario = study->scenario;
    const ad_summary *first = &study->variants[0].summary;
    if (scenario->episode != AD_NO_EPISODE) {
        printf("%s: episode %" PRId64 ", seed %" PRId64 "\n", title, scenario->episode,
               scenario->seed);
        return;
    }
    char ranks[AD_KEY_SIZE] = "";
    if (first->ranks > 1) {
        snprintf(ranks, sizeof ranks, "ranks %d, ", first->ranks);
    }
    double wall_s = 0;
    for (int i = 0; i < study->variant_count; i++) {
        wall_s += study->variants[i].summary.wall_s;
    }
    printf("%s: %" PRIu64 " episode%s%s, seed %" PRId64 " (%.2f s; %sthreads %d, lanes %d)\n",
           title, first->runs, first->runs == 1 ? "" : "s",
           scenario->sweep.count > 0 ? " per variant" : "", scenario->seed, wall_s, ranks,
           first->threads, first->lanes);
}

void print_summary(const ad_mission *mission, const ad_summary *summary) {
    printf("  %s\n\n", success_phrase(summary).text);
    print_outcomes(summary);
    print_metrics(mission, summary);
}

void print_study(const ad_study *study, const ad_results *results, bool was_written) {
    const ad_mission *mission = study->scenario->mission;
    const ad_summary *first = &study->variants[0].summary;
    const bool alone = study->scenario->episode != AD_NO_EPISODE;
    print_heading(study, results->title);
    printf("%s\n\n", ad_describe_choices(study->scenario).text);
    if (study->scenario->sweep.count > 0) {
        print_comparison(study);
    } else if (alone) {
        print_episode(mission, &study->variants[0].flights[0].result);
    } else {
        print_summary(mission, first);
    }
    putchar('\n');
    if (study->requirements.count > 0 && ad_requirements_met(study)) {
        puts("Every requirement is met.");
    }
    if (!alone) {
        print_replay(study, &results->replay);
    }
    char report[PATH_MAX];
    ad_error unused;
    if (!was_written) {
        printf("Add --out DIR for a report and %s.\n", alone ? "trace.csv" : "runs.csv");
    } else if (ad_join_path(report, results->replay.folder, "report.html", &unused) == AD_OK) {
        printf("Report: %s\n", report);
    }
}

void print_unmet(const ad_study *study) {
    fflush(stdout);
    for (int index = 0; index < study->variant_count; index++) {
        const ad_phrase label = ad_variant_label(&study->scenario->sweep, index);
        for (size_t i = 0; i < study->requirements.count; i++) {
            const ad_verdict *verdict = &study->variants[index].verdicts[i];
            if (!verdict->met) {
                fprintf(stderr, "aerodock: requirement not met: %s (it is %.9g%s%s)\n",
                        study->requirements.items[i], verdict->value, *label.text ? " with " : "",
                        label.text);
            }
        }
    }
}
