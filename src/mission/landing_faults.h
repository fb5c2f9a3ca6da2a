// What the scenario's faults do to a UAV's measurements.
#ifndef AD_MISSION_LANDING_FAULTS_H
#define AD_MISSION_LANDING_FAULTS_H

#include "mission/episode.h"
#include "mission/landing_state.h"

AD_INLINE void advance_faults(const ad_landing_model *model, flyer *one) {
    const float height_m = model->settings.faults.strike_height_m;
    const mask descending =
        (one->lander.phase == AD_DESCEND) | (one->lander.phase == AD_TOUCH_DOWN);
    const mask striking = isnan(height_m)
                              ? splat_mask(true)
                              : descending & (one->view.position.z < height_m + model->deck.leg_m);
    one->struck_steps += count_of(striking | (one->struck_steps > 0));
}

AD_INLINE mask in_outage(const ad_landing_model *model, const flyer *one, float duration_s) {
    return (one->struck_steps > 0) &
           (to_real(one->struck_steps) * model->settings.step_s <= duration_s);
}

// Of the platform's GNSS position against the UAV's.
AD_INLINE vec3 gnss_error(const ad_landing_model *model, const landing_state *state,
                          const flyer *one) {
    const ad_landing_faults *faults = &model->settings.faults;
    const vec3 drifted =
        add_scaled(vec3_splat(faults->gnss_bias_m), vec3_splat(faults->gnss_drift_mps),
                   to_real(state->steps) * model->settings.step_s);
    return add(add(one->gnss_disagreement, drifted),
               pick_vec3(one->struck_steps > 0, vec3_splat(faults->gnss_jump_m), vec3_zero()));
}

// Spoils one of a message's six numbers, in a share of the messages. `draw` is uniform.
static inline void corrupt_message(float share, real draw, message *sent) {
    const real wrong[] = {splat(NAN), splat(-1e30f), splat(40), splat(-3)};
    real *fields[] = {&sent->first.x,  &sent->first.y,  &sent->first.z,
                      &sent->second.x, &sent->second.y, &sent->second.z};
    const real which = draw * (24 / share);
    for (int i = 0; i < 24; i++) {
        const mask chosen = (which >= (float)i) & (which < (float)(i + 1));
        *fields[i % 6] = pick(chosen, *fields[i % 6] + wrong[i / 6], *fields[i % 6]);
    }
}

// Holds a message back by `steps` more, and behind the one before it, and stamps it as much later.
AD_INLINE void delay_unseen(const delay_line *line, whole steps, message *sent) {
    const whole queued = line->slots[0].due + 1 - sent->due;
    const whole delay = pick_whole(steps > queued, steps, queued);
    sent->sent += delay;
    sent->due += delay;
}

#endif
