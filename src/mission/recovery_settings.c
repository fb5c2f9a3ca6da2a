#include "mission/recovery_settings.h"

#include "design/boundary_fit.h"
#include "design/drogue_place.h"
#include "mission/obstacle_settings.h"

static const char *const laws[] = {"apf", "prl", "min-time", "ram", nullptr};
const char *const ad_hazard_model_names[] = {"computed", "paper", "given", nullptr};
static const char *const criteria[] = {"crossflow", "roll", nullptr};
static const char *const drogue_models[] = {"fixed", "towed", nullptr};
static const char *const capture_rules[] = {"rendezvous", "probe", nullptr};
static const char *const cores[] = {"burnham-hallock", "lamb-oseen", "rankine", nullptr};
static const char *const planforms[] = {"rectangular", "elliptic", nullptr};

static const ad_param carrier[] = {
    AD_NUMBER(ad_recovery_carrier, speed_mps, 5, 400, "true airspeed"),
    AD_NUMBER(ad_recovery_carrier, heading_deg, -360, 360,
              "at the start, anticlockwise from the ground's x axis"),
    AD_NUMBER(ad_recovery_carrier, turn_radius_m, -1e7f, 1e7f,
              "positive turns left, negative right; 0 flies straight"),
    AD_NUMBER(ad_recovery_carrier, altitude_m, 0, 20000, "in the standard atmosphere"),
    AD_NUMBER(ad_recovery_carrier, mass_kg, 1, 1e6f, "with the span, it sets the wake's strength"),
    AD_NUMBER(ad_recovery_carrier, span_m, 0.5f, 120, "wingspan"),
    AD_NUMBER(ad_recovery_carrier, length_m, 0.2f, 150,
              "of the fuselage, 40% of it ahead of the wing; auto is 0.85 spans", .word = "auto"),
    AD_NUMBER(ad_recovery_carrier, fuselage_diameter_m, 0.01f, 15, "auto is 0.11 spans",
              .word = "auto"),
    AD_NUMBER(ad_recovery_carrier, height_m, 0, 30,
              "of the fin's top, above the wing; auto is 0.2 spans", .word = "auto"),
    {},
};

static const ad_param uav[] = {
    AD_NUMBER(ad_recovery_uav, mass_kg, 0.1f, 1e5f,
              "with the wing, it sets how gusts move it; the limits below set how it steers"),
    AD_NUMBER(ad_recovery_uav, span_m, 0.1f, 60, "wingspan"),
    AD_NUMBER(ad_recovery_uav, wing_area_m2, 0.005f, 500, "the wing's area"),
    AD_NUMBER(ad_recovery_uav, lift_slope_per_rad, 0.5f, 10, "of the wing's lift coefficient"),
    AD_NUMBER(ad_recovery_uav, side_force_slope_per_rad, 0, 10,
              "of the fuselage's and fin's side force, on the wing's area"),
    AD_FLAG(ad_recovery_uav, feels_wake, "whether the carrier's wake moves it, as gusts do"),
    AD_CHOICE(ad_recovery_uav, planform, planforms, "the wing's shape, for its rolling moment"),
    AD_NUMBER(ad_recovery_uav, roll_authority, 0.002f, 1,
              "rolling-moment coefficient with full aileron"),
    AD_NUMBER(ad_recovery_uav, min_speed_mps, 1, 500, "slowest airspeed"),
    AD_NUMBER(ad_recovery_uav, max_speed_mps, 1, 500, "fastest airspeed"),
    AD_NUMBER(ad_recovery_uav, max_gamma_rad, 0.01f, 1.4f, "steepest climb or dive"),
    AD_NUMBER(ad_recovery_uav, max_acceleration_mps2, 0.05f, 100, "limit on u1"),
    AD_NUMBER(ad_recovery_uav, max_gamma_rate_radps, 0.001f, 5, "limit on u2"),
    AD_NUMBER(ad_recovery_uav, max_psi_rate_radps, 0.001f, 5, "limit on u3"),
    AD_NUMBER(ad_recovery_uav, control_lag_s, 0, 10, "time constant of all three controls"),
    {},
};

static const ad_param drogue[] = {
    AD_CHOICE(ad_recovery_drogue, model, drogue_models,
              "fixed: at rest in the carrier's frame; towed: free to swing on the cable"),
    AD_NUMBERS(
        ad_recovery_drogue, position_m, -2000, 2000,
        "if fixed, from the centre of the carrier's wing: forward, left, up. auto is by eq. 6, or "
        "the paper's own place if hazard.model is paper",
        .word = "auto"),
    AD_NUMBER(ad_recovery_drogue, mass_kg, 0.01f, 5000, "with its drag, it sets how it hangs"),
    AD_NUMBER(ad_recovery_drogue, radius_m, 0.01f, 5, "of its canopy"),
    AD_NUMBER(ad_recovery_drogue, drag_coefficient, 0.05f, 3, "on the canopy's area"),
    {},
};

static const ad_param cable[] = {
    AD_NUMBER(ad_recovery_cable, length_m, 0.5f, AD_LONGEST_CABLE_M,
              "auto is the shortest that gives the clearance", .word = "auto"),
    AD_NUMBER(ad_recovery_cable, clearance_m, 0.01f, 500, "from the hazard to the drogue at rest"),
    AD_NUMBERS(ad_recovery_cable, tow_point_m, -150, 150,
               "forward, left, up; auto is on the belly, under the wing's centre", .word = "auto"),
    AD_NUMBER(ad_recovery_cable, diameter_m, 0.0002f, 0.5f, "outside"),
    AD_NUMBER(ad_recovery_cable, mass_kgpm, 0.0002f, 50, "of each metre"),
    AD_NUMBER(ad_recovery_cable, drag_coefficient, 0, 3, "in the wind across it, on its diameter"),
    AD_NUMBER(ad_recovery_cable, friction_coefficient, 0, 0.1f,
              "in the wind along it, on its circumference"),
    AD_INTEGER(ad_recovery_cable, links, 1, AD_MAX_LINKS, "rigid pieces that model it"),
    {},
};

static const ad_param sensor[] = {
    AD_NUMBER(ad_recovery_sensor, rate_hz, 0.5f, 1000, "fixes a second, rounded to whole steps",
              .word = "continuous"),
    AD_NUMBER(ad_recovery_sensor, latency_s, 0, 5, "age of a fix when it arrives"),
    AD_NUMBER(ad_recovery_sensor, noise_m, 0, 10, "standard deviation on each axis"),
    AD_NUMBER(ad_recovery_sensor, carrier_error_m, 0, 100,
              "the UAV misjudges where the carrier is by this much, in a direction drawn for each "
              "episode; the safety filter allows for it"),
    {},
};

static const ad_param faults[] = {
    AD_NUMBER(ad_recovery_faults, dropout_share, 0, 1, "of the time with no fixes"),
    AD_NUMBER(ad_recovery_faults, dropout_s, 0.001f, 600, "mean length of a dropout"),
    AD_NUMBER(ad_recovery_faults, added_latency_s, 0, 5,
              "on top of sensor.latency_s, and unknown to guidance"),
    AD_NUMBER(ad_recovery_faults, jump_m, 0, 1000, "size of a jump in the fixes, in any direction"),
    AD_NUMBER(ad_recovery_faults, jump_share, 0, 1, "of the time for which the fixes have jumped"),
    AD_NUMBER(ad_recovery_faults, jump_s, 0.001f, 600, "mean time until they jump back"),
    AD_NUMBERS(ad_recovery_faults, bias_m, -100, 100, "added to every fix: forward, left, up"),
    {},
};

static const ad_param wake[] = {
    AD_CHOICE(ad_wake_settings, core, cores, "the vortices' profile; the paper's is rankine"),
    AD_NUMBER(ad_wake_settings, core_radius_m, 0.005f, 20, "auto is 0.035 spans", .word = "auto"),
    AD_NUMBER(ad_wake_settings, decay_time_s, 1, 3600,
              "in which the circulation falls by e; auto lets the pair sink six times its spacing",
              .word = "auto"),
    {},
};

static const ad_param segment[] = {
    AD_NUMBERS(ad_given_segment, start_m, -1e7f, 1e7f, "forward and up; the last one's end too"),
    AD_NUMBERS(ad_given_segment, control_m, -1e7f, 1e7f, "its control point"),
    {},
};

static const ad_param fitted_for[] = {
    AD_NUMBER(ad_fitted_for, mass_kg, 1, 1e6f, "the carrier's", .word = "any"),
    AD_NUMBER(ad_fitted_for, span_m, 0.5f, 120, "the carrier's", .word = "any"),
    AD_NUMBER(ad_fitted_for, speed_mps, 5, 400, "the carrier's", .word = "any"),
    AD_NUMBER(ad_fitted_for, altitude_m, 0, 20000, "the carrier's", .word = "any"),
    AD_NUMBER(ad_fitted_for, crossflow_limit_mps, 0.05f, 100, "the hazard's", .word = "any"),
    {},
};

static const ad_param given[] = {
    AD_LIST(ad_given_boundary, segments, segment_count, segment,
            "a closed loop of quadratic Bezier curves"),
    AD_NUMBER(ad_given_boundary, half_width_m, 0, 1e5f, "to each side of the carrier's track"),
    AD_GROUP(ad_given_boundary, fitted_for, fitted_for, "a scenario that differs is refused"),
    {},
};

static const ad_param hazard[] = {
    AD_CHOICE(ad_recovery_hazard, model, ad_hazard_model_names,
              "computed: from the wake model; paper: the paper's outline for its own carrier; "
              "given: the one below, which `hazard --field FILE --out DIR` writes"),
    AD_CHOICE(ad_recovery_hazard, criterion, criteria,
              "what makes air unsafe when a boundary is computed"),
    AD_NUMBER(ad_recovery_hazard, crossflow_limit_mps, 0.05f, 100,
              "by crossflow: the air's speed across the track, the paper's V0"),
    AD_NUMBER(ad_recovery_hazard, roll_share, 0.01f, 1,
              "by roll: the share of uav.roll_authority that the wake may use up (eq. 4)"),
    AD_INTEGER(ad_recovery_hazard, segments, 4, AD_MAX_FITTED_SEGMENTS,
               "Bezier curves in a computed boundary; a long tail adds three straight ones"),
    AD_NUMBER(ad_recovery_hazard, k1, 1, 3, "the boundary's size over the unsafe air's (eq. 6)"),
    AD_NUMBER(ad_recovery_hazard, k2, 1.01f, 5,
              "the drogue's distance over the boundary's (eq. 6)"),
    AD_GROUP(ad_recovery_hazard, given, given, "the boundary when the model is `given`"),
    {},
};

static const ad_param wind[] = {
    AD_NUMBER(ad_recovery_wind, speed_mps, 0, 150,
              "steady wind; it carries both aircraft alike, so it changes only the ground track"),
    AD_NUMBER(ad_recovery_wind, towards_deg, -360, 360,
              "where it blows to, anticlockwise from the ground's x axis"),
    AD_CHOICE(ad_recovery_wind, turbulence, ad_turbulence_names,
              "Dryden gusts at the carrier's altitude, on the UAV and a towed drogue"),
    {},
};

static const ad_param start[] = {
    AD_NUMBERS(ad_recovery_start, offset_m, -1e5f, 1e5f, "drogue minus UAV: forward, left, up",
               .clears = "bearing_spread_deg"),
    AD_NUMBERS(ad_recovery_start, offset_spread_m, 0, 1e5f, "half-range of the offset"),
    AD_NUMBER(ad_recovery_start, bearing_spread_deg, 0, 180,
              "half-range of a turn of the offset about the vertical; 180 is any bearing"),
    AD_NUMBER(ad_recovery_start, min_clearance_m, 0, 1e4f,
              "an offset nearer than this to the hazard is drawn again, up to 100 times; 0 keeps "
              "every draw"),
    AD_NUMBER(ad_recovery_start, speed_mps, 1, 500, "the UAV's airspeed"),
    AD_NUMBER(ad_recovery_start, speed_spread_mps, 0, 250, "half-range of the speed"),
    AD_NUMBER(ad_recovery_start, gamma_rad, -1.4f, 1.4f, "climb angle"),
    AD_NUMBER(ad_recovery_start, gamma_spread_rad, 0, 1.4f, "half-range of the climb angle"),
    AD_NUMBER(ad_recovery_start, psi_rad, -6.2832f, 6.2832f,
              "heading, to the left of the carrier's"),
    AD_NUMBER(ad_recovery_start, psi_spread_rad, 0, 3.1416f, "half-range of the heading"),
    {},
};

static const ad_param capture[] = {
    AD_CHOICE(ad_recovery_capture, rule, capture_rules,
              "rendezvous: come to rest at the drogue (eq. 34); probe: fly through its plane"),
    AD_NUMBER(ad_recovery_capture, distance_m, 0.01f, 100, "largest distance from the drogue"),
    AD_NUMBER(ad_recovery_capture, speed_mps, 0.01f, 100,
              "rendezvous: largest speed relative to the drogue"),
    AD_NUMBER(ad_recovery_capture, min_closing_mps, 0, 100, "probe: slowest closing speed"),
    AD_NUMBER(ad_recovery_capture, max_closing_mps, 0.01f, 100, "probe: fastest closing speed"),
    AD_NUMBER(ad_recovery_capture, pass_radius_m, 0.01f, 1000,
              "probe: crossing the plane forwards this near to the drogue is a pass"),
    AD_INTEGER(ad_recovery_capture, max_passes, 1, 100, "probe: failing this many is a miss"),
    {},
};

static const ad_param closing[] = {
    AD_FLAG(ad_recovery_closing, enabled, "false leaves the law to fly at the drogue itself"),
    AD_NUMBER(ad_recovery_closing, standoff_m, 0.1f, 500,
              "how far astern the UAV waits; auto leaves room to settle at the closing speed",
              .word = "auto"),
    AD_NUMBER(ad_recovery_closing, speed_mps, 0.01f, 100,
              "auto is midway between the capture's limits", .word = "auto"),
    AD_NUMBER(ad_recovery_closing, tolerance, 0.05f, 100,
              "it backs off if it expects to miss by more than this share of capture.distance_m"),
    AD_NUMBER(ad_recovery_closing, bandwidth_radps, 0.1f, 10, "how tightly it follows the drogue"),
    {},
};

static const ad_param guidance[] = {
    AD_CHOICE(ad_recovery_guidance_settings, law, laws,
              "apf: a potential field with fixed gains; prl: with gains that a policy sets; "
              "min-time: planned in flight; ram: flies at the hazard, to test the safety filter"),
    AD_PATH(ad_recovery_guidance_settings, policy,
            "weights from `train`; empty for the shipped policy"),
    AD_GROUP(ad_recovery_guidance_settings, apf, ad_field_gain_params,
             "the fixed gains, which `tune` finds: forward, left, up"),
    AD_NUMBER(ad_recovery_guidance_settings, reserve, 0.005f, 0.9f,
              "the share of each control that min-time leaves out of its plans"),
    AD_NUMBER(ad_recovery_guidance_settings, drogue_acceleration_mps2, 0.001f, 100,
              "how hard the filter on the sensor's fixes expects the drogue to swing"),
    AD_GROUP(ad_recovery_guidance_settings, closing, closing,
             "what follows the law when capture.rule is probe"),
    {},
};

static const ad_param safety[] = {
    AD_FLAG(
        ad_recovery_safety, filter,
        "changes any law's command as little as keeps the UAV out of the hazard and the obstacles"),
    AD_NUMBER(ad_recovery_safety, margin_m, 0.001f, 1000,
              "how far out the filter keeps it; auto is a tenth of the drogue's clearance, up to 1 "
              "m, and more in turbulence",
              .word = "auto"),
    {},
};

const ad_param ad_recovery_params[] = {
    AD_NUMBER(ad_recovery_settings, time_limit_s, 0.1f, 36000,
              "an episode that has not docked by then is a timeout"),
    AD_NUMBER(ad_recovery_settings, step_s, 0.001f, 0.05f, "time step of guidance and dynamics"),
    AD_GROUP(ad_recovery_settings, carrier, carrier, "the aircraft that tows the drogue"),
    AD_GROUP(ad_recovery_settings, uav, uav, "the aircraft that docks, a point mass"),
    AD_GROUP(ad_recovery_settings, drogue, drogue, "the target"),
    AD_GROUP(ad_recovery_settings, cable, cable, "what a towed drogue hangs on"),
    AD_GROUP(ad_recovery_settings, sensor, sensor, "how the UAV measures the drogue's position"),
    AD_GROUP(ad_recovery_settings, faults, faults, "what goes wrong with those measurements"),
    AD_GROUP(ad_recovery_settings, wake, wake, "the model of the carrier's trailing vortices"),
    AD_GROUP(ad_recovery_settings, hazard, hazard, "the air that the UAV must stay out of"),
    AD_OBSTACLES(ad_recovery_settings,
                 "more to stay out of, at rest in the carrier's frame: forward, left, up"),
    AD_GROUP(ad_recovery_settings, wind, wind, "the air's motion over the ground"),
    AD_GROUP(ad_recovery_settings, start, start,
             "drawn uniformly for each episode, in the carrier's initial frame"),
    AD_GROUP(ad_recovery_settings, capture, capture, "what counts as docked"),
    AD_GROUP(ad_recovery_settings, guidance, guidance, "how the UAV steers"),
    AD_GROUP(ad_recovery_settings, safety, safety, "what guards the guidance"),
    AD_GROUP(ad_recovery_settings, training, ad_training_params, "how `train` learns a policy"),
    {},
};

static const ad_recovery_carrier default_carrier = {
    .speed_mps = 161,
    .altitude_m = 6000,
    .mass_kg = 65000,
    .span_m = 40,
    .length_m = NAN,
    .fuselage_diameter_m = NAN,
    .height_m = NAN,
};

static const ad_recovery_uav default_uav = {
    .mass_kg = 680,
    .span_m = 3.5f,
    .lift_slope_per_rad = 4.5f,
    .roll_authority = 0.05f,
    .wing_area_m2 = 2.5f,
    .min_speed_mps = 60,
    .max_speed_mps = 200,
    .max_gamma_rad = 0.5f,
    .max_acceleration_mps2 = 5,
    .max_gamma_rate_radps = 0.1f,
    .max_psi_rate_radps = 0.1f,
};

static const ad_recovery_cable default_cable = {
    .length_m = NAN,
    .clearance_m = 5,
    .tow_point_m = {NAN, NAN, NAN},
    .diameter_m = 0.008f,
    .mass_kgpm = 0.25f,
    .drag_coefficient = 1.2f,
    .friction_coefficient = 0.005f,
    .links = 10,
};

ad_recovery_settings ad_recovery_defaults(void) {
    return (ad_recovery_settings){
        .time_limit_s = 300,
        .step_s = 0.01f,
        .carrier = default_carrier,
        .uav = default_uav,
        .drogue = {.position_m = {NAN, NAN, NAN},
                   .mass_kg = 29.5f,
                   .radius_m = 0.305f,
                   .drag_coefficient = 0.8f},
        .cable = default_cable,
        .sensor = {.rate_hz = NAN},
        .faults = {.dropout_s = 0.5f, .jump_share = 0.1f, .jump_s = 0.5f},
        .wake = {.core = AD_CORE_BURNHAM_HALLOCK, .core_radius_m = NAN, .decay_time_s = NAN},
        .hazard = {.model = AD_HAZARD_COMPUTED,
                   .criterion = AD_BY_CROSSFLOW,
                   .crossflow_limit_mps = 2,
                   .roll_share = 0.2f,
                   .segments = 5,
                   .k1 = 1.1f,
                   .k2 = 1.3f,
                   .given.fitted_for = {NAN, NAN, NAN, NAN, NAN}},
        .start = {.offset_m = {-1000, 1000, -1000},
                  .offset_spread_m = {500, 500, 500},
                  .speed_mps = 81,
                  .speed_spread_mps = 10,
                  .gamma_spread_rad = 0.05f,
                  .psi_spread_rad = 0.2f},
        .capture = {.distance_m = 0.3f,
                    .speed_mps = 0.1f,
                    .min_closing_mps = 0.5f,
                    .max_closing_mps = 1.5f,
                    .pass_radius_m = 10,
                    .max_passes = 3},
        .guidance = {.law = AD_LAW_MIN_TIME,
                     .reserve = 0.04f,
                     .closing = {true, NAN, NAN, 0.8f, 7},
                     .drogue_acceleration_mps2 = 1,
                     .apf = {{0.6f, 0.6f, 0.6f},
                             {0.12f, 0.12f, 0.2f},
                             {0.05f, 0.05f, 0.05f},
                             {25, 25, 25}}},
        .safety = {.filter = true, .margin_m = NAN},
        .training = ad_training_defaults(),
    };
}
