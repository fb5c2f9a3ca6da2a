// bench_sac speed PRECISION THREADS: updates per second at the default sizes, for each line read.
// bench_sac fresh PRECISION THREADS: the same with learning rates of zero. Half of the units then
//     stay active, where training silences more of them and so leaves less to multiply.
// bench_sac learn PRECISION SEED: the mean return on Pendulum-v1 after 20,000 steps.
#include "learn/pendulum.h"

#include <omp.h>
#include <string.h>

enum { REPLAY_STEPS = 10000, UPDATES_PER_ROUND = 50, LEARNING_STEPS = 20000 };

// Random steps of the size that the recovery has with two gains.
static ad_status fill_replay(ad_sac *sac, ad_error *error) {
    for (int step = 0; step < REPLAY_STEPS; step++) {
        float x[6 + 2 + 1 + 6];
        for (size_t i = 0; i < sizeof x / sizeof *x; i++) {
            x[i] = 2 * drand48() - 1;
        }
        AD_TRY(ad_sac_remember(sac, &(ad_experience){1, x, x + 6, x + 8, x + 9, &(bool){false}},
                               error));
    }
    return AD_OK;
}

static ad_status print_speeds(ad_sac *sac, float rate_scale, ad_error *error) {
    AD_TRY(fill_replay(sac, error));
    while (getchar() == '\n') {
        const double start_s = omp_get_wtime();
        for (int i = 0; i < UPDATES_PER_ROUND; i++) {
            AD_TRY(ad_sac_update(sac, rate_scale, &(ad_sac_report){}, error));
        }
        printf("{\"updates_per_s\": %.1f, \"precision\": \"%s\"}\n",
               UPDATES_PER_ROUND / (omp_get_wtime() - start_s),
               ad_sac_precision(sac) == AD_PRECISION_BF16 ? "bf16" : "fp32");
        fflush(stdout);
    }
    return AD_OK;
}

static ad_status print_return(ad_sac *sac, int seed, ad_error *error) {
    pendulum p = {.random = {1, 2, seed}};
    AD_TRY(pendulum_train(sac, &p, 0, LEARNING_STEPS, error));
    printf("{\"mean_return\": %.1f}\n", pendulum_score(sac));
    return AD_OK;
}

static ad_status run(const char *mode, ad_precision precision, int number, ad_error *error) {
    const bool learn = strcmp(mode, "learn") == 0;
    const float rate_scale = strcmp(mode, "fresh") == 0 ? 0 : 1;
    ad_sac_settings settings = learn ? pendulum_settings(number, precision) : ad_sac_defaults(6, 2);
    settings.precision = precision;
    settings.threads = learn ? 1 : number;
    ad_sac *sac = nullptr;
    AD_TRY(ad_sac_create(&settings, &sac, error));
    const ad_status status =
        learn ? print_return(sac, number, error) : print_speeds(sac, rate_scale, error);
    ad_sac_destroy(sac);
    return status;
}

int main(int count, char **arguments) {
    static const char *const precisions[] = {"auto", "fp32", "bf16"};
    ad_error error = {"usage: bench_sac speed|fresh|learn auto|fp32|bf16 THREADS|SEED"};
    ad_status status = AD_BAD_INPUT;
    for (int i = 0; count == 4 && i < 3; i++) {
        if (strcmp(arguments[2], precisions[i]) == 0) {
            status = run(arguments[1], i, (int)strtol(arguments[3], nullptr, 10), &error);
        }
    }
    if (status != AD_OK) {
        fprintf(stderr, "%s\n", error.message);
    }
    return status;
}
