// The recovery mission's closed loop, at every lane width.
#include "mission/episode.h"
#include "mission/recovery.h"
#include "mission/recovery_capture.h"
#include "mission/recovery_rammer.h"
#include "mission/start_offset.h"

#include <string.h>

enum { SPEED_CHANNEL = AD_FIRST_FREE_START_CHANNEL, GAMMA_CHANNEL, PSI_CHANNEL, REDRAW_CHANNEL };
enum { START_COUNT = 6, METRIC_COUNT = 10, MAX_REDRAWS = 100 };

typedef struct recovery_flight {
    point_mass uav;
    whole steps, filtered_steps, wave_offs;
    real effort;
    real min_clearance;
    real recent_clearance; // the least since the last decision
} recovery_flight;

typedef struct recovery_state {
    recovery_flight flight;
    whole outcome;
    // As they were when the outcome was settled:
    recovery_flight ending;
    docking_error ending_error;
    real start[START_COUNT];
    whole failed_passes; // before the last one
    vec3 last_offset;    // drogue minus UAV, a step ago
    recovery_pilot pilot;
    realism_state realism;
} recovery_state;

// The functions below that take `ideal` are compiled for both its values, so that the paper's case
// pays nothing for what it leaves out.

AD_INLINE docking_error error_to(const ad_recovery_model *model, drogue_track drogue,
                                 const point_mass *uav, vec3 drift) {
    const vec3 velocity = add(carried_velocity(model->carrier, drogue.position), drogue.velocity);
    return (docking_error){sub(drogue.position, uav->position),
                           sub(velocity, add(path_velocity(uav->path), drift))};
}

AD_INLINE docking_error true_error(const ad_recovery_model *model, const recovery_state *state,
                                   const point_mass *uav, bool ideal) {
    if (ideal) {
        const vec3 drogue = vec3_splat(model->drogue_m);
        return (docking_error){
            sub(drogue, uav->position),
            sub(carried_velocity(model->carrier, drogue), path_velocity(uav->path))};
    }
    return error_to(model, true_drogue(&model->realism, &state->realism), uav,
                    state->realism.drift);
}

// The UAV knows its own state exactly, and the drogue's through its sensor.
AD_INLINE docking_error sensed_error(const ad_recovery_model *model, const recovery_state *state,
                                     const point_mass *uav, bool ideal) {
    return ideal ? true_error(model, state, uav, true)
                 : error_to(model, sensed_drogue(&model->realism, &state->realism), uav,
                            state->realism.drift);
}

// From the hazard and the obstacles, looking no farther than `reach`.
AD_INLINE real clearance_within(const ad_recovery_model *model, vec3 position, real reach) {
    return least_clearance(&model->obstacles, position,
                           prism_proximity(&model->hazard, position, reach).clearance);
}

static real exact_clearance(const ad_recovery_model *model, vec3 position) {
    return clearance_within(model, position, splat(__builtin_inff()));
}

// Copies the lanes of `from` where `lanes` holds.
static void keep_lanes(recovery_flight *to, recovery_flight from, mask lanes) {
    whole kept[sizeof from / sizeof(whole)];
    whole offered[sizeof from / sizeof(whole)];
    memcpy(kept, to, sizeof kept);
    memcpy(offered, &from, sizeof offered);
    for (size_t i = 0; i < sizeof kept / sizeof kept[0]; i++) {
        kept[i] = pick_whole(lanes, offered[i], kept[i]);
    }
    memcpy(to, kept, sizeof kept);
}

AD_INLINE docking_error pick_error(mask lanes, docking_error yes, docking_error no) {
    return (docking_error){pick_vec3(lanes, yes.position, no.position),
                           pick_vec3(lanes, yes.velocity, no.velocity)};
}

// A docked UAV comes at least this near the hazard, so looking farther at every step would cost
// time and change no docked flight's least clearance.
AD_INLINE real watched_clearance(const ad_recovery_model *model) {
    return splat(model->drogue_clearance_m + model->capture.distance_m);
}

AD_INLINE verdict judge_capture(const ad_recovery_model *model, recovery_state *state,
                                docking_error error, bool ideal) {
    if (ideal || model->capture.rule == AD_CAPTURE_RENDEZVOUS) {
        return judge_rendezvous(&model->capture, error);
    }
    verdict found = judge_probe(&model->capture, state->last_offset, error);
    state->last_offset = error.position;
    const mask may_retry = state->failed_passes + 1 < model->capture.max_passes;
    state->failed_passes += count_of(found.missed & may_retry & (state->outcome == (int)AD_FLYING));
    found.missed &= none_of(may_retry);
    return found;
}

// Notes the clearance, and settles the outcome of each lane that ends here.
AD_INLINE void judge(const ad_recovery_model *model, recovery_flight *flight, recovery_state *state,
                     bool ideal) {
    const real reach = watched_clearance(model);
    const real clearance = clearance_within(model, flight->uav.position, reach);
    flight->recent_clearance = lesser(clearance, flight->recent_clearance);
    flight->min_clearance =
        pick(clearance < reach, lesser(clearance, flight->min_clearance), flight->min_clearance);

    const docking_error error = true_error(model, state, &flight->uav, ideal);
    const verdict capture = judge_capture(model, state, error, ideal);
    const mask breached = clearance <= 0.0f;
    const mask diverged = none_of(is_finite(dot(error.position, error.position)));
    const mask late = flight->steps >= model->step_limit;
    const mask ended = (state->outcome == (int)AD_FLYING) &
                       (capture.docked | capture.missed | breached | diverged | late);
    if (any(ended)) {
        whole outcome = pick_whole(capture.missed, splat_whole(AD_MISSED), splat_whole(AD_TIMEOUT));
        outcome = pick_whole(capture.docked, splat_whole(AD_SUCCESS), outcome);
        outcome = pick_whole(breached, splat_whole(AD_BREACH), outcome);
        outcome = pick_whole(diverged, splat_whole(AD_DIVERGED), outcome);
        state->outcome = pick_whole(ended, outcome, state->outcome);
        keep_lanes(&state->ending, *flight, ended);
        state->ending_error = pick_error(ended, capture.error, state->ending_error);
    }
}

// Drogue minus UAV. Each redraw has a key of its own, so a lane's does not depend on the others.
static vec3 draw_clear_offset(const ad_recovery_model *model, random_key key) {
    const ad_recovery_start *start = &model->start;
    const real wanted = splat(start->min_clearance_m);
    vec3 offset = vec3_zero();
    mask too_near = splat_mask(true);
    for (uint32_t redraws = 0; redraws <= MAX_REDRAWS && any(too_near); redraws++) {
        const word_pair attempt = {splat_word(redraws), splat_word(REDRAW_CHANNEL)};
        const vec3 drawn =
            draw_start_offset(redraws ? threefry(key, attempt) : key, start->offset_m,
                              start->offset_spread_m, start->bearing_spread_deg);
        offset = pick_vec3(too_near, drawn, offset);
        const vec3 position = sub(vec3_splat(model->drogue_m), offset);
        too_near = (wanted > 0.0f) & (clearance_within(model, position, wanted) < wanted);
    }
    return offset;
}

static void reset(const void *any_model, void *any_state, uint64_t seed, uint64_t first) {
    const ad_recovery_model *model = any_model;
    const ad_recovery_start *start = &model->start;
    const random_key key = episode_keys(seed, first);
    const vec3 offset = draw_clear_offset(model, key);
    const real speed = draw_start(key, SPEED_CHANNEL, start->speed_mps, start->speed_spread_mps);
    const real gamma = draw_start(key, GAMMA_CHANNEL, start->gamma_rad, start->gamma_spread_rad);
    const real psi = draw_start(key, PSI_CHANNEL, start->psi_rad, start->psi_spread_rad);
    const vec3 position = sub(vec3_splat(model->drogue_m), offset);
    recovery_state *state = any_state;
    *state = (recovery_state){
        .flight = {.uav = point_mass_at(position, speed, gamma, psi),
                   .min_clearance = exact_clearance(model, position),
                   .recent_clearance = watched_clearance(model)},
        .outcome = splat_whole(AD_FLYING),
        .start = {offset.x, offset.y, offset.z, speed, gamma, psi},
    };
    start_pilot(&model->pilot, &state->pilot);
    start_realism(&model->realism, &state->realism, key);
    judge(model, &state->flight, state, model->is_ideal);
}

static real track_over_ground(const ad_recovery_model *model, const point_mass *uav, real time) {
    const real heading =
        uav->psi + (model->carrier_heading_rad + model->carrier.turn_rate_radps * time);
    const turn to_wind = turn_of(model->wind_towards_rad - heading);
    const real level_speed = uav->path.speed * uav->path.gamma.cos;
    return heading +
           angle_of(model->wind_mps * to_wind.sin, level_speed + model->wind_mps * to_wind.cos);
}

static void trace_row(const ad_recovery_model *model, const recovery_state *state,
                      recovery_flight flight, field_scales scales, path_rates rates,
                      const ad_tracer *tracer) {
    const point_mass *uav = &flight.uav;
    const real time = time_after(flight.steps, model->step_s);
    const docking_error error = true_error(model, state, uav, model->is_ideal);
    const vec3 drogue = true_drogue(&model->realism, &state->realism).position;
    const field_scales used = scaled_gains(&model->guidance.field, scales);
    const vec3 attraction = used.attraction, repulsion = used.repulsion;
    const real columns[] = {
        time,
        uav->position.x,
        uav->position.y,
        uav->position.z,
        uav->path.speed,
        uav->gamma,
        track_over_ground(model, uav, time),
        rates.speed,
        rates.gamma,
        rates.psi,
        exact_clearance(model, uav->position),
        norm(error.position),
        norm(error.velocity),
        attraction.x,
        attraction.y,
        attraction.z,
        repulsion.x,
        repulsion.y,
        repulsion.z,
        drogue.x,
        drogue.y,
        drogue.z,
        to_real(count_of(state->pilot.filtered | state->pilot.detouring)),
        to_real(state->pilot.capture.phase),
        error.position.x,
        error.position.y,
        error.position.z,
        error.velocity.x,
        error.velocity.y,
        error.velocity.z,
        uav->psi, // the pose starts here
    };
    const cable_state *cable = &state->realism.cable;
    float row[(sizeof columns + sizeof cable->position) / sizeof(float)];
    memcpy(mempcpy(row, columns, sizeof columns), cable->position, sizeof cable->position);
    tracer->row(tracer->context, row);
}

AD_INLINE real effort_of(const ad_point_mass_limits *limits, path_rates rates) {
    return square(rates.speed * (1 / limits->max_acceleration_mps2)) +
           square(rates.gamma * (1 / limits->max_gamma_rate_radps)) +
           square(rates.psi * (1 / limits->max_psi_rate_radps));
}

// In the ideal case it leaves alone the inputs that are always zero.
AD_INLINE void sense(const ad_recovery_model *model, const recovery_state *state,
                     const point_mass *uav, bool ideal, pilot_inputs *inputs) {
    const realism_state *realism = &state->realism;
    own_state *own = &inputs->own;
    own->position = ideal ? uav->position : add(uav->position, realism->misplacement);
    own->path = uav->path;
    own->gamma = uav->gamma;
    inputs->error = sensed_error(model, state, uav, ideal);
    inputs->drogue_acceleration = carried_acceleration(model->carrier, vec3_splat(model->drogue_m));
    if (!ideal) {
        own->controls = achievable_rates(&model->limits, uav, realism->controls, model->step_s);
        own->drift = realism->drift;
        own->buffet = realism->buffet;
        inputs->swing = sensed_drogue(&model->realism, realism).acceleration;
        inputs->has_track = splat_mask(!model->realism.has_sensor) |
                            is_trusted(&model->realism.watch, &realism->health);
    }
}

// A learner's command or the rammer's, with nothing between it and the safety filter.
static pilot_outputs hold_command(const ad_recovery_model *model, recovery_state *state,
                                  const own_state *own, whole steps) {
    recovery_pilot *pilot = &state->pilot;
    const mask due = count_step(&model->pilot, pilot);
    if (!model->is_commanded && any(due)) {
        pilot->planned = pick_rates(
            due, ramming_command(&model->pilot, own, state->realism.key, steps), pilot->planned);
    }
    pilot_outputs outputs = {.command = pilot->planned};
    outputs.filtered = guard_command(&model->pilot, pilot, own, due, &outputs.command);
    return outputs;
}

AD_INLINE path_rates steer(const ad_recovery_model *model, recovery_state *state,
                           recovery_flight *flight, field_scales scales, pilot_inputs *inputs,
                           bool ideal) {
    const point_mass *uav = &flight->uav;
    sense(model, state, uav, ideal, inputs);
    const pilot_outputs outputs =
        model->guidance.law == AD_LAW_RAM || model->is_commanded
            ? hold_command(model, state, &inputs->own, flight->steps)
            : fly_recovery(&model->pilot, &model->guidance, &state->pilot, scales, inputs);
    flight->filtered_steps += count_of(outputs.filtered);
    flight->wave_offs += count_of(outputs.waved_off);
    const path_rates rates = achievable_rates(&model->limits, uav, outputs.command, model->step_s);
    if (ideal) {
        return rates;
    }
    const path_rates lagged = lagged_controls(&model->realism, &state->realism, rates);
    return achievable_rates(&model->limits, uav, lagged, model->step_s);
}

AD_INLINE void fly_steps(const ad_recovery_model *restrict model, recovery_state *restrict state,
                         field_scales scales, const ad_tracer *tracer, bool ideal) {
    const bool tracing = AD_LANES == 1 && tracer;
    recovery_flight flight = state->flight;
    pilot_inputs inputs = {};
    flight.recent_clearance = watched_clearance(model);
    for (int32_t i = 0; i < model->block_steps && any(state->outcome == (int)AD_FLYING); i++) {
        const path_rates rates = steer(model, state, &flight, scales, &inputs, ideal);
        if (tracing) {
            trace_row(model, state, flight, scales, rates, tracer);
        }
        advance_point_mass(&flight.uav, rates, model->carrier, model->step_s);
        if (!ideal) {
            buffet_uav(&model->realism, &state->realism, &flight.uav);
            advance_drogue(&model->realism, &state->realism, flight.steps);
        }
        flight.effort += effort_of(&model->limits, rates) * model->step_s;
        flight.steps += 1;
        judge(model, &flight, state, ideal);
    }
    if (tracing && all(state->outcome != (int)AD_FLYING)) {
        trace_row(model, state, flight, scales, (path_rates){splat(0), splat(0), splat(0)}, tracer);
    }
    // This gives a least clearance to the flights that never come within the watched distance.
    flight.min_clearance = clearance_within(model, flight.uav.position, flight.min_clearance);
    state->flight = flight;
}

// Flies one block with the field's scales held.
static void fly_block(const ad_recovery_model *restrict model, recovery_state *restrict state,
                      field_scales scales, const ad_tracer *tracer) {
    if (model->is_ideal) {
        fly_steps(model, state, scales, tracer, true);
    } else {
        fly_steps(model, state, scales, tracer, false);
    }
}

static uint32_t step(const void *any_model, void *any_state, const ad_tracer *tracer) {
    const ad_recovery_model *model = any_model;
    recovery_state *state = any_state;
    const docking_error error = sensed_error(model, state, &state->flight.uav, model->is_ideal);
    fly_block(model, state, decide_scales(&model->guidance, error_for_law(&model->pilot, error)),
              tracer);
    return lane_bits(state->outcome != (int)AD_FLYING);
}

static void result(const void *any_model, const void *any_state, int lane, ad_result *to) {
    const ad_recovery_model *model = any_model;
    const recovery_state *state = any_state;
    const recovery_flight *flight = &state->ending;
    const docking_error error = state->ending_error;
    const vec3 drogue_velocity = carried_velocity(model->carrier, vec3_splat(model->drogue_m));
    const real metrics[METRIC_COUNT] = {
        time_after(flight->steps, model->step_s),
        norm(error.position),
        norm(error.velocity),
        absolute(flight->uav.gamma),
        absolute(wrap_angle(flight->uav.psi - angle_of(drogue_velocity.y, drogue_velocity.x))),
        lesser(exact_clearance(model, flight->uav.position), flight->min_clearance),
        flight->effort,
        to_real(state->failed_passes + 1),
        to_real(flight->wave_offs),
        to_real(flight->filtered_steps) / greater(splat(1), to_real(flight->steps)),
    };
    to->outcome = (ad_outcome)whole_lane_of(state->outcome, lane);
    to->steps = whole_lane_of(flight->steps, lane);
    read_lane(state->start, START_COUNT, lane, to->start);
    read_lane(metrics, METRIC_COUNT, lane, to->metrics);
    const bool arrived = to->outcome == AD_SUCCESS || to->outcome == AD_MISSED;
    to->contact_m[0] = arrived ? -lane_of(error.position.y, lane) : NAN;
    to->contact_m[1] = arrived ? -lane_of(error.position.z, lane) : NAN;
}

static void act(const ad_recovery_model *model, void *state, const float *lane_actions) {
    const ad_policy_interface *interface = &model->guidance.policy->interface;
    real actions[AD_AXIS_GAINS] = {};
    for (int i = 0; i < interface->action_count; i++) {
        for (int lane = 0; lane < AD_LANES; lane++) {
            actions[i] =
                with_lane(actions[i], lane, lane_actions[lane * interface->action_count + i]);
        }
    }
    fly_block(model, state, scales_for_actions(interface, actions), nullptr);
}

static void command(const ad_recovery_model *model, void *any_state, const float *shares) {
    const ad_point_mass_limits *limits = &model->limits;
    path_rates *rates = &((recovery_state *)any_state)->pilot.planned;
    for (int lane = 0; lane < AD_LANES; lane++, shares += 3) {
        rates->speed = with_lane(rates->speed, lane, shares[0] * limits->max_acceleration_mps2);
        rates->gamma = with_lane(rates->gamma, lane, shares[1] * limits->max_gamma_rate_radps);
        rates->psi = with_lane(rates->psi, lane, shares[2] * limits->max_psi_rate_radps);
    }
    fly_block(model, any_state, (field_scales){}, nullptr);
}

static void observe(const ad_recovery_model *model, const void *any_state,
                    ad_recovery_observation *lanes) {
    const recovery_state *state = any_state;
    recovery_flight flight = state->flight;
    keep_lanes(&flight, state->ending, state->outcome != (int)AD_FLYING);
    const docking_error error =
        pick_error(state->outcome != (int)AD_FLYING, state->ending_error,
                   sensed_error(model, state, &flight.uav, model->is_ideal));
    const real clearance =
        pick(flight.recent_clearance < watched_clearance(model), flight.recent_clearance,
             exact_clearance(model, flight.uav.position));
    real inputs[AD_POLICY_INPUTS];
    policy_inputs(&model->guidance.policy->interface, error, inputs);
    const real errors[AD_POLICY_STATES] = {error.position.x, error.position.y, error.position.z,
                                           error.velocity.x, error.velocity.y, error.velocity.z};
    for (int lane = 0; lane < AD_LANES; lane++) {
        read_lane(inputs, AD_POLICY_INPUTS, lane, lanes[lane].inputs);
        read_lane(errors, AD_POLICY_STATES, lane, lanes[lane].error);
        lanes[lane].clearance_m = lane_of(clearance, lane);
        lanes[lane].speed_mps = lane_of(flight.uav.path.speed, lane);
        lanes[lane].gamma_rad = lane_of(flight.uav.gamma, lane);
        lanes[lane].psi_rad = lane_of(flight.uav.psi, lane);
        lanes[lane].steps = whole_lane_of(flight.steps, lane);
        lanes[lane].outcome = (ad_outcome)whole_lane_of(state->outcome, lane);
    }
}

const ad_kernel AD_WIDE(ad_recovery_kernel) = {
    AD_LANES, sizeof(recovery_state), reset, step, result, nullptr};
const ad_recovery_trainer AD_WIDE(ad_recovery_trainer) = {act, observe, command};
