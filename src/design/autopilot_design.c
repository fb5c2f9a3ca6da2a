// Each loop is set a fixed ratio slower than the one inside it, starting from the motors' lag.
#include "design/autopilot_design.h"

#include "design/multirotor_design.h"

#include <math.h>

static float stated_or(float stated, float otherwise) {
    return isnan(stated) ? otherwise : stated;
}

static float closed_in_a_step(float step_s, float lag_s) {
    return 1 - exponential(-step_s / lag_s);
}

// Returns how long thrust takes to follow a command.
static float design_motor_lead(ad_autopilot *pilot) {
    const float step_s = pilot->step_s;
    ad_mixer *mixer = &pilot->mixer;
    const float slower_s = fmaxf(pilot->frame.lag_up_s, pilot->frame.lag_down_s);
    // A lead of more than three would mostly drive the throttle into its limits.
    const float led_s = fminf(slower_s, fmaxf(0.02f, slower_s / 3));
    mixer->closing_up = closed_in_a_step(step_s, pilot->frame.lag_up_s);
    mixer->closing_down = closed_in_a_step(step_s, pilot->frame.lag_down_s);
    // Both ways alike, or noise on the commands would add up to a steady thrust.
    mixer->lead_up = closed_in_a_step(step_s, led_s) / mixer->closing_up;
    mixer->lead_down = closed_in_a_step(step_s, led_s) / mixer->closing_down;
    return fmaxf(0.025f, led_s + 0.5f * step_s);
}

// The torque at which, in a hover, the first rotor meets either limit of its speed. The vehicle may
// be somewhat heavier than it is said to be.
static float spare_torque(const ad_autopilot *pilot, int axis) {
    const ad_mixer *mixer = &pilot->mixer;
    float torque = INFINITY;
    for (int i = 0; i < pilot->frame.rotor_count; i++) {
        const float hover = pilot->frame.mass_kg * AD_GRAVITY_MPS2 * mixer->per_thrust[i];
        const float room = fminf(hover - square(mixer->min_speed_radps),
                                 square(mixer->max_speed_radps) - 1.08f * hover);
        torque = fminf(torque, room / fmaxf(1e-9f, fabsf(mixer->per_torque[axis][i])));
    }
    return torque;
}

// Returns the slower tilt axis's bandwidth.
static float design_attitude(const ad_autopilot_design *design, float delay_s,
                             ad_autopilot *pilot) {
    ad_attitude_loop *loop = &pilot->attitude;
    const float lag_s = fmaxf(pilot->frame.lag_up_s, pilot->frame.lag_down_s);
    for (int axis = 0; axis < 3; axis++) {
        const bool yaw = axis == 2;
        const float inertia = pilot->frame.inertia_kgm2[axis];
        const float torque = (yaw ? 0.25f : 0.8f) * spare_torque(pilot, axis);
        // A swing of a tenth of a radian should ask for no more torque than there is, and no sooner
        // than the motors can build it up.
        const float by_torque = sqrtf(torque / inertia / 0.045f);
        const float by_motors = exponential(logarithm(torque / inertia / lag_s / 0.09f) / 3);
        const float possible = fminf(0.85f / delay_s, fminf(by_torque, by_motors));
        const float rate_gain =
            yaw ? 0.5f * possible : stated_or(design->rate_gain_per_s, possible);
        const float angle_gain =
            yaw ? 0.3f * rate_gain : stated_or(design->angle_gain_per_s, 0.45f * rate_gain);
        loop->rate_per_angle[axis] = angle_gain;
        loop->max_rate_radps[axis] = fminf(4, torque / inertia / angle_gain);
        loop->torque_per_rate[axis] = rate_gain * inertia;
        loop->max_torque_nm[axis] = torque;
    }
    return fminf(loop->rate_per_angle[0], loop->rate_per_angle[1]);
}

// The position loop has a damping ratio of 0.8, and the observer a double pole.
static void design_geometric_axis(float bandwidth, float observer_ratio, float step_s,
                                  ad_geometric_axis *axis) {
    const float pole = exponential(-observer_ratio * bandwidth * step_s);
    *axis = (ad_geometric_axis){
        .position_gain = bandwidth * bandwidth,
        .velocity_gain = 1.6f * bandwidth,
        .velocity_correction = 1 - pole * pole,
        .disturbance_correction = square(1 - pole) / step_s,
    };
}

// `response` is the acceleration for a unit of output. `bandwidth` suits the velocity loop, which
// would begin to ring at twice that.
static void design_pid(const ad_autopilot_design *design, float step_s, float response,
                       float bandwidth, ad_pid *pid, ad_gain_tuner *tuner) {
    const ad_rbf_design *rbf = &design->rbf;
    const float p = bandwidth / response;
    const float ringing[AD_PID_TERMS] = {1.4f * p, 0.75f * bandwidth * p * step_s,
                                         0.2f / (response * step_s)};
    const float gains[AD_PID_TERMS] = {
        stated_or(design->pid.p, p),
        stated_or(design->pid.i, p * fminf(1.5f, 0.25f * bandwidth) * step_s),
        stated_or(design->pid.d, p / 3),
    };
    *tuner = (ad_gain_tuner){
        .network = {rbf->basis, rbf->learning_rate, {rbf->momentum[0], rbf->momentum[1]}},
        .velocity_unit_mps = 0.05f,
        .output_unit = 0.5f / response,
        .leak = rbf->leak_per_s * step_s,
        .max_i_per_p =
            fmaxf(0.5f * bandwidth * step_s, gains[AD_PID_I] / fmaxf(1e-6f, gains[AD_PID_P])),
    };
    for (int term = 0; term < AD_PID_TERMS; term++) {
        const float gain = design->pid.gain_scale * gains[term];
        pid->gains[term] = gain;
        tuner->rate[term] = rbf->gain_rate_per_s * step_s * gain;
        tuner->min_gain[term] = rbf->min_gain_factor * gain;
        tuner->max_gain[term] = fmaxf(gain, fminf(rbf->max_gain_factor * gain, ringing[term]));
    }
}

static void design_pids(const ad_autopilot_design *design, float level, float vertical,
                        ad_autopilot *pilot) {
    const ad_airframe *frame = &pilot->frame;
    const float weight = frame->mass_kg * AD_GRAVITY_MPS2;
    const float hover_speed = speed_for_thrust(frame, weight);
    const float per_throttle = 2 * AD_GRAVITY_MPS2 * frame->speed_per_throttle_radps / hover_speed;
    const float least_speed = fmaxf(pilot->mixer.min_speed_radps, 0.55f * hover_speed);
    pilot->pid[0] = pilot->pid[1] =
        (ad_pid){.min_output = -pilot->max_lean, .max_output = pilot->max_lean};
    pilot->pid[2] = (ad_pid){
        .trim = throttle_for_speed(frame, hover_speed),
        .min_output = throttle_for_speed(frame, least_speed),
        .max_output = throttle_for_speed(frame, speed_for_thrust(frame, pilot->max_thrust_n)),
    };
    for (int axis = 0; axis < 3; axis++) {
        design_pid(design, pilot->step_s, axis < 2 ? AD_GRAVITY_MPS2 : per_throttle,
                   axis < 2 ? level : vertical, &pilot->pid[axis], &pilot->tuner[axis]);
    }
    pilot->pid_position_gain =
        stated_or(design->pid.position_gain_per_s, fminf(1.5f, 0.3f * level));
}

void ad_design_autopilot(const ad_autopilot_design *design, float step_s, ad_autopilot *pilot) {
    const float weight = pilot->frame.mass_kg * AD_GRAVITY_MPS2;
    const float full = ad_full_thrust_n(&pilot->frame, &pilot->mixer);
    const turn tilt = turn_of(design->max_tilt_deg * AD_RAD_PER_DEG);
    pilot->step_s = step_s;
    pilot->law = design->law;
    // The rest is kept for torque.
    pilot->max_thrust_n = weight + 0.85f * (full - weight);
    pilot->max_lean =
        fminf(tilt.sin / tilt.cos, 0.7f * sqrtf(square(pilot->max_thrust_n / weight) - 1));
    const float delay_s = design_motor_lead(pilot);
    const float tilting = design_attitude(design, delay_s, pilot);
    const ad_geometric_design *geometric = &design->geometric;
    const float level = stated_or(geometric->level_radps, fminf(3, 0.29f * tilting));
    const float vertical = stated_or(geometric->vertical_radps, fminf(4, 0.14f / delay_s));
    design_geometric_axis(level, geometric->observer_ratio, step_s, &pilot->geometric.level);
    design_geometric_axis(vertical, geometric->observer_ratio, step_s, &pilot->geometric.vertical);
    design_pids(design, fminf(4, 0.4f * tilting), fminf(6, 0.25f / delay_s), pilot);
}

float ad_path_acceleration_mps2(const ad_autopilot *pilot) {
    const float climbing = pilot->max_thrust_n / pilot->frame.mass_kg - AD_GRAVITY_MPS2;
    return 0.4f * fminf(climbing, AD_GRAVITY_MPS2 * pilot->max_lean);
}
