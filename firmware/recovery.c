#include "recovery.h"

#include "world/point_mass.h"

typedef struct recovery_memory {
    recovery_pilot pilot;
    field_scales scales;
    int32_t until_decision;
    drogue_track track;
    track_health health;
} recovery_memory;

ROOM_FOR(ad_flight_recovery, recovery_memory);
TWIN_CONSTANTS(APPROACHING);
TWIN_CONSTANTS(WAITING);
TWIN_CONSTANTS(CLOSING);

bool ad_flight_recovery_start(ad_flight_recovery *recovery, const ad_flight_data *scenario) {
    if (!holds(scenario, AD_FLIGHT_RECOVERY, sizeof(ad_recovery_setup))) {
        return false;
    }
    const ad_recovery_setup *setup = scenario->content;
    recovery_memory *memory = (recovery_memory *)recovery->private_state;
    recovery->step_s = setup->step_s;
    recovery->private_config = setup;
    *memory = (recovery_memory){.track.position = vec3_splat(setup->drogue_m)};
    start_pilot(&setup->pilot, &memory->pilot);
    return true;
}

// False for NaN too.
static bool in_range(ad_flight_vector v) {
    return dot(inward(v), inward(v)) < 1e14f;
}

void ad_flight_recovery_track(ad_flight_recovery *recovery, const ad_flight_vector *fix_m,
                              ad_flight_drogue *drogue) {
    const ad_recovery_setup *setup = recovery->private_config;
    recovery_memory *memory = (recovery_memory *)recovery->private_state;
    const bool has_fix = fix_m && in_range(*fix_m);
    watch_track(&setup->tracker, &setup->watch, &memory->track, &memory->health, setup->step_s,
                has_fix, has_fix ? inward(*fix_m) : vec3_zero());
    *drogue =
        drogue_output(setup->pilot.pursuit.carrier, track_now(&setup->tracker, &memory->track),
                      is_trusted(&setup->watch, &memory->health));
}

static bool can_fly_by(const ad_flight_recovery_input *input) {
    const ad_flight_rates *controls = &input->controls;
    return in_range(input->position_m) && in_range(input->error.position_m) &&
           in_range(input->error.velocity_mps) && in_range(input->drift_mps) &&
           in_range(input->buffet_mps2) && in_range(input->swing_mps2) &&
           in_range((ad_flight_vector){controls->speed_mps2, controls->gamma_radps,
                                       controls->psi_radps}) &&
           input->speed_mps > 0.1f && input->speed_mps < 1e4f &&
           absolute(input->gamma_rad) < AD_PI / 2 && absolute(input->psi_rad) < 1e3f;
}

bool ad_flight_recovery_step(ad_flight_recovery *recovery, const ad_flight_recovery_input *input,
                             ad_flight_recovery_output *output) {
    const ad_recovery_setup *setup = recovery->private_config;
    const ad_pursuit *pursuit = &setup->pilot.pursuit;
    recovery_memory *memory = (recovery_memory *)recovery->private_state;
    if (!can_fly_by(input)) {
        *output = (ad_flight_recovery_output){.phase = memory->pilot.capture.phase};
        return false;
    }
    const point_mass uav = point_mass_at(inward(input->position_m), input->speed_mps,
                                         input->gamma_rad, input->psi_rad);
    const ad_flight_rates *controls = &input->controls;
    const pilot_inputs inputs = {
        .own = {uav.position,
                uav.path,
                uav.gamma,
                {controls->speed_mps2, controls->gamma_radps, controls->psi_radps},
                inward(input->drift_mps),
                inward(input->buffet_mps2)},
        .error = inward_error(&input->error),
        .drogue_acceleration = carried_acceleration(pursuit->carrier, vec3_splat(setup->drogue_m)),
        .swing = inward(input->swing_mps2),
        .has_track = input->has_track != 0,
    };
    if (memory->until_decision-- == 0) {
        memory->scales =
            decide_scales(&setup->guidance, error_for_law(&setup->pilot, inputs.error));
        memory->until_decision = setup->decision_steps - 1;
    }
    const pilot_outputs outputs =
        fly_recovery(&setup->pilot, &setup->guidance, &memory->pilot, memory->scales, &inputs);
    const path_rates command =
        achievable_rates(&pursuit->limits, &uav, outputs.command, setup->step_s);
    *output = recovery_output(command, outputs, &memory->pilot);
    return true;
}
