// The tracking mission's closed loop, at every lane width.
#include "mission/tracking_flight.h"

enum { BLOCK_STEPS = 100 };

static void reset(const void *model, void *state, uint64_t seed, uint64_t first) {
    tracking_reset(model, state, seed, first);
}

static void trace_row(const ad_tracking_model *model, const tracking_state *state,
                      const tracking_moment *now, const ad_tracer *tracer) {
    const rigid_body *body = &state->uav.craft.body;
    const vec3 angles = euler_angles(body->attitude);
    enum { OWN_COLUMNS = 16 };
    real columns[OWN_COLUMNS + AD_PILOT_COLUMNS] = {
        now->time_s,  body->position.x, body->position.y, body->position.z,
        now->error.x, now->error.y,     now->error.z,     norm(now->velocity_error),
        angles.x,     angles.y,         angles.z,         mean_throttle(&model->uav, &state->uav),
        now->push_n,  body->velocity.x, body->velocity.y, body->velocity.z,
    };
    trace_pilot(&model->uav, &state->uav, columns + OWN_COLUMNS);
    tracer->row(tracer->context, (const float *)columns);
}

static uint32_t step(const void *any_model, void *any_state, const ad_tracer *tracer) {
    const ad_tracking_model *restrict model = any_model;
    tracking_state *restrict state = any_state;
    const bool tracing = AD_LANES == 1 && tracer;
    const whole *outcome = &state->record.outcome;
    tracking_moment now = moment_of(&model->settings, state);
    for (int i = 0; i < BLOCK_STEPS && any(*outcome == (int)AD_FLYING); i++) {
        const tracking_measurement got = measure_tracking(model, state, &now);
        autopilot_step(&model->uav.pilot, &state->uav.pilot, &got.own, &got.wanted);
        if (tracing) {
            trace_row(model, state, &now, tracer);
        }
        tracking_move(model, state, &now);
    }
    if (tracing && all(*outcome != (int)AD_FLYING)) {
        trace_row(model, state, &now, tracer);
    }
    return lane_bits(*outcome != (int)AD_FLYING);
}

static void result([[maybe_unused]] const void *model, const void *state, int lane, ad_result *to) {
    tracking_result(state, lane, to);
}

const ad_kernel AD_WIDE(ad_tracking_kernel) = {
    AD_LANES, sizeof(tracking_state), reset, step, result, nullptr};
