#include "mission/rehearsal.h"

#include "mission/landing_flight.h"
#include "vision/plane.h"

#include <string.h>

static const float stand_drop_m = 1.5f;

enum { TIME, ERROR, SINK, SLIDE, TILT, REST_ERROR, DISARM, TAKEOFF, DRIFT, METRICS };
static const ad_column metrics[] = {
    {"time_s", "from the platform setting off to the last touchdown", nullptr},
    AD_TOUCHDOWN_ROWS,
    {"rest_error_m", "distance from the pad's centre once it has stood disarmed", nullptr},
    {"disarm_s", "from the last touchdown to the disarm", nullptr},
    {"takeoff_s", "from the end of its rest until it is 1 m above the deck", nullptr},
    {"takeoff_drift_m", "distance from the pad's axis at that height", nullptr},
    {},
};

static const ad_column trace[] = {
    {"t_s", "time since the autopilot started", nullptr},
    AD_OVER_DECK_ROWS,
    {"contact_n", "force of its feet on the deck", "Load on the platform (N)"},
    {"act", "0 leaving the stand, 1 landing, 2 taking off", "Act"},
    {},
};

ad_mission ad_rehearsal_tables(void) {
    return (ad_mission){.name = "rehearsal",
                        .starts = ad_landing_mission.starts,
                        .metrics = metrics,
                        .trace = trace};
}

ad_status ad_start_rehearsal(const ad_landing_model *landing, float step_s, uint64_t seed,
                             uint64_t episode, ad_rehearsal *rehearsal, ad_error *error) {
    ad_rehearsal *r = rehearsal;
    memset(r, 0, sizeof *r);
    ad_landing_settings settings = landing->settings;
    settings.step_s = step_s;
    settings.fleet.take_off = false;
    // At steps this short, the mission's own line for frames could not hold them for long enough.
    settings.camera.latency_s = settings.camera.latency_spread_s = 0;
    AD_TRY(ad_prepare_landing(&settings, &r->model, error));
    r->model.assets = landing->assets;
    landing_reset(&r->model, &r->world, seed, episode);
    multirotor *uav = &r->world.flyers[0].uav.craft;
    uav->body.position.z -= stand_drop_m;
    stop_rotors(uav);
    r->on_stand = uav->body;
    r->stand_place = add(r->world.platform_place, uav->body.position);
    r->specific_force.z = AD_GRAVITY_MPS2;
    r->result.outcome = AD_FLYING;
    read_lane(r->world.start, AD_LANDING_STARTS, 0, r->result.start);
    for (int i = 0; i < METRICS; i++) {
        r->result.metrics[i] = NAN;
    }
    return AD_OK;
}

static void begin_act(ad_rehearsal *r, ad_rehearsal_act act) {
    r->act = act;
    r->in_act_s = 0;
}

static void launch(ad_rehearsal *r) {
    const float patience_s = 180;
    piloted *uav = &r->world.flyers[0].uav;
    const surroundings outside = only_wind(r->world.wind.velocity);
    piloted_move(&r->model.uav, uav, &outside);
    const float height_m = uav->craft.body.position.z - r->on_stand.position.z;
    if (height_m < 0) {
        uav->craft.body = r->on_stand;
    }
    update_view(&r->model, &r->world, 0);
    if (height_m > stand_drop_m) {
        begin_act(r, AD_ACT_LAND);
    } else if (r->in_act_s > patience_s) {
        r->result.outcome = AD_TIMEOUT;
    }
}

static void move_world(ad_rehearsal *r) {
    const ad_landing_model *model = &r->model;
    const measured_motions own = navigate(model, &r->world, 0);
    advance_faults(model, &r->world.flyers[0]);
    send_report(model, &r->world, 0, &own.platform);
    platform_control(model, &r->world, &own.platform);
    landing_move(model, &r->world);
    landing_touch(model, &r->world);
    follow_platform(model, &r->world);
}

// Motors that stop in the air are a miss, wherever the UAV then falls.
static void judge_descent(ad_rehearsal *r) {
    flyer *one = &r->world.flyers[0];
    const landing_record *record = &r->world.record;
    float *figures = r->result.metrics;
    const bool is_stopped = mean_throttle(&r->model.uav, &one->uav) <= 0;
    if (is_stopped && one->stopped_steps == 0) {
        figures[DISARM] = time_after(r->world.steps, r->model.settings.step_s) - one->touch.time_s;
        r->result.outcome = one->contact.force.z > 0 ? AD_FLYING : AD_MISSED;
    }
    note_command(&r->world, one, is_stopped ? 0 : 1);
    judge_landing(&r->model, &r->world);
    if (record->outcome == AD_FLYING) {
        return;
    }
    const touchdown *touch = &record->touch;
    const float landed[] = {touch->time_s, touch->error, touch->sink,
                            touch->slide,  touch->tilt,  record->rest_error};
    memcpy(figures, landed, sizeof landed);
    if (record->outcome == AD_SUCCESS) {
        begin_act(r, AD_ACT_TAKE_OFF);
    } else {
        r->result.outcome = (ad_outcome)record->outcome;
    }
}

static void judge_takeoff(ad_rehearsal *r) {
    const float clear_m = 1, aloft_for_s = 4, patience_s = 60;
    const vec3 at = from_pad(&r->model, &r->world.flyers[0].view, 0);
    const bool is_aloft = at.z - r->model.deck.leg_m > clear_m;
    if (is_aloft && isnan(r->result.metrics[TAKEOFF])) {
        r->result.metrics[TAKEOFF] = r->in_act_s;
        r->result.metrics[DRIFT] = level_norm(at);
    }
    r->aloft_s = is_aloft ? r->aloft_s + r->model.settings.step_s : 0;
    if (flyer_breaches(&r->model, &r->world, 0)) {
        r->result.outcome = AD_BREACH;
    } else if (r->aloft_s > aloft_for_s) {
        r->result.outcome = AD_SUCCESS;
    } else if (r->in_act_s > patience_s) {
        r->result.outcome = AD_TIMEOUT;
    }
}

static void expose(ad_rehearsal *r, const ad_landing_model *landing) {
    const ad_camera_settings *camera = &landing->settings.camera;
    const ad_landing_faults *faults = &landing->settings.faults;
    const float step_s = r->model.settings.step_s;
    r->frame_clock += step_s * camera->rate_hz;
    if (r->frame_clock < 1) {
        return;
    }
    r->frame_clock = fmodf(r->frame_clock, 1);
    if (r->exposed - r->delivered < AD_MAX_EXPOSURES &&
        !in_outage(&r->model, &r->world.flyers[0], faults->blind_s)) {
        ad_exposure *exposure = &r->exposures[r->exposed++ % AD_MAX_EXPOSURES];
        const real draw = draw_uniforms(r->world.key, r->world.steps, LATENCY_CHANNEL).first;
        exposure->exposed_steps = r->steps;
        exposure->due_steps = r->steps + latency_steps(camera->latency_s, camera->latency_spread_s,
                                                       step_s, draw, 0, UINT16_MAX);
        exposure->world = r->world;
    }
}

// The world's feet are rigid and stop the UAV within a step. Real legs give, so the blow is felt
// over several, within an accelerometer's range.
static void feel(ad_rehearsal *r, vec3 velocity_before) {
    const float hardest_mps2 = 4 * AD_GRAVITY_MPS2;
    const rigid_body *body = &r->world.flyers[0].uav.craft.body;
    const vec3 acceleration =
        add_scaled(r->unfelt, sub(body->velocity, velocity_before), 1 / r->model.settings.step_s);
    vec3 felt = scale(acceleration, fminf(1, hardest_mps2 / (norm(acceleration) + 1e-9f)));
    r->unfelt = sub(acceleration, felt);
    felt.z += AD_GRAVITY_MPS2;
    const axes frame = axes_of(body->attitude);
    r->specific_force = to_body(&frame, felt);
}

void ad_step_rehearsal(ad_rehearsal *rehearsal, const ad_landing_model *landing,
                       const float *throttles) {
    ad_rehearsal *r = rehearsal;
    piloted *uav = &r->world.flyers[0].uav;
    const vec3 velocity_before = uav->craft.body.velocity;
    memcpy(uav->pilot.mixer.throttle, throttles,
           r->model.uav.pilot.frame.rotor_count * sizeof(float));
    r->result.steps = (int32_t)++r->steps;
    r->in_act_s += r->model.settings.step_s;
    if (r->act == AD_ACT_LAUNCH) {
        launch(r);
    } else {
        move_world(r);
        (r->act == AD_ACT_LAND ? judge_descent : judge_takeoff)(r);
        expose(r, landing);
    }
    feel(r, velocity_before);
    r->position = add(sub(r->world.platform_place, r->stand_place), uav->craft.body.position);
}

const ad_exposure *ad_take_exposure(ad_rehearsal *rehearsal) {
    const ad_exposure *next = &rehearsal->exposures[rehearsal->delivered % AD_MAX_EXPOSURES];
    const bool has_come =
        rehearsal->delivered < rehearsal->exposed && next->due_steps <= rehearsal->steps;
    rehearsal->delivered += has_come;
    return has_come ? next : nullptr;
}

pad_sighting ad_model_sighting(const ad_rehearsal *rehearsal, const ad_exposure *exposure) {
    return model_sighting(&rehearsal->model, &exposure->world, 0);
}

bool ad_take_platform_report(const ad_rehearsal *rehearsal, float *age_s, vec3 *position,
                             vec3 *velocity) {
    const landing_state *world = &rehearsal->world;
    message got;
    const bool arrived =
        receive_message(&rehearsal->model.reports, &world->flyers[0].reports, world->steps, &got);
    *age_s = time_after(world->steps - got.sent, rehearsal->model.settings.step_s);
    *position = sub(got.first, rehearsal->stand_place);
    position->z -= rehearsal->model.deck.height_m; // its antenna, not its pad
    *velocity = got.second;
    return arrived;
}

void ad_trace_rehearsal(const ad_rehearsal *rehearsal, float row[AD_MAX_TRACE_COLUMNS]) {
    const ad_landing_model *model = &rehearsal->model;
    const flyer *one = &rehearsal->world.flyers[0];
    const rigid_body *uav = &one->uav.craft.body;
    ad_store_vec3(row + 1, from_pad(model, &one->view, 0));
    ad_store_vec3(row + 4, velocity_over_deck(&model->deck, &one->view,
                                              &rehearsal->world.platform.craft.body, uav));
    ad_store_vec3(row + 7, euler_angles(uav->attitude));
    row[0] = time_after((whole)rehearsal->steps, model->settings.step_s);
    row[10] = mean_throttle(&model->uav, &one->uav);
    row[11] = one->contact.force.z;
    row[12] = (float)rehearsal->act;
}
