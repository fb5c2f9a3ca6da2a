#include "../../firmware/recovery.h"
#include "record.h"
#include "world/point_mass.h"

static ad_carrier_motion flown_carrier;

static void record_start(const ad_recovery_pilot *pilot, recovery_pilot *state) {
    start_pilot(pilot, state);
    flown_carrier = pilot->pursuit.carrier;
    record(&(recorded_call){.kind = START_CALL});
}

static void record_track(const ad_drogue_tracker *tracker, const ad_track_watch *watch,
                         drogue_track *track, track_health *health, float dt, mask has_fix,
                         vec3 fix) {
    watch_track(tracker, watch, track, health, dt, has_fix, fix);
    recorded_call call = {.kind = TRACK_CALL};
    call.input.fix.is_new = has_fix;
    call.input.fix.position_m = outward(fix);
    call.output.drogue =
        drogue_output(flown_carrier, track_now(tracker, track), is_trusted(watch, health));
    record(&call);
}

static pilot_outputs record_step(const point_mass *uav, const ad_point_mass_limits *limits,
                                 float step_s, const ad_recovery_pilot *pilot,
                                 const ad_recovery_guidance *guidance, recovery_pilot *state,
                                 field_scales scales, const pilot_inputs *inputs) {
    const pilot_outputs outputs = fly_recovery(pilot, guidance, state, scales, inputs);
    const own_state *own = &inputs->own;
    const path_rates command = achievable_rates(limits, uav, outputs.command, step_s);
    recorded_call call = {.kind = STEP_CALL};
    call.input.recovery = (ad_flight_recovery_input){
        .position_m = outward(own->position),
        .speed_mps = own->path.speed,
        .gamma_rad = own->gamma,
        .psi_rad = uav->psi,
        .controls = outward_rates(own->controls),
        .drift_mps = outward(own->drift),
        .buffet_mps2 = outward(own->buffet),
        .error = {outward(inputs->error.position), outward(inputs->error.velocity)},
        .swing_mps2 = outward(inputs->swing),
        .has_track = inputs->has_track,
    };
    call.output.recovery = recovery_output(command, outputs, state);
    record(&call);
    return outputs;
}

#define start_pilot record_start
#define watch_track record_track
// `uav` and `model` are the caller's.
#define fly_recovery(...) record_step(uav, &model->limits, model->step_s, __VA_ARGS__)
#define ad_recovery_kernel_x1 recording_recovery_kernel_x1
#define ad_recovery_trainer_x1 recording_recovery_trainer_x1
#include "mission/recovery_lanes.c" // NOLINT(bugprone-suspicious-include)
