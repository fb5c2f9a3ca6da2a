#include "learn/recovery_reward.h"

#include <math.h>

// Table 1's C_R, scaled so that values stay within a few tens. The paper gives no units, so
// distance counts in kilometres and speed in hundreds of metres per second.
static const float paper_scale = 0.1f;
static const float paper_distance_per_m = 50 * 1e-3f;
static const float paper_sync_per_mps = 5 * 1e-2f;
static const float paper_done = 20;
static const float paper_safe = 20;
static const float sync_threshold_m = 100; // e_threshold

// The timed reward counts in seconds of flight.
static const float reward_per_s = 0.2f;
// Larger penalties swamp the critics' errors, and the policy then flies slower but no more safely.
static const float breach_s = 20;
static const float near_drogue_s = 7; // of braking; all of the paper's hazard is nearer
static const float grazing_s = 1.5f;
static const float margin_s = 0.15f; // of flight at the speed relative to the drogue

static float distance_of(const ad_recovery_observation *state) {
    return norm(vec3_splat(state->error));
}

static float speed_of(const ad_recovery_observation *state) {
    return norm(vec3_splat(state->error + 3));
}

static float braking_time(const ad_recovery_model *model, const ad_recovery_observation *state) {
    return sqrtf(2 * distance_of(state) / model->limits.max_acceleration_mps2);
}

// Eq. 21 in seconds: the time to cover the distance under full braking, and then to let both
// errors decay into the capture limits. In metres, the last ten seconds would earn next to nothing.
static float seconds_to_go(const ad_recovery_model *model, const ad_recovery_observation *state) {
    const float distance_m = distance_of(state);
    const float misses =
        distance_m / model->capture.distance_m + speed_of(state) / model->capture.speed_mps;
    return braking_time(model, state) + 0.5f * logarithm(1 + misses);
}

float ad_way_to_go(ad_training_reward kind, const ad_recovery_model *model,
                   const ad_recovery_observation *state) {
    if (kind == AD_REWARD_PAPER) {
        return paper_scale * paper_distance_per_m * distance_of(state);
    }
    return reward_per_s * seconds_to_go(model, state);
}

// Eq. 25 over its peak, at the closest approach since the last decision. It has all but faded at
// the drogue, so that it does not keep the UAV from docking.
static float nearness(const ad_recovery_model *model, const ad_recovery_observation *state) {
    const float margin_m = 0.5f * model->drogue_clearance_m + margin_s * speed_of(state);
    return exponential(-square(fmaxf(0, state->clearance_m) / margin_m));
}

static ad_reward paper_terms(const ad_recovery_model *model, const ad_recovery_observation *before,
                             const ad_recovery_observation *after) {
    const bool syncing = distance_of(after) <= sync_threshold_m;
    const float sync = syncing ? paper_sync_per_mps * (speed_of(before) - speed_of(after)) : 0;
    const bool arrived = distance_of(after) < model->capture.distance_m &&
                         distance_of(before) >= model->capture.distance_m;
    return (ad_reward){
        .progress = paper_scale * sync,
        .cost = paper_scale * paper_safe * nearness(model, after),
        .bonus = arrived ? paper_scale * paper_done : 0,
    };
}

// A breach ends the flight and its cost in time. Far down an open wake that is a minute or more,
// so the penalty grows there, or the policy would learn to fly into the wake.
static float breach_cost(const ad_recovery_model *model, const ad_recovery_observation *state) {
    return breach_s + 4 * fmaxf(0, braking_time(model, state) - near_drogue_s);
}

static ad_reward timed_terms(const ad_recovery_model *model, const ad_recovery_observation *before,
                             const ad_recovery_observation *after) {
    const float flown_s = (float)(after->steps - before->steps) * model->step_s;
    const float failure_s = after->outcome == AD_BREACH ? breach_cost(model, after) : 0;
    return (ad_reward){
        .cost = reward_per_s * (flown_s + grazing_s * nearness(model, after) + failure_s),
        .bonus = after->outcome == AD_SUCCESS ? ad_way_to_go(AD_REWARD_TIMED, model, after) : 0,
    };
}

ad_reward ad_recovery_reward(ad_training_reward kind, const ad_recovery_model *model,
                             const ad_recovery_observation *before,
                             const ad_recovery_observation *after) {
    ad_reward reward = kind == AD_REWARD_PAPER ? paper_terms(model, before, after)
                                               : timed_terms(model, before, after);
    reward.progress += ad_way_to_go(kind, model, before) - ad_way_to_go(kind, model, after);
    return reward;
}
