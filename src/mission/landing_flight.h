// The landing mission's closed loop. A kernel is landing_reset(), landing_fly_block() and
// landing_result(), with the `model` camera or with an eye of its own.
#ifndef AD_MISSION_LANDING_FLIGHT_H
#define AD_MISSION_LANDING_FLIGHT_H

#include "mission/landing_start.h"
#include "mission/landing_trace.h"
#include "world/close_flight.h"

// Leaves the platform's throttles set.
AD_INLINE void platform_control(const ad_landing_model *model, landing_state *state,
                                const own_motion *own) {
    const setpoint route = circuit_setpoint(&model->circuit, &state->circuit);
    state->platform.pilot.heading = state->circuit.heading;
    autopilot_step(&model->platform.pilot, &state->platform.pilot, own, &route);
}

static inline void order_fleet(const ad_landing_model *model, landing_state *state) {
    uav_status statuses[AD_MAX_UAVS];
    for (int i = 0; i < model->queue.count; i++) {
        const lander_state *lander = &state->flyers[i].lander;
        statuses[i] = (uav_status){lander->phase, lander->alarm, level_norm(lander->now.position)};
    }
    advance_queue(&model->queue, &state->queue, statuses);
    for (int i = 0; i < model->queue.count; i++) {
        state->flyers[i].orders.away = sent_away(&model->queue, &state->queue, i, &statuses[i]);
    }
}

// One UAV's sensors and guidance.
AD_INLINE setpoint flyer_guide(const ad_landing_model *model, landing_state *state, int index,
                               const measured_motions *own, const landing_eye *eye) {
    flyer *one = &state->flyers[index];
    lander_input input;
    input.own = own->uav;
    advance_faults(model, one);
    gather_input(model, state, index, &input);
    expose_frame(model, state, index, eye);
    send_report(model, state, index, &own->platform);
    return lander_step(&model->lander, &one->lander, &input);
}

// Leaves its throttles set.
AD_INLINE void flyer_follow(const ad_landing_model *model, landing_state *state, int index,
                            const measured_motions *own, setpoint wanted) {
    flyer *one = &state->flyers[index];
    autopilot_step(&model->uav.pilot, &one->uav.pilot, &own->uav, &wanted);
    note_command(state, one, wanted.power);
    if (model->settings.fleet.count > 1) {
        send_broadcast(model, state->steps, one, wanted.power > 0.0f);
    }
}

AD_INLINE void landing_control(const ad_landing_model *model, landing_state *state,
                               const landing_eye *eye) {
    if (model->settings.fleet.take_off) {
        order_fleet(model, state);
    }
    for (int i = 0; i < model->settings.fleet.count; i++) {
        const measured_motions own = navigate(model, state, i);
        flyer_follow(model, state, i, &own, flyer_guide(model, state, i, &own, eye));
        if (i == 0) {
            platform_control(model, state, &own.platform);
        }
    }
}

// All vehicles fly a step, under what they do to each other as it begins.
AD_INLINE void landing_move(const ad_landing_model *model, landing_state *state) {
    const ad_airframe *platform = &model->platform.pilot.frame, *uav = &model->uav.pilot.frame;
    const int count = model->settings.fleet.count;
    surroundings on_platform = only_wind(state->wind.velocity), on_uavs[AD_MAX_UAVS];
    for (int i = 0; i < count; i++) {
        flyer *one = &state->flyers[i];
        on_uavs[i] = only_wind(state->wind.velocity);
        one->downwash =
            add_downwash(platform, uav, &model->deck, &one->view, &one->uav.craft, &on_platform);
        for (int j = 0; j < count; j++) {
            if (j != i) {
                add_neighbours_wash(uav, &state->flyers[j].uav.craft, &one->uav.craft,
                                    one->contact.force.z <= 0.0f, &on_uavs[i]);
            }
        }
        add_inflow(platform, uav, &model->deck, &one->view, &state->platform.craft, &on_uavs[i]);
        add_contact_loads(&model->deck, &one->view, one->contact.force, one->contact.torque,
                          &on_platform, &on_uavs[i]);
    }
    piloted_move(&model->platform, &state->platform, &on_platform);
    for (int i = 0; i < count; i++) {
        piloted_move(&model->uav, &state->flyers[i].uav, &on_uavs[i]);
    }
    advance_wind(&model->wind, &state->wind, state->platform.craft.body.velocity, state->key,
                 state->steps);
    state->steps += 1;
}

// Returns whether any lane's feet were at the deck.
AD_INLINE bool flyer_touch(const ad_landing_model *model, landing_state *state, int index) {
    flyer *one = &state->flyers[index];
    multirotor *platform = &state->platform.craft, *uav = &one->uav.craft;
    update_view(model, state, index);
    const vec3 velocity = velocity_over_deck(&model->deck, &one->view, &platform->body, &uav->body);
    const mask near =
        may_touch(&model->deck, model->settings.step_s, &one->view, velocity, &one->contact);
    if (!any(near)) {
        return false;
    }
    const mask airborne = (one->contact.force.z <= 0.0f) & one->homing;
    settle_contact(&model->deck, model->settings.step_s, &one->view, near, platform, uav,
                   &one->contact);
    const mask touching = airborne & (one->contact.force.z > 0.0f);
    if (any(touching)) {
        note_touchdown(model, state, index, velocity, touching);
    }
    return true;
}

// Corrects the step for the feet, and brings the views up to date.
AD_INLINE void landing_touch(const ad_landing_model *model, landing_state *state) {
    bool touched = false;
    for (int i = 0; i < model->settings.fleet.count; i++) {
        touched |= flyer_touch(model, state, i);
    }
    for (int i = 0; touched && i < model->settings.fleet.count; i++) {
        update_view(model, state, i);
    }
}

AD_INLINE void follow_platform(const ad_landing_model *model, landing_state *state) {
    const vec3 moved = state->platform.craft.body.position;
    state->platform.craft.body.position = vec3_zero();
    for (int i = 0; i < model->settings.fleet.count; i++) {
        rigid_body *uav = &state->flyers[i].uav.craft.body;
        uav->position = sub(uav->position, moved);
    }
    state->platform_place = add(state->platform_place, moved);
    advance_circuit(&model->circuit, model->settings.step_s, &state->circuit, moved);
}

// Returns a bit for each lane that has ended. `eye` and `tracer` may be nullptr.
AD_INLINE uint32_t landing_fly_block(const ad_landing_model *restrict model,
                                     landing_state *restrict state, const landing_eye *eye,
                                     const ad_tracer *tracer) {
    const bool tracing = AD_LANES == 1 && tracer;
    const whole *outcome = &state->record.outcome;
    for (int32_t i = 0; i < model->block_steps && any(*outcome == (int)AD_FLYING); i++) {
        landing_control(model, state, eye);
        if (tracing) {
            trace_landing(model, state, tracer);
        }
        landing_move(model, state);
        landing_touch(model, state);
        follow_platform(model, state);
        judge_landing(model, state);
    }
    if (tracing && all(*outcome != (int)AD_FLYING)) {
        trace_landing(model, state, tracer);
    }
    return lane_bits(*outcome != (int)AD_FLYING);
}

#endif
