#include "link/firmware.h"

#define BIT(n) (1U << (n))

enum {
    PX4_MANUAL = 1,
    PX4_ALTITUDE,
    PX4_POSITION,
    PX4_AUTO,
    PX4_ACRO,
    PX4_OFFBOARD,
    PX4_STABILIZED
};
enum { PX4_AUTO_LOITER = 3 };

static ad_mode_kind kind_of_px4(uint32_t custom_mode) {
    const uint32_t sticks = BIT(PX4_MANUAL) | BIT(PX4_ALTITUDE) | BIT(PX4_POSITION) |
                            BIT(PX4_ACRO) | BIT(PX4_STABILIZED);
    const uint32_t main_mode = custom_mode >> 16 & 0xff;
    if (main_mode == PX4_OFFBOARD) {
        return AD_MODE_OURS;
    }
    return main_mode < 32 && sticks >> main_mode & 1 ? AD_MODE_STICKS : AD_MODE_AUTOMATIC;
}

static ad_mode_kind kind_of_arducopter(uint32_t custom_mode) {
    const uint32_t sticks = BIT(COPTER_MODE_STABILIZE) | BIT(COPTER_MODE_ACRO) |
                            BIT(COPTER_MODE_ALT_HOLD) | BIT(COPTER_MODE_LOITER) |
                            BIT(COPTER_MODE_DRIFT) | BIT(COPTER_MODE_SPORT) |
                            BIT(COPTER_MODE_POSHOLD);
    if (custom_mode == COPTER_MODE_GUIDED) {
        return AD_MODE_OURS;
    }
    return custom_mode < 32 && sticks >> custom_mode & 1 ? AD_MODE_STICKS : AD_MODE_AUTOMATIC;
}

static const char steps_at_edge[] = "a rangefinder makes the height jump at the deck's edge";
static const char lands_on_platform[] = "this failsafe would bring it down on the platform";

static const ad_parameter_rule px4_guiding[] = {
    {"COM_OBL_RC_ACT", AD_NONE_OF, .bits = ~(BIT(3) | BIT(5)), .advised = 5,
     .why = "if setpoints stop it must hold or return, or it may descend onto the platform"},
    {"COM_OF_LOSS_T", AD_BETWEEN, 0.2f, 1, .advised = 0.5f,
     .why = "it must notice soon that setpoints have stopped"},
    {"COM_RC_OVERRIDE", AD_BITS_SET, .bits = BIT(1),
     .why = "the pilot's sticks are ignored in Offboard"},
    {"EKF2_RNG_CTRL", AD_BETWEEN, 0, 0, .advised = 0, .why = steps_at_edge},
    {"EKF2_HGT_REF", AD_NONE_OF, .bits = BIT(2), .advised = 1, .why = steps_at_edge},
    {"NAV_RCL_ACT", AD_BETWEEN, 1, 2, .advised = 1, .why = lands_on_platform},
    {"NAV_DLL_ACT", AD_BETWEEN, 0, 2, .advised = 1, .why = lands_on_platform},
    {"COM_LOW_BAT_ACT", AD_NONE_OF, .bits = BIT(2), .advised = 3, .why = lands_on_platform},
    {"EKF2_GPS_CHECK", AD_BITS_CLEAR, .bits = BIT(5) | BIT(6) | BIT(7) | BIT(8),
     .why = "on a moving deck it will refuse to arm, for GPS drift", .only_warns = true},
    {},
};

static const ad_parameter_rule px4_target[] = {
    {"EKF2_RNG_CTRL", AD_BETWEEN, 0, 0, .advised = 0, .why = steps_at_edge},
    {},
};

static const ad_parameter_rule arducopter_guiding[] = {
    {"GUID_TIMEOUT", AD_BETWEEN, 0.2f, 1, .advised = 0.5f,
     .why = "if setpoints stop it keeps its last velocity, descent included, for this long"},
    {"GUID_OPTIONS", AD_BITS_CLEAR, .bits = BIT(5),
     .why = "it would not hold the velocity that it is sent"},
    {"EK3_RNG_USE_HGT", AD_BETWEEN, -1, 0, .advised = -1, .why = steps_at_edge},
    {"EK3_SRC1_POSZ", AD_NONE_OF, .bits = BIT(2), .advised = 1, .why = steps_at_edge},
    {"FS_THR_ENABLE", AD_NONE_OF, .bits = BIT(3) | BIT(5) | BIT(7), .advised = 1,
     .why = lands_on_platform},
    {"FS_GCS_ENABLE", AD_NONE_OF, .bits = BIT(4) | BIT(5) | BIT(7), .advised = 1,
     .why = lands_on_platform},
    {"FS_EKF_ACTION", AD_NONE_OF, .bits = BIT(1) | BIT(3), .advised = 2, .why = lands_on_platform},
    {"BATT_FS_LOW_ACT", AD_NONE_OF, .bits = BIT(1) | BIT(4) | BIT(5) | BIT(7), .advised = 2,
     .why = lands_on_platform},
    {},
};

static const ad_parameter_rule arducopter_target[] = {
    {"PLND_ENABLED", AD_BETWEEN, 1, 1, .advised = 1, .why = "precision landing is off"},
    {"PLND_TYPE", AD_BETWEEN, 1, 1, .advised = 1, .why = "it does not listen to LANDING_TARGET"},
    {"PLND_OPTIONS", AD_BITS_SET, .bits = BIT(0), .why = "it would land behind a moving pad"},
    {"EK3_RNG_USE_HGT", AD_BETWEEN, -1, 0, .advised = -1, .why = steps_at_edge},
    {},
};

const ad_firmware ad_px4 = {
    .name = "PX4",
    .our_mode_name = "Offboard",
    .our_mode = {PX4_OFFBOARD, 0},
    .hold_mode = {PX4_AUTO, PX4_AUTO_LOITER},
    .kind_of = kind_of_px4,
    .guiding_rules = px4_guiding,
    .target_rules = px4_target,
};

const ad_firmware ad_arducopter = {
    .name = "ArduCopter",
    .our_mode_name = "Guided",
    .our_mode = {COPTER_MODE_GUIDED, 0},
    .hold_mode = {COPTER_MODE_BRAKE, 0}, // Loiter would follow the throttle stick down
    .kind_of = kind_of_arducopter,
    .guiding_rules = arducopter_guiding,
    .target_rules = arducopter_target,
};

const ad_firmware *ad_firmware_of(const mavlink_heartbeat_t *heartbeat) {
    const uint8_t type = heartbeat->type;
    const bool multirotor = type == MAV_TYPE_QUADROTOR || type == MAV_TYPE_HEXAROTOR ||
                            type == MAV_TYPE_OCTOROTOR || type == MAV_TYPE_DECAROTOR ||
                            type == MAV_TYPE_DODECAROTOR;
    if (multirotor && heartbeat->autopilot == MAV_AUTOPILOT_PX4) {
        return &ad_px4;
    }
    return multirotor && heartbeat->autopilot == MAV_AUTOPILOT_ARDUPILOTMEGA ? &ad_arducopter
                                                                             : nullptr;
}

void ad_send_mode(ad_channel *channel, uint8_t system, ad_mode mode) {
    ad_send_command(channel, system,
                    (mavlink_command_long_t){.command = MAV_CMD_DO_SET_MODE,
                                             .param1 = MAV_MODE_FLAG_CUSTOM_MODE_ENABLED,
                                             .param2 = mode.main,
                                             .param3 = mode.sub});
}

void ad_send_takeoff(ad_channel *channel, uint8_t system) {
    ad_send_command(channel, system,
                    (mavlink_command_long_t){.command = MAV_CMD_NAV_TAKEOFF, .param7 = 3});
}
