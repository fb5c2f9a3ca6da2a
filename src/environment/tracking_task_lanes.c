// Tracking's closed loop with an agent in it, at every lane width.
#include "environment/tracking_task.h"
#include "mission/tracking_flight.h"

static const float half_reward_m = 0.1f;

typedef struct tracking_task_state {
    tracking_moment now;
    tracking_state tracking;
} tracking_task_state;

AD_INLINE void control(const ad_tracking_task *task, tracking_task_state *state,
                       const real *actions) {
    piloted *uav = &state->tracking.uav;
    if (task->handling.kind == AD_ACT_ON_MOTORS) {
        for (int i = 0; i < task->handling.action_count; i++) {
            uav->pilot.mixer.throttle[i] = actions[i];
        }
        return;
    }
    tracking_measurement got = measure_tracking(task->model, &state->tracking, &state->now);
    if (task->handling.kind == AD_ACT_ON_GAINS) {
        got.wanted = with_gains(got.wanted, actions, got.own.velocity);
    } else {
        const vec3 share =
            turn_about_z((vec3){actions[0], actions[1], actions[2]}, uav->pilot.heading);
        got.wanted.position_error = vec3_zero();
        got.wanted.velocity = add_scaled(got.wanted.velocity, share, splat(AD_SPEED_SCALE_MPS));
    }
    autopilot_step(&task->model->uav.pilot, &uav->pilot, &got.own, &got.wanted);
}

static void act(void *context, void *any_state, [[maybe_unused]] size_t first, const float *rows) {
    const ad_tracking_task *restrict task = context;
    tracking_task_state *restrict state = any_state;
    real actions[AD_MAX_ACTIONS];
    read_actions(&task->handling, rows, actions);
    for (int step = 0; step < task->handling.interval_steps; step++) {
        control(task, state, actions);
        tracking_move(task->model, &state->tracking, &state->now);
    }
}

AD_INLINE void observe(const ad_tracking_task *task, const tracking_task_state *state,
                       float *rows) {
    const piloted *uav = &state->tracking.uav;
    vec3 error = state->now.error, velocity_error = state->now.velocity_error;
    if (!task->handling.true_state) {
        const tracking_measurement got =
            measure_tracking(task->model, &state->tracking, &state->now);
        error = got.wanted.position_error;
        velocity_error = sub(got.wanted.velocity, got.own.velocity);
    }
    const axes attitude = axes_of(uav->craft.body.attitude);
    const vec3 offset = in_heading_axes(uav, error);
    const vec3 velocity =
        scale(in_heading_axes(uav, velocity_error), splat(1 / AD_SPEED_SCALE_MPS));
    const vec3 bend = in_heading_axes(uav, state->now.path.acceleration);
    const vec3 up = in_heading_axes(uav, attitude.z), nose = in_heading_axes(uav, attitude.x);
    const vec3 rate = scale(uav->craft.body.rate, splat(1 / AD_RATE_SCALE_RADPS));
    real columns[AD_TRACKING_OBSERVATIONS] = {
        offset.x, offset.y, offset.z, velocity.x, velocity.y, velocity.z, bend.x, bend.y,
        up.x,     up.y,     up.z,     nose.x,     nose.y,     rate.x,     rate.y, rate.z};
    write_observations(columns, AD_TRACKING_OBSERVATIONS, rows);
}

// Every second earns something, so losing the path costs all that was left to earn.
static void report(void *context, void *any_state, [[maybe_unused]] size_t first,
                   ad_lane_reports *lanes) {
    const ad_tracking_task *task = context;
    const tracking_task_state *state = any_state;
    observe(task, state, lanes->observations);
    const float interval_s = (float)task->handling.interval_steps * task->model->settings.step_s;
    const real earned = interval_s * half_reward_m / (half_reward_m + norm(state->now.error));
    const real reward = pick(is_finite(earned), earned, splat(0));
    memcpy(lanes->rewards, &reward, sizeof reward);
    memcpy(lanes->outcomes, &state->tracking.record.outcome, sizeof(whole));
}

static void reset(const void *context, void *any_state, uint64_t seed, uint64_t first) {
    const ad_tracking_model *model = ((const ad_tracking_task *)context)->model;
    tracking_task_state *state = any_state;
    tracking_reset(model, &state->tracking, seed, first);
    state->now = moment_of(&model->settings, &state->tracking);
}

static void result([[maybe_unused]] const void *context, const void *state, int lane,
                   ad_result *to) {
    tracking_result(&((const tracking_task_state *)state)->tracking, lane, to);
}

const ad_task_kernel AD_WIDE(ad_tracking_task_kernel) = {
    {AD_LANES, sizeof(tracking_task_state), reset, nullptr, result, nullptr}, act, report, nullptr};
