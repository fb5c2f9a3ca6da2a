// The landing's closed loop with an agent in it, at every lane width.
#include "environment/landing_task.h"
#include "mission/landing_flight.h"

static const float near_m = 0.5f;

// A whole time limit costs less than a breach, so crashing is never a way to stop the clock.
static const float time_limit_cost = 5, breach_cost = 10, landing_bonus = 10;

// The pad as the agent knows it, in the world's axes.
typedef struct known_pad {
    vec3 offset; // from the feet
    vec3 velocity, acceleration, up;
} known_pad;

AD_INLINE known_pad true_pad(const ad_landing_task *task, const landing_state *state) {
    const ad_landing_model *model = task->model;
    const flyer *one = &state->flyers[task->index];
    const vec3 up = one->view.platform.z;
    const vec3 centre =
        sub(pad_position(model, &one->view, task->index), one->uav.craft.body.position);
    return (known_pad){add_scaled(centre, up, splat(model->deck.leg_m)),
                       state->platform.craft.body.velocity,
                       circuit_setpoint(&model->circuit, &state->circuit).acceleration, up};
}

AD_INLINE known_pad pad_for_agent(const ad_landing_task *task, const landing_state *state) {
    if (task->handling.true_state) {
        return true_pad(task, state);
    }
    const lander_state *lander = &state->flyers[task->index].lander;
    return (known_pad){scale(feet_over_pad(&task->model->lander, lander), splat(-1)),
                       pad_state(&lander->estimate, PAD_VELOCITY),
                       pad_state(&lander->estimate, PAD_ACCELERATION), lander->deck_up};
}

AD_INLINE setpoint with_command(const ad_landing_task *task, const landing_task_state *state,
                                setpoint wanted, const real *actions, real power) {
    const ad_landing_approach *limits = &task->model->settings.approach;
    const known_pad pad = pad_for_agent(task, &state->landing);
    const vec3 over_pad = {actions[0] * limits->speed_mps, actions[1] * limits->speed_mps,
                           actions[2] * limits->descent_mps};
    const turn heading = state->landing.flyers[task->index].uav.pilot.heading;
    const mask agent = state->in_charge;
    return (setpoint){
        pick_vec3(agent, vec3_zero(), wanted.position_error),
        pick_vec3(agent, add(pad.velocity, turn_about_z(over_pad, heading)), wanted.velocity),
        pick_vec3(agent, pad.acceleration, wanted.acceleration), pick(agent, power, wanted.power)};
}

// From the first touch the thrust fades, as it does under the mission's own guidance.
AD_INLINE real fade_after_touch(const ad_landing_task *task, landing_task_state *state) {
    flyer *one = &state->landing.flyers[task->index];
    const mask down = state->in_charge & is_finite(one->touch.time_s);
    state->down_steps += count_of(down);
    one->lander.phase = pick_whole(down, splat_whole(AD_SECURE), one->lander.phase);
    const float per_step = task->model->settings.step_s / task->model->lander.fade_s;
    return greater(splat(0), 1.0f - to_real(state->down_steps) * per_step);
}

AD_INLINE void set_throttles(const ad_landing_task *task, landing_task_state *state,
                             const real *actions, real power) {
    real *throttle = state->landing.flyers[task->index].uav.pilot.mixer.throttle;
    for (int i = 0; i < task->handling.action_count; i++) {
        throttle[i] = pick(state->in_charge, actions[i] * power, throttle[i]);
    }
}

// `wanted` is what the UAV's own guidance asks for.
AD_INLINE setpoint agent_setpoint(const ad_landing_task *task, landing_task_state *state,
                                  setpoint wanted, const real *actions, vec3 own_velocity) {
    flyer *one = &state->landing.flyers[task->index];
    state->in_charge |= one->homing & none_of(one->orders.away);
    if (task->handling.kind == AD_ACT_ON_GAINS) {
        return with_gains(wanted, actions, own_velocity);
    }
    // Guidance still estimates, but what it would have done is no part of the record.
    one->lander.guarded &= none_of(state->in_charge);
    one->lander.go_arounds = pick_whole(state->in_charge, splat_whole(0), one->lander.go_arounds);
    const real power = fade_after_touch(task, state);
    if (task->handling.kind == AD_ACT_BY_COMMANDS) {
        return with_command(task, state, wanted, actions, power);
    }
    wanted.power = pick(state->in_charge, power, wanted.power);
    return wanted;
}

// landing_control(), with the agent between one UAV's guidance and its motors.
static void control(const ad_landing_task *task, landing_task_state *state, const real *actions,
                    const landing_eye *eye) {
    const ad_landing_model *model = task->model;
    landing_state *landing = &state->landing;
    if (model->settings.fleet.take_off) {
        order_fleet(model, landing);
    }
    for (int i = 0; i < model->settings.fleet.count; i++) {
        const measured_motions own = navigate(model, landing, i);
        setpoint wanted = task->guides ? flyer_guide(model, landing, i, &own, eye) : (setpoint){};
        if (i == task->index) {
            wanted = agent_setpoint(task, state, wanted, actions, own.uav.velocity);
        }
        flyer_follow(model, landing, i, &own, wanted);
        if (i == task->index && task->handling.kind == AD_ACT_ON_MOTORS) {
            set_throttles(task, state, actions, wanted.power);
        }
        if (i == 0) {
            platform_control(model, landing, &own.platform);
        }
    }
}

// The same for a lone UAV that needs neither sensors nor an autopilot, so none is simulated.
AD_INLINE void control_motors(const ad_landing_task *task, landing_task_state *state,
                              const real *actions) {
    landing_state *landing = &state->landing;
    const real power = fade_after_touch(task, state);
    set_throttles(task, state, actions, power);
    note_command(landing, &landing->flyers[0], power);
    const own_motion platform = navigate(task->model, landing, 0).platform;
    platform_control(task->model, landing, &platform);
}

// Lanes that have ended fly on to the interval's end, so that no lane depends on the others.
static void act(void *context, void *any_state, size_t first, const float *rows) {
    const ad_landing_task *task = context;
    const ad_landing_model *restrict model = task->model;
    landing_task_state *restrict state = any_state;
    real actions[AD_MAX_ACTIONS];
    read_actions(&task->handling, rows, actions);
    for (int step = 0; step < task->handling.interval_steps; step++) {
        if (task->handling.kind == AD_ACT_ON_MOTORS && !task->guides) {
            control_motors(task, state, actions);
        } else {
            control(task, state, actions, task->eye_count ? &task->eyes[first] : nullptr);
        }
        landing_move(model, &state->landing);
        landing_touch(model, &state->landing);
        follow_platform(model, &state->landing);
        judge_landing(model, &state->landing);
    }
}

// Linear at the pad and 1 far from it.
AD_INLINE real resolved(real offset) {
    return offset / (absolute(offset) + near_m);
}

AD_INLINE void observe(const ad_landing_task *task, const landing_task_state *state, float *rows) {
    const flyer *one = &state->landing.flyers[task->index];
    const rigid_body *body = &one->uav.craft.body;
    const own_motion own = task->handling.true_state
                               ? (own_motion){body->velocity, body->attitude, body->rate}
                               : one->lander.own;
    const known_pad pad = pad_for_agent(task, &state->landing);
    const piloted *uav = &one->uav;
    const axes attitude = axes_of(own.attitude);
    const vec3 offset = in_heading_axes(uav, pad.offset);
    const vec3 far = scale(offset, splat(1 / AD_OFFSET_SCALE_M));
    const vec3 velocity =
        scale(in_heading_axes(uav, sub(pad.velocity, own.velocity)), splat(1 / AD_SPEED_SCALE_MPS));
    const vec3 travel =
        scale(in_heading_axes(uav, pad.velocity), splat(1 / AD_PAD_SPEED_SCALE_MPS));
    const vec3 up = in_heading_axes(uav, attitude.z), nose = in_heading_axes(uav, attitude.x);
    const vec3 rate = scale(own.rate, splat(1 / AD_RATE_SCALE_RADPS));
    const vec3 deck = in_heading_axes(uav, pad.up);
    const real unseen_s =
        task->handling.true_state ? splat(0) : lesser(splat(1), one->lander.now.unseen_s);
    const real clearance =
        flyer_clearance(task->model, &state->landing, task->index) * (1 / AD_CLEARANCE_SCALE_M);
    const real acting = to_real(count_of(state->in_charge & (state->down_steps == 0)));
    // clang-format off
    real columns[AD_LANDING_OBSERVATIONS] = {
        far.x, far.y, far.z,
        velocity.x, velocity.y, velocity.z,
        resolved(offset.x), resolved(offset.y), resolved(offset.z),
        travel.x, travel.y, travel.z,
        up.x, up.y, up.z,
        nose.x, nose.y,
        rate.x, rate.y, rate.z,
        deck.x, deck.y,
        unseen_s, clearance, acting,
    };
    // clang-format on
    write_observations(columns, AD_LANDING_OBSERVATIONS, rows);
}

AD_INLINE real way_to_go(const ad_landing_task *task, const landing_state *state) {
    const real distance = norm(true_pad(task, state).offset);
    return logarithm(1.0f + distance * (1 / task->model->settings.touchdown.distance_m));
}

static void report(void *context, void *any_state, [[maybe_unused]] size_t first,
                   ad_lane_reports *lanes) {
    const ad_landing_task *task = context;
    landing_task_state *state = any_state;
    const landing_record *record = &state->landing.record;
    observe(task, state, lanes->observations);
    const mask diverged = record->outcome == (int)AD_DIVERGED;
    const real way = way_to_go(task, &state->landing);
    const real error = record->touch.error * (1 / task->model->settings.touchdown.distance_m);
    const real reward =
        pick(state->in_charge & is_finite(way) & none_of(diverged), state->way - way, splat(0)) -
        time_limit_cost * (float)task->handling.interval_steps / (float)task->model->step_limit +
        pick(record->outcome == (int)AD_SUCCESS, landing_bonus * (1.0f - 0.5f * error), splat(0)) -
        pick(diverged | (record->outcome == (int)AD_BREACH), splat(breach_cost), splat(0));
    state->way = way;
    memcpy(lanes->rewards, &reward, sizeof reward);
    memcpy(lanes->outcomes, &record->outcome, sizeof record->outcome);
}

static void reset(const void *context, void *any_state, uint64_t seed, uint64_t first) {
    const ad_landing_task *task = context;
    landing_task_state *state = any_state;
    landing_reset(task->model, &state->landing, seed, first);
    state->in_charge = splat_mask(!task->model->settings.fleet.take_off);
    state->down_steps = splat_whole(0);
    state->way = way_to_go(task, &state->landing);
}

static void result([[maybe_unused]] const void *context, const void *state, int lane,
                   ad_result *to) {
    landing_result(&((const landing_task_state *)state)->landing, lane, to);
}

static size_t used_size(const void *context) {
    return offsetof(landing_task_state, landing) +
           landing_used_size(((const ad_landing_task *)context)->model);
}

// The estimate and the messages in transit are the last and largest part of a state.
static size_t read_size(const void *context) {
    const ad_landing_task *task = context;
    return task->guides ? used_size(task)
                        : offsetof(landing_task_state, landing.flyers[0].lander.estimate);
}

const ad_task_kernel AD_WIDE(ad_landing_task_kernel) = {
    {AD_LANES, sizeof(landing_task_state), reset, nullptr, result, used_size},
    act,
    report,
    read_size};
