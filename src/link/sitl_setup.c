#include "link/sitl_setup.h"

#include "core/error.h"

#include <math.h>

// A table ends with a nullptr name.
typedef struct parameter {
    const char *name;
    double value;
} parameter;

// The throttle at which an armed motor turns, when it is asked for nothing.
static float idle_throttle(const ad_airframe *frame) {
    return frame->throttle_cutoff + 0.04f;
}

// ArduCopter numbers a quad's motors front right, rear left, front left, rear right. In an X the
// first two turn anticlockwise, and in an H clockwise.
static ad_status plan_quad(ad_sitl_setup *setup, ad_error *error) {
    enum { TYPE_X = 1, TYPE_H = 3 };
    const ad_airframe *frame = setup->frame;
    unsigned corners = 0;
    float crossed = 0;
    for (int i = 0; i < frame->rotor_count; i++) {
        const ad_rotor *rotor = &frame->rotors[i];
        const int output = rotor->x_m * rotor->y_m < 0 ? rotor->x_m < 0 : 2 + (rotor->x_m < 0);
        corners |=
            fminf(fabsf(rotor->x_m), fabsf(rotor->y_m)) > 0.2f * frame->arm_m ? 1U << output : 0;
        crossed += output < 2 ? rotor->spin : -rotor->spin;
        setup->output_of_rotor[i] = output;
    }
    setup->frame_type = crossed > 0 ? TYPE_X : TYPE_H;
    return frame->rotor_count == 4 && corners == 0xf && fabsf(crossed) == 4
               ? AD_OK
               : AD_FAIL(error, AD_BAD_INPUT,
                         "uav.rotors: with ArduCopter, sitl flies a quad in an X or H; PX4 takes "
                         "any layout");
}

ad_status ad_plan_sitl(const ad_firmware *firmware, const ad_airframe *frame, ad_sitl_setup *setup,
                       ad_error *error) {
    *setup = (ad_sitl_setup){.firmware = firmware, .frame = frame};
    for (int i = 0; i < frame->rotor_count; i++) {
        setup->output_of_rotor[i] = i;
    }
    return firmware == &ad_arducopter ? plan_quad(setup, error) : AD_OK;
}

void ad_throttles_of(const ad_sitl_setup *setup, const float *outputs, float *throttles) {
    // ArduCopter's outputs include their idle, and PX4's do not.
    const float idle = setup->firmware == &ad_px4 ? idle_throttle(setup->frame) : 0;
    for (int i = 0; i < setup->frame->rotor_count; i++) {
        const float output = outputs[setup->output_of_rotor[i]];
        throttles[i] = output > 0 ? idle + (1 - idle) * output : 0;
    }
}

// In the units of both autopilots, whose thrust runs from 0 at idle to 1 at full throttle.
typedef struct tuning {
    double hover, expo;
    double rate_gain[3]; // about each axis, for a mixer that moves every motor by 1
    double lead_s;
} tuning;

// The rate loops close at a little over the motors' bandwidth, and their lead halves that lag.
static tuning tuning_of(const ad_airframe *frame) {
    const double slowest = throttle_line(frame, idle_throttle(frame));
    const double span = throttle_line(frame, 1) - slowest;
    const double range_n = frame->thrust_coefficient * span * (span + 2 * slowest);
    const double hover_n = frame->mass_kg * AD_GRAVITY_MPS2 / frame->rotor_count;
    double levers_m[3] = {};
    for (int i = 0; i < frame->rotor_count; i++) {
        levers_m[0] += fabsf(frame->rotors[i].y_m);
        levers_m[1] += fabsf(frame->rotors[i].x_m);
        levers_m[2] += frame->torque_coefficient / frame->thrust_coefficient;
    }
    const double lag_s = fmax(0.04, frame->lag_up_s);
    tuning tuned = {.hover = (hover_n - frame->thrust_coefficient * slowest * slowest) / range_n,
                    .expo = span / (span + 2 * slowest),
                    .lead_s = 0.5 * lag_s};
    for (int axis = 0; axis < 3; axis++) {
        const double closing = (axis < 2 ? 1.4 : 0.5) / lag_s;
        tuned.rate_gain[axis] = closing * frame->inertia_kgm2[axis] / (range_n * levers_m[axis]);
    }
    return tuned;
}

void ad_write_sitl_parameter(FILE *stream, const ad_sitl_setup *setup, const char *name,
                             double value) {
    fprintf(stream, "%s%s %.7g\n", setup->firmware == &ad_px4 ? "param set " : "", name, value);
}

static void write_table(FILE *stream, const ad_sitl_setup *setup, const parameter *table) {
    for (; table->name; table++) {
        ad_write_sitl_parameter(stream, setup, table->name, table->value);
    }
}

// Each name is `prefix`, a part and `suffix`.
static void write_part(FILE *stream, const ad_sitl_setup *setup, const char *prefix,
                       const char *part, const char *suffix, double value) {
    char name[32];
    snprintf(name, sizeof name, "%s%s%s", prefix, part, suffix);
    ad_write_sitl_parameter(stream, setup, name, value);
}

// `share` is how far the firmware's mixer moves each motor for a unit about each axis.
static void write_rate_gains(FILE *stream, const ad_sitl_setup *setup, const char *prefix,
                             const char *const axes[3], const double share[3]) {
    const tuning tuned = tuning_of(setup->frame);
    for (int axis = 0; axis < 3; axis++) {
        const double gain = tuned.rate_gain[axis] / share[axis];
        write_part(stream, setup, prefix, axes[axis], "_P", gain);
        write_part(stream, setup, prefix, axes[axis], "_I", axis < 2 ? gain : 0.1 * gain);
        write_part(stream, setup, prefix, axes[axis], "_D", axis < 2 ? gain * tuned.lead_s : 0);
    }
}

static void write_arducopter(FILE *stream, const ad_sitl_setup *setup) {
    const tuning tuned = tuning_of(setup->frame);
    const double idle = idle_throttle(setup->frame);
    // clang-format off
    const parameter table[] = {
        {"FRAME_CLASS", 1}, {"FRAME_TYPE", setup->frame_type},
        {"MOT_SPIN_ARM", idle - 0.035}, {"MOT_SPIN_MIN", idle}, {"MOT_SPIN_MAX", 1},
        {"MOT_THST_EXPO", tuned.expo}, {"MOT_THST_HOVER", tuned.hover},
        {"PSC_ACCZ_P", tuned.hover}, {"PSC_ACCZ_I", 2 * tuned.hover},
        // It shapes every velocity that it is sent by these limits.
        {"WPNAV_ACCEL_Z", 250}, {"PSC_JERK_Z", 20}, {"PSC_JERK_XY", 20},
        {"GUID_TIMEOUT", 0.5}, {"FS_EKF_ACTION", 2},
        // Calibrations that match its simulated sensors, and no radio, log or further port.
        {"COMPASS_OFS_X", 5}, {"COMPASS_OFS_Y", 13}, {"COMPASS_OFS_Z", -18},
        {"COMPASS_USE2", 0}, {"COMPASS_USE3", 0}, {"EK3_IMU_MASK", 1},
        {"RC1_MIN", 1000}, {"RC2_MIN", 1000}, {"RC3_MIN", 1000}, {"RC4_MIN", 1000},
        {"FLTMODE_CH", 0}, {"FS_THR_ENABLE", 0}, {"LOG_BACKEND_TYPE", 0}, {"TERRAIN_ENABLE", 0},
        {"SERIAL1_BAUD", 921}, {"SERIAL2_PROTOCOL", -1},
        {},
    };
    // clang-format on
    write_table(stream, setup, table);
    write_rate_gains(stream, setup, "ATC_RAT_", (const char *[]){"RLL", "PIT", "YAW"},
                     (double[]){0.5, 0.5, 0.5});
}

static void write_px4(FILE *stream, const ad_sitl_setup *setup) {
    const ad_airframe *frame = setup->frame;
    const tuning tuned = tuning_of(frame);
    // clang-format off
    const parameter table[] = {
        {"SYS_AUTOSTART", 10016}, {"MAV_TYPE", MAV_TYPE_QUADROTOR}, {"MAV_PROTO_VER", 2},
        {"CA_ROTOR_COUNT", frame->rotor_count}, {"THR_MDL_FAC", tuned.expo},
        {"MPC_THR_HOVER", tuned.hover}, {"MPC_THR_MIN", 0.25 * tuned.hover},
        {"COM_OBL_RC_ACT", 5}, {"COM_OF_LOSS_T", 0.5}, {"COM_RC_OVERRIDE", 3},
        {"EKF2_RNG_CTRL", 0}, {"EKF2_GPS_CHECK", 31},
        // The ids of its simulated sensors, which stand for their calibration.
        {"CAL_ACC0_ID", 1310988}, {"CAL_GYRO0_ID", 1310988}, {"CAL_MAG0_ID", 197388},
        {"CAL_MAG0_PRIO", 50}, {"IMU_INTEG_RATE", 250}, {"EKF2_GPS_DELAY", 10},
        {"EKF2_REQ_GPS_H", 0.5},
        // There is no radio, power module or load monitor.
        {"COM_RC_IN_MODE", 4}, {"CBRK_SUPPLY_CHK", 894281}, {"COM_CPU_MAX", -1}, {"COM_RAM_MAX", -1},
        {},
    };
    // clang-format on
    write_table(stream, setup, table);
    write_rate_gains(stream, setup, "MC_", (const char *[]){"ROLLRATE", "PITCHRATE", "YAWRATE"},
                     (double[]){M_SQRT1_2, M_SQRT1_2, 1});
    for (int i = 0; i < frame->rotor_count; i++) {
        const ad_rotor *rotor = &frame->rotors[i];
        char number[16];
        snprintf(number, sizeof number, "%d", i);
        write_part(stream, setup, "CA_ROTOR", number, "_PX", rotor->x_m);
        write_part(stream, setup, "CA_ROTOR", number, "_PY", -rotor->y_m);
        write_part(stream, setup, "CA_ROTOR", number, "_KM", 0.05 * rotor->spin);
        snprintf(number, sizeof number, "%d", i + 1);
        write_part(stream, setup, "PWM_MAIN_FUNC", number, "", 101 + i);
    }
}

void ad_write_sitl_parameters(FILE *stream, const ad_sitl_setup *setup) {
    (setup->firmware == &ad_px4 ? write_px4 : write_arducopter)(stream, setup);
}
