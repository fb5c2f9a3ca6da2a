// A landing's row of trace.csv.
#ifndef AD_MISSION_LANDING_TRACE_H
#define AD_MISSION_LANDING_TRACE_H

#include "mission/episode.h"
#include "mission/landing_state.h"

static inline void trace_landing(const ad_landing_model *model, const landing_state *state,
                                 const ad_tracer *tracer) {
    const rigid_body *platform = &state->platform.craft.body, *uav = &state->uav.craft.body;
    const lander_state *lander = &state->lander;
    const deck_view view = landing_view(model, state);
    const vec3 velocity = velocity_over_deck(&model->deck, &view, platform, uav);
    const vec3 angles = euler_angles(uav->attitude);
    const vec3 platform_angles = euler_angles(platform->attitude);
    const vec3 offset = sub(pad_position(model, &view), uav->position);
    const real error = norm(sub(pad_state(&lander->estimate, PAD_OFFSET), offset));
    const real sigma =
        root(2.0f * square(lander->now.level_sigma) + square(lander->now.height_sigma));
    const real columns[] = {
        time_after(state->steps, model->settings.step_s),
        view.position.x,
        view.position.y,
        view.position.z,
        velocity.x,
        velocity.y,
        velocity.z,
        angles.x,
        angles.y,
        angles.z,
        mean_throttle(&model->uav, &state->uav),
        to_real(lander->phase),
        pick(lander->estimate.started, error, splat(0)),
        pick(lander->estimate.started, sigma, splat(0)),
        lesser(splat(10), lander->now.unseen_s),
        state->downwash,
        state->contact.force.z,
        state->platform_place.x,
        state->platform_place.y,
        state->platform_place.z,
        platform_angles.x,
        platform_angles.y,
        platform_angles.z,
        mean_throttle(&model->platform, &state->platform),
    };
    tracer->row(tracer->context, (const float *)columns);
}

#endif
