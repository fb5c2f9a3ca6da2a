// Flies a scenario, and prints how it went.
//   cc fly.c $(pkg-config --cflags --libs aerodock) -o fly && ./fly landing-slow wind.speed_mps=4
#include <aerodock/aerodock.h>

#include <stdio.h>

int main(int count, char **arguments) {
    if (count < 2) {
        fprintf(stderr, "usage: fly SCENARIO [KEY=VALUE...]\n");
        return AD_BAD_INPUT;
    }
    ad_error error;
    ad_scenario *scenario;
    ad_runs runs;
    const char *const *changes = (const char *const *)&arguments[2];
    ad_status status = ad_open_scenario(arguments[1], changes, &scenario, &error);
    if (status == AD_OK) {
        const ad_run_options options = {.seed = 1, .runs = 200};
        status = ad_run_scenario(scenario, &options, &runs, &error);
        ad_close_scenario(scenario);
    }
    if (status != AD_OK) {
        fprintf(stderr, "%s\n", error.message);
        return status;
    }
    printf("%.1f%% docked. Episode 0: %s\n", 100 * runs.success_rate,
           ad_outcome_name(runs.outcomes[0]));
    for (size_t i = 0; i < runs.table.columns; i++) {
        printf("  %s %g\n", runs.table.names[i], runs.table.values[i]);
    }
    ad_free_runs(&runs);
    return AD_OK;
}
