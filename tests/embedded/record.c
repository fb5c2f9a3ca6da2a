// record SCENARIO EPISODES [KEY=VALUE...] > recording
#include "record.h"

#include "core/error.h"
#include "files/scenario.h"
#include "mission/landing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void record(const recorded_call *call) {
    fwrite(call, sizeof *call, 1, stdout);
}

// The recorded flight has to end exactly as it does in a campaign, at the widest lanes.
static ad_status record_episode(const ad_scenario *scenario, uint64_t episode, ad_error *error) {
    const ad_mission *mission = scenario->mission;
    ad_mission recording = *mission;
    recording.kernels[0] = mission == &ad_landing_mission ? &recording_landing_kernel_x1
                                                          : &recording_recovery_kernel_x1;
    ad_result results[2] = {0};
    AD_TRY(
        ad_fly_episode(&recording, scenario->model, scenario->seed, episode, NULL, results, error));
    AD_TRY(ad_fly_episodes(mission->kernels[ad_width_index(0)], scenario->model, scenario->seed,
                           episode, 1, results + 1, error));
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits are what is compared
    return memcmp(results, results + 1, sizeof(ad_result)) == 0
               ? AD_OK
               : AD_FAIL(error, AD_FAILED, "recording changed the flight");
}

static ad_status record_scenario(int count, char **words, ad_error *error) {
    if (count < 3) {
        return AD_FAIL(error, AD_BAD_INPUT, "usage: record SCENARIO EPISODES [KEY=VALUE...]");
    }
    ad_scenario scenario;
    const ad_texts overrides = {(const char *const *)words + 3, count - 3};
    AD_TRY(ad_scenario_load(words[1], overrides, &scenario, error));
    ad_status status = AD_OK;
    for (int episode = 0; status == AD_OK && episode < (int)strtol(words[2], nullptr, 10);
         episode++) {
        status = record_episode(&scenario, episode, error);
    }
    ad_scenario_free(&scenario);
    return status;
}

int main(int count, char **words) {
    ad_error error;
    const ad_status status = record_scenario(count, words, &error);
    if (status != AD_OK) {
        fprintf(stderr, "%s\n", error.message);
    }
    return status;
}
