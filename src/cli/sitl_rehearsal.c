#include "cli/sitl_rehearsal.h"

#include "campaign/csv.h"
#include "cli/flight_folder.h"
#include "link/feed.h"
#include "link/physics_link.h"
#include "link/safety_pilot.h"
#include "mission/rehearsal.h"
#include "mission/rendered_camera.h"
#include "vision/plane.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { UAV = 1, PLATFORM = 2 };
enum { FEED_US = 20000, PILOT_US = 200000, SECOND_US = 1000000 };

// The platform was switched on at another time than the UAV.
static const int64_t platform_uptime_us = INT64_C(754321000);

typedef struct stage {
    const sitl_plan *plan;
    ad_rehearsal world;
    ad_rendered_camera *camera;
    ad_physics_link physics;
    ad_safety_pilot pilot;
    ad_rehearsal_act piloted_act;
    size_t parameters_sought;
    int64_t sought_us;
    ad_channel radio;
    ad_port feed;
    program autopilot, onboard;
    ad_thinned_trace *flown;
    FILE *csv;
    int64_t now_us, wall_start_us;
} stage;

static ad_status check_programs(stage *s, ad_error *error) {
    AD_TRY(stop_signal() ? AD_FAIL(error, AD_FAILED, "interrupted") : AD_OK);
    AD_TRY(check_program(&s->autopilot, s->plan->setup.firmware->name, error));
    return check_program(&s->onboard, "onboard", error);
}

static ad_true_motion true_motion(const ad_rehearsal *world) {
    const rigid_body *body = &world->world.flyers[0].uav.craft.body;
    return (ad_true_motion){world->steps,   world->position, body->velocity,
                            body->attitude, body->rate,      world->specific_force};
}

static ad_status exchange_with_autopilot(stage *s, int64_t *answered_us, ad_error *error) {
    enum { PATIENCE_S = 120 };
    const ad_true_motion motion = true_motion(&s->world);
    for (;;) {
        const ad_exchange exchange = ad_exchange_physics(&s->physics, &motion);
        if (exchange == AD_ANSWERED) {
            *answered_us = ad_now_us();
            return AD_OK;
        }
        AD_TRY(check_programs(s, error));
        if (s->plan->binary && ad_now_us() - *answered_us > (int64_t)PATIENCE_S * SECOND_US) {
            return AD_FAIL(error, AD_FAILED, "%s has not answered for %d s; see %s",
                           s->plan->setup.firmware->name, PATIENCE_S, s->autopilot.log);
        }
        if (exchange == AD_UNANSWERED) {
            return AD_OK;
        }
    }
}

static void send_platform_report(stage *s) {
    float age_s = 0;
    vec3 position, velocity;
    if (!ad_take_platform_report(&s->world, &age_s, &position, &velocity) ||
        !(norm(position) < 1e5f && norm(velocity) < 300)) {
        return;
    }
    const ad_geodetic place = place_beside(AD_SITL_HOME, position);
    const vec3 cmps = scale(swap_level_axes(velocity), 100);
    const int64_t taken_us = platform_uptime_us + s->now_us - llroundf(1e6f * age_s);
    ad_send(&s->radio, UAV, MAVLINK_MSG_ID_GLOBAL_POSITION_INT,
            &(mavlink_global_position_int_t){.time_boot_ms = (uint32_t)(taken_us / 1000),
                                             .lat = (int32_t)lround(place.latitude_deg * 1e7),
                                             .lon = (int32_t)lround(place.longitude_deg * 1e7),
                                             .alt = (int32_t)lround(place.altitude_m * 1e3),
                                             .vx = (int16_t)lroundf(cmps.x),
                                             .vy = (int16_t)lroundf(cmps.y),
                                             .vz = (int16_t)lroundf(cmps.z),
                                             .hdg = UINT16_MAX});
}

static void work_radio(stage *s) {
    for (mavlink_message_t packet; ad_receive(&s->radio, &packet);) {
        if (packet.msgid == MAVLINK_MSG_ID_TIMESYNC) {
            ad_take_timesync(&(ad_clock_sync){}, &s->radio, &packet,
                             platform_uptime_us + s->now_us);
        }
    }
    if (s->now_us % SECOND_US == 0) {
        ad_send(&s->radio, UAV, MAVLINK_MSG_ID_HEARTBEAT,
                &(mavlink_heartbeat_t){.type = MAV_TYPE_HEXAROTOR,
                                       .base_mode = MAV_MODE_FLAG_SAFETY_ARMED,
                                       .system_status = MAV_STATE_ACTIVE,
                                       .mavlink_version = MAVLINK_VERSION});
    }
}

static ad_status develop(stage *s, const ad_exposure *exposure, ad_feed_record *record,
                         const ad_image **frame, ad_error *error) {
    record->exposed_us = exposure->exposed_steps * s->physics.step_us;
    if (s->camera) {
        record->kind = AD_FEED_FRAME;
        return ad_rendered_camera_draw(s->camera, &exposure->world, &exposure->world.flyers[0].view,
                                       frame, error);
    }
    const pad_sighting seen = ad_model_sighting(&s->world, exposure);
    record->kind = seen.valid ? AD_FEED_SIGHTING : AD_FEED_NO_PAD;
    ad_store_vec3(record->position_m, seen.position);
    record->bearing_sigma_rad = seen.bearing_sigma_rad;
    record->range_sigma_m = seen.range_sigma_m;
    return AD_OK;
}

// Of several frames that are due, the newest goes.
static ad_status serve_feed(stage *s, ad_error *error) {
    const ad_exposure *newest = nullptr;
    for (const ad_exposure *next; (next = ad_take_exposure(&s->world));) {
        newest = next;
    }
    ad_feed_record record = {.kind = AD_FEED_TIME, .now_us = s->now_us};
    const ad_image *frame = nullptr;
    AD_TRY(newest ? develop(s, newest, &record, &frame, error) : AD_OK);
    if (ad_write_feed(&s->feed, &record, frame) &&
        (s->plan->real_time || ad_read_feed_answer(&s->feed))) {
        return AD_OK;
    }
    for (int i = 0; i < 100 && s->onboard.pid; i++) { // it has yet to say why
        AD_TRY(check_programs(s, error));
        usleep(100000);
    }
    return AD_FAIL(error, AD_FAILED, "onboard has closed its feed");
}

// Both autopilots carry on past a name that they do not know, so each is read back in turn.
static ad_status confirm_parameters(stage *s, ad_error *error) {
    enum { PATIENCE_S = 15 };
    char *sought = s->pilot.sought;
    if (!*sought && s->parameters_sought < s->plan->parameters->count) {
        const char *text = s->plan->parameters->items[s->parameters_sought++];
        snprintf(sought, sizeof s->pilot.sought, "%.*s", (int)strcspn(text, "="), text);
        s->sought_us = s->now_us;
    }
    return *sought && s->now_us - s->sought_us > (int64_t)PATIENCE_S * SECOND_US
               ? AD_FAIL(error, AD_BAD_INPUT, "--param: this build of %s has no parameter %s",
                         s->plan->setup.firmware->name, sought)
               : AD_OK;
}

// In each act after the launch the pilot first holds, and then hands over.
static void direct_pilot(stage *s) {
    const float hold_s = 2;
    if (s->piloted_act != s->world.act) {
        s->piloted_act = s->world.act;
        s->pilot.task = AD_PILOT_HOLD;
    } else if (s->pilot.task == AD_PILOT_HOLD && s->world.in_act_s > hold_s) {
        s->pilot.task = AD_PILOT_HAND_OVER;
    }
    ad_step_safety_pilot(&s->pilot, s->now_us);
}

static void record_row(stage *s) {
    const ad_mission tables = ad_rehearsal_tables();
    float row[AD_MAX_TRACE_COLUMNS];
    ad_trace_rehearsal(&s->world, row);
    ad_write_trace_row(s->csv, &tables, row, "");
    ad_add_trace_row(s->flown, row);
}

// After a stall it goes on from where it is, and does not rush to catch up.
static void keep_pace(stage *s) {
    const int64_t early_us = s->wall_start_us + s->now_us - ad_now_us();
    if (early_us > 0) {
        usleep(early_us);
    } else if (early_us < -PILOT_US) {
        s->wall_start_us -= early_us;
    }
}

static ad_status perform(stage *s, ad_error *error) {
    int64_t answered_us = ad_now_us();
    while (s->world.result.outcome == AD_FLYING) {
        AD_TRY(exchange_with_autopilot(s, &answered_us, error));
        float throttles[AD_MAX_ROTORS];
        ad_throttles_of(&s->plan->setup, s->physics.outputs, throttles);
        ad_step_rehearsal(&s->world, s->plan->scenario->model, throttles);
        s->now_us += s->physics.step_us;
        send_platform_report(s);
        if (s->now_us % FEED_US == 0) {
            AD_TRY(serve_feed(s, error));
            work_radio(s);
            record_row(s);
        }
        if (s->now_us % PILOT_US == 0) {
            AD_TRY(check_programs(s, error));
        }
        if (s->now_us % PILOT_US == 0 && s->plan->binary) {
            AD_TRY(confirm_parameters(s, error));
            direct_pilot(s);
        }
        if (s->plan->real_time || !s->plan->binary) {
            keep_pace(s);
        }
    }
    if (s->world.result.outcome != AD_SUCCESS && *s->pilot.last_text) {
        fprintf(stderr, "aerodock: the autopilot's last warning: %s\n", s->pilot.last_text);
    }
    return AD_OK;
}

static ad_status set_stage(stage *s, uint64_t episode, const char *folder, ad_error *error) {
    const ad_scenario *scenario = s->plan->scenario;
    const ad_firmware *firmware = s->plan->setup.firmware;
    AD_TRY(ad_start_rehearsal(scenario->model, 1e-6f * (float)ad_physics_step_us(firmware),
                              scenario->seed, episode, &s->world, error));
    if (s->world.model.settings.camera.mode == AD_CAMERA_RENDERED) {
        AD_TRY(ad_rendered_camera_create(&s->world.model, &s->camera, error));
        ad_rendered_camera_reset(s->camera, scenario->seed, episode);
    }
    s->radio = (ad_channel){.system = PLATFORM,
                            .component = MAV_COMP_ID_AUTOPILOT1,
                            .heeded = {UAV},
                            .heeded_component = MAV_COMP_ID_ONBOARD_COMPUTER};
    AD_TRY(ad_open_port("udpout:" PLATFORM_PORT, &s->radio.port, error));
    AD_TRY(ad_open_port("tcpin:" FEED_PORT, &s->feed, error));
    AD_TRY(ad_open_physics(firmware, s->world.world.key, &s->physics, error));
    const ad_mission tables = ad_rehearsal_tables();
    AD_TRY(open_in_folder(folder, "trace.csv", &s->csv, error));
    ad_write_trace_header(s->csv, &tables, "");
    AD_TRY(ad_start_thinned_trace(tables.trace, s->flown, error));
    return write_setup(s->plan, folder, error);
}

static ad_status call_programs(stage *s, const char *folder, ad_error *error) {
    const sitl_plan *plan = s->plan;
    if (plan->binary) {
        AD_TRY(ad_open_safety_pilot(plan->setup.firmware, &s->pilot, error));
        AD_TRY(start_onboard(plan, folder, &s->onboard, error));
    } else {
        AD_TRY(ask_for_programs(plan, folder, error));
    }
    while (!ad_accept_feed(&s->feed, 200)) {
        AD_TRY(check_programs(s, error));
    }
    return plan->binary ? start_autopilot(plan, folder, &s->autopilot, error) : AD_OK;
}

ad_status rehearse(const sitl_plan *plan, uint64_t episode, const char *folder,
                   ad_thinned_trace *flown, ad_error *error) {
    stage *s = calloc(1, sizeof *s);
    if (!s) {
        return AD_OUT_OF_MEMORY(error);
    }
    s->plan = plan;
    s->flown = flown;
    ad_status status = set_stage(s, episode, folder, error);
    status = status == AD_OK ? call_programs(s, folder, error) : status;
    status = status == AD_OK ? perform(s, error) : status;
    flown->trace.episode = episode;
    flown->trace.result = s->world.result;
    stop_autopilot(&s->autopilot);
    ad_close_port(&s->feed);
    stop_onboard(plan, &s->onboard);
    ad_close_physics(&s->physics);
    ad_close_port(&s->radio.port);
    ad_close_port(&s->pilot.channel.port);
    ad_error later;
    if (s->camera) {
        ad_rendered_camera_destroy(s->camera, &later);
    }
    const ad_status closed =
        close_in_folder(&s->csv, "trace.csv", status == AD_OK ? error : &later);
    free(s);
    return status == AD_OK ? closed : status;
}
