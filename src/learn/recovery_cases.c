#include "learn/recovery_cases.h"

#include "core/error.h"
#include "learn/policy_range.h"
#include "math/random.h"
#include "mission/recovery_hazard.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// One failure in a thousand flights weighs as much as two seconds on each.
static const double failure_cost_s = 2000;

typedef enum start_region {
    OWN,
    AROUND,
    FAR_AROUND,
    PASSING,
    FAR_PASSING,
    AHEAD,
    ASTERN,
    OVERHEAD
} start_region;

// Starts ahead and overhead have the hazard in their way, and passing ones, ahead and to one side,
// have the most time to gain. They get more than their share.
static const struct {
    start_region region;
    float speed_shift; // share of the way from the carrier's speed to the UAV's limit, + or -
} mix[AD_CASE_COUNT] = {
    {OWN, 0},
    {OWN, 0},
    {AROUND, 0},
    {AROUND, ad_slowest_shift},
    {AROUND, ad_fastest_shift},
    {FAR_AROUND, 0},
    {PASSING, 0},
    {PASSING, 0},
    {PASSING, -0.4f},
    {FAR_PASSING, 0},
    {FAR_PASSING, 0},
    {AHEAD, 0.3f},
    {AHEAD, -0.3f},
    {ASTERN, 0},
    {OVERHEAD, 0},
    {OVERHEAD, -0.4f},
};

static float half_speed_range(const ad_recovery_uav *uav) {
    return 0.5f * (uav->max_speed_mps - uav->min_speed_mps);
}

// The distance over which the UAV manoeuvres: 980 m for the paper's.
static float manoeuvre_length(const ad_recovery_settings *settings) {
    const float braking_m =
        square(half_speed_range(&settings->uav)) / settings->uav.max_acceleration_mps2;
    return fmaxf(braking_m, 15 * settings->carrier.span_m);
}

static ad_recovery_start start_in(start_region region, const ad_recovery_settings *settings) {
    // In manoeuvre lengths.
    static const struct {
        float offset[3], spread[3], bearing_spread_deg, psi_spread_rad;
        bool slow; // as a UAV is that waits for the carrier to come by
    } shapes[] = {
        [AROUND] = {{1.8f, 0, 0}, {1.35f, 0, 1.1f}, 180, 0.85f, false},
        [FAR_AROUND] = {{3.2f, 0, 0}, {1.4f, 0, 1.6f}, 180, 0.85f, false},
        [PASSING] = {{-1.1f, 1.1f, -0.9f}, {0.65f, 0.65f, 0.75f}, 0, 0.35f, true},
        [FAR_PASSING] = {{-2.5f, 2.4f, -0.8f}, {0.7f, 0.8f, 0.9f}, 0, 0.8f, true},
        [AHEAD] = {{-1.8f, 0, -0.02f}, {1.3f, 0.05f, 0.06f}, 0, 0.2f, false},
        [ASTERN] = {{1.8f, 0, -0.02f}, {1.3f, 0.05f, 0.06f}, 0, 0.2f, false},
        [OVERHEAD] = {{0, 0, -0.8f}, {2, 0.15f, 0.6f}, 0, 0.3f, false},
    };
    ad_recovery_start start = settings->start;
    if (region == OWN) {
        return start;
    }
    for (int axis = 0; axis < 3; axis++) {
        start.offset_m[axis] = shapes[region].offset[axis] * manoeuvre_length(settings);
        start.offset_spread_m[axis] = shapes[region].spread[axis] * manoeuvre_length(settings);
    }
    start.bearing_spread_deg = shapes[region].bearing_spread_deg;
    const float half_range_mps =
        (shapes[region].slow ? 0.4f : 1) * half_speed_range(&settings->uav);
    start.speed_mps = settings->uav.min_speed_mps + half_range_mps;
    start.speed_spread_mps = 0.85f * half_range_mps;
    start.gamma_rad = 0;
    start.gamma_spread_rad = 0.1f * settings->uav.max_gamma_rad;
    start.psi_rad = 0;
    start.psi_spread_rad = shapes[region].psi_spread_rad;
    return start;
}

static ad_recovery_settings case_settings(const ad_recovery_settings *own, int index) {
    ad_recovery_settings settings = *own;
    if (own->training.other_cases) {
        const float shift = mix[index].speed_shift;
        const float limit = shift > 0 ? own->uav.max_speed_mps : own->uav.min_speed_mps;
        settings.start = start_in(mix[index].region, own);
        settings.carrier.speed_mps += fabsf(shift) * (limit - own->carrier.speed_mps);
        // The same rate of turn, which the UAV is known to be able to follow.
        settings.carrier.turn_radius_m *= settings.carrier.speed_mps / own->carrier.speed_mps;
    }
    return settings;
}

ad_policy_interface ad_interface_for(const ad_recovery_settings *settings) {
    const ad_training_settings *training = &settings->training;
    ad_policy_interface interface = {
        .action_count = training->action == AD_ACTION_TWO_GAINS ? AD_TWO_GAINS : AD_AXIS_GAINS,
        .decision_interval_s = training->decision_interval_s,
        .field = training->field,
        .braking_mps2 = {settings->uav.max_acceleration_mps2,
                         settings->carrier.speed_mps * settings->uav.max_psi_rate_radps,
                         settings->carrier.speed_mps * settings->uav.max_gamma_rate_radps},
    };
    // Of a gap in m, a speed in m/s, a gap after braking in m, and a rate of closing in 1/s.
    static const float knees[] = {3, 1.5f, 10, 0.05f};
    for (int i = 0; i < AD_POLICY_FEATURES; i++) {
        interface.knee[i] = knees[i / 3];
        interface.log_weight[i] = 0.4f;
    }
    for (int axis = 0; axis < 3; axis++) {
        interface.span[axis] = manoeuvre_length(settings);
        interface.span[3 + axis] = 0.7f * half_speed_range(&settings->uav);
        interface.log_range[axis] = logarithm(training->attraction_ratio);
        interface.log_range[3 + axis] = logarithm(training->repulsion_ratio);
    }
    return interface;
}

ad_status ad_prepare_cases(const ad_recovery_settings *settings, ad_recovery_cases *cases,
                           ad_error *error) {
    cases->policy.interface = ad_interface_for(settings);
    const ad_assets assets = {.policy = &cases->policy};
    // The policy cannot see the carrier's speed, so hazard and drogue must not vary with it.
    ad_recovery_settings own = *settings;
    own.guidance.law = AD_LAW_PRL;
    own.safety.filter = false; // the policy has to learn to keep clear by itself
    own.obstacles.count = 0;   // which it cannot see
    AD_TRY(ad_hold_boundary(&own, error));
    AD_TRY(ad_recovery_mission.prepare(&own, &assets, &cases->models[0], error));
    memcpy(own.drogue.position_m, cases->models[0].drogue_m, sizeof own.drogue.position_m);
    // What it learns is the approach to where the drogue rests.
    own.drogue.model = AD_DROGUE_FIXED;
    own.capture.rule = AD_CAPTURE_RENDEZVOUS;
    own.wind.turbulence = AD_TURBULENCE_NONE;
    for (int i = 0; i < AD_CASE_COUNT; i++) {
        const ad_recovery_settings variant = case_settings(&own, i);
        AD_TRY(ad_recovery_mission.prepare(&variant, &assets, &cases->models[i], error));
    }
    return AD_OK;
}

static ad_validation summarise(const ad_result *results, int count) {
    ad_validation validation = {};
    double total_s = 0;
    for (int i = 0; i < count; i++) {
        if (results[i].steps == 0) {
            continue; // it began inside the hazard, which says nothing of the policy
        }
        validation.runs++;
        validation.breaches += results[i].outcome == AD_BREACH;
        if (results[i].outcome == AD_SUCCESS) {
            validation.docked++;
            total_s += results[i].metrics[ad_recovery_mission.cost_metric];
        }
    }
    const double failures = validation.runs - validation.docked;
    validation.mean_time_s = total_s / validation.docked;
    validation.cost = (total_s + failure_cost_s * failures) / validation.runs;
    return validation;
}

ad_status ad_validate_cases(const ad_recovery_cases *cases, uint64_t seed, int runs, int threads,
                            ad_validation *validation, ad_error *error) {
    const ad_kernel *kernel = ad_recovery_mission.kernels[ad_width_index(0)];
    const int each = (runs + AD_CASE_COUNT - 1) / AD_CASE_COUNT;
    ad_result *results = malloc(sizeof *results * each * AD_CASE_COUNT);
    if (!results) {
        return AD_OUT_OF_MEMORY(error);
    }
    int failed = 0;
#pragma omp parallel for schedule(dynamic) num_threads(threads) reduction(+ : failed)
    for (int i = 0; i < AD_CASE_COUNT; i++) {
        ad_error unused; // flying fails only for want of memory
        failed +=
            ad_fly_episodes(kernel, &cases->models[i], seed, AD_VALIDATION_EPISODES + i * each,
                            each, &results[i * each], &unused) != AD_OK;
    }
    if (!failed) {
        *validation = summarise(results, each * AD_CASE_COUNT);
    }
    free(results);
    return failed ? AD_OUT_OF_MEMORY(error) : AD_OK;
}
