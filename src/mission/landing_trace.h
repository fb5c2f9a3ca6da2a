// A landing's row of trace.csv.
#ifndef AD_MISSION_LANDING_TRACE_H
#define AD_MISSION_LANDING_TRACE_H

#include "mission/landing_judge.h"
#include "mission/scene.h"

#include <string.h>

static inline void pose_flyers(const ad_landing_model *model, const landing_state *state,
                               real *poses) {
    for (int i = 0; i < model->settings.fleet.count; i++) {
        const rigid_body *body = &state->flyers[i].uav.craft.body;
        const real pose[AD_FLYER_POSE_SIZE] = {
            body->position.x,   body->position.y,
            body->position.z,   body->attitude.v.x,
            body->attitude.v.y, body->attitude.v.z,
            body->attitude.w,   to_real(state->flyers[i].lander.phase)};
        poses = mempcpy(poses, pose, sizeof pose);
    }
}

static inline void trace_landing(const ad_landing_model *model, const landing_state *state,
                                 const ad_tracer *tracer) {
    const int index = model->settings.fleet.traced - 1;
    const flyer *one = &state->flyers[index];
    const rigid_body *platform = &state->platform.craft.body, *uav = &one->uav.craft.body;
    const lander_state *lander = &one->lander;
    const deck_view view = one->view;
    const vec3 position = from_pad(model, &view, index);
    const vec3 velocity = velocity_over_deck(&model->deck, &view, platform, uav);
    const vec3 angles = euler_angles(uav->attitude);
    const vec3 platform_angles = euler_angles(platform->attitude);
    const vec3 offset = sub(pad_position(model, &view, index), uav->position);
    const real error = norm(sub(pad_state(&lander->estimate, PAD_OFFSET), offset));
    const real sigma =
        root(2.0f * square(lander->now.level_sigma) + square(lander->now.height_sigma));
    const real columns[] = {
        time_after(state->steps, model->settings.step_s),
        position.x,
        position.y,
        position.z,
        velocity.x,
        velocity.y,
        velocity.z,
        angles.x,
        angles.y,
        angles.z,
        mean_throttle(&model->uav, &one->uav),
        to_real(lander->phase),
        to_real(lander->alarm),
        to_real(count_of(lander->guarded)),
        flyer_clearance(model, state, index),
        pick(lander->estimate.started, error, splat(0)),
        pick(lander->estimate.started, sigma, splat(0)),
        lesser(splat(10), lander->now.unseen_s),
        one->downwash,
        one->contact.force.z,
        state->platform_place.x,
        state->platform_place.y,
        state->platform_place.z,
        platform_angles.x,
        platform_angles.y,
        platform_angles.z,
        mean_throttle(&model->platform, &state->platform),
    };
    real row[sizeof columns / sizeof(real) + AD_PILOT_COLUMNS +
             (size_t)AD_MAX_UAVS * AD_FLYER_POSE_SIZE];
    real *pilot = mempcpy(row, columns, sizeof columns);
    trace_pilot(&model->uav, &one->uav, pilot);
    pose_flyers(model, state, pilot + AD_PILOT_COLUMNS);
    tracer->row(tracer->context, (const float *)row);
}

#endif
