#include "link/landing_target.h"

void ad_remember_pose(ad_target_history *history, const ad_telemetry *uav, int64_t tick_us) {
    const axes body = axes_of(ad_motion_at(uav, tick_us).attitude);
    const float ahead_s = fminf(0.5f, age_of(uav->taken_us[AD_LOCAL_POSITION], tick_us));
    history_push(history->forward, AD_HISTORY_TICKS, body.x);
    history_push(history->up, AD_HISTORY_TICKS, body.z);
    history_push(history->position, AD_HISTORY_TICKS,
                 add_scaled(uav->local_position, uav->motion.velocity, ahead_s));
}

void ad_send_landing_target(const ad_target_history *history, const ad_telemetry *uav,
                            const ad_pad_filter *filter, const pad_sighting *sighting,
                            int64_t exposed_us, int64_t tick_us) {
    const float age = fmaxf(0, age_of(exposed_us, tick_us) / filter->step_s);
    if (age > AD_HISTORY_TICKS - 1) {
        return;
    }
    const vec3 from_centre = sub(sighting->position, (vec3){0, 0, filter->camera_below_m});
    const vec3 in_body = swap_body_axes(from_centre);
    const axes then = axes_at(history->forward, history->up, AD_HISTORY_TICKS, age);
    const vec3 absolute_place = swap_level_axes(
        add(history_at(history->position, AD_HISTORY_TICKS, age), to_world(&then, from_centre)));
    const bool is_px4 = uav->firmware == &ad_px4;
    const vec3 target = is_px4 ? absolute_place : in_body;
    ad_send(uav->channel, uav->system, MAVLINK_MSG_ID_LANDING_TARGET,
            &(mavlink_landing_target_t){.time_usec = (uint64_t)exposed_us,
                                        .angle_x = atan2f(in_body.y, in_body.z),
                                        .angle_y = atan2f(-in_body.x, in_body.z),
                                        .distance = norm(in_body),
                                        .frame = is_px4 ? MAV_FRAME_LOCAL_NED : MAV_FRAME_BODY_FRD,
                                        .x = target.x,
                                        .y = target.y,
                                        .z = target.z,
                                        .q = {1},
                                        .type = LANDING_TARGET_TYPE_VISION_FIDUCIAL,
                                        .position_valid = 1});
}
