// bench_rotor LANES: RK4 steps per second of the mission quad, through the step that missions
// call. 0 lanes is the widest that this CPU runs.
#include "rotor.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 7, FLIGHTS = 500, STEPS = 1000 };

// The best round counts, as it does for the peers. 0 if a flight did not stay finite.
static double steps_per_s(const rotor_flights *flights, const ad_piloted *model) {
    double best = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const double start_s = omp_get_wtime();
        for (int flight = 0; flight < FLIGHTS; flight++) {
            if (!isfinite(flights->fly(model, STEPS))) {
                return 0;
            }
        }
        best = fmax(best, (double)flights->lanes * FLIGHTS * STEPS / (omp_get_wtime() - start_s));
    }
    return best;
}

int main(int count, char **arguments) {
    static const rotor_flights *const widths[] = AD_WIDTHS(rotor_flights);
    const ad_multirotor_design quad = ad_mission_quad();
    const ad_autopilot_design control = ad_autopilot_defaults();
    const int width = count == 2 ? ad_width_index((int)strtol(arguments[1], nullptr, 10)) : -1;
    ad_error error = {"usage: bench_rotor 0|1|4|8|16, a width that this CPU runs"};
    ad_piloted model;
    if (width < 0 || ad_prepare_piloted("uav", &quad, 0, &control, 0.01f, &model, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return AD_BAD_INPUT;
    }
    printf("{\"steps_per_s\": %.0f, \"lanes\": %d}\n", steps_per_s(widths[width], &model),
           widths[width]->lanes);
    return AD_OK;
}
