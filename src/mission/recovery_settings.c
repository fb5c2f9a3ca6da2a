#include "mission/recovery_settings.h"

static const char *const laws[] = {"apf", "prl", NULL};
static const char *const hazard_models[] = {"paper", NULL};

static const ad_param carrier[] = {
    AD_NUMBER(ad_recovery_carrier, speed_mps, 5, 400, "true airspeed"),
    AD_NUMBER(ad_recovery_carrier, heading_deg, -360, 360,
              "at the start, anticlockwise from the ground's x axis"),
    AD_NUMBER(ad_recovery_carrier, turn_radius_m, -1e7f, 1e7f,
              "positive turns left, negative right; 0 flies straight"),
    AD_NUMBER(ad_recovery_carrier, mass_kg, 1, 1e6f, "with the span, it sets the wake's strength"),
    AD_NUMBER(ad_recovery_carrier, span_m, 0.5f, 120, "wingspan"),
    {0},
};

static const ad_param uav[] = {
    AD_NUMBER(ad_recovery_uav, mass_kg, 0.1f, 1e5f,
              "the limits below, not the mass, set how it flies in calm air"),
    AD_NUMBER(ad_recovery_uav, min_speed_mps, 1, 500, "slowest airspeed"),
    AD_NUMBER(ad_recovery_uav, max_speed_mps, 1, 500, "fastest airspeed"),
    AD_NUMBER(ad_recovery_uav, max_gamma_rad, 0.01f, 1.4f, "steepest climb or dive"),
    AD_NUMBER(ad_recovery_uav, max_acceleration_mps2, 0.05f, 100, "limit on u1"),
    AD_NUMBER(ad_recovery_uav, max_gamma_rate_radps, 0.001f, 5, "limit on u2"),
    AD_NUMBER(ad_recovery_uav, max_psi_rate_radps, 0.001f, 5, "limit on u3"),
    {0},
};

static const ad_param drogue[] = {
    AD_NUMBERS(ad_recovery_drogue, position_m, -2000, 2000,
               "from the centre of the carrier's wing: forward, left, up"),
    {0},
};

static const ad_param hazard[] = {
    AD_CHOICE(ad_recovery_hazard, model, hazard_models,
              "paper: the outline that the paper gives for its own carrier"),
    {0},
};

static const ad_param wind[] = {
    AD_NUMBER(ad_recovery_wind, speed_mps, 0, 150,
              "steady wind; it carries both aircraft alike, so it changes only the ground track"),
    AD_NUMBER(ad_recovery_wind, towards_deg, -360, 360,
              "where it blows to, anticlockwise from the ground's x axis"),
    {0},
};

static const ad_param start[] = {
    AD_NUMBERS(ad_recovery_start, offset_m, -1e5f, 1e5f, "drogue minus UAV: forward, left, up",
               .clears = "bearing_spread_deg"),
    AD_NUMBERS(ad_recovery_start, offset_spread_m, 0, 1e5f, "half-range of the offset"),
    AD_NUMBER(ad_recovery_start, bearing_spread_deg, 0, 180,
              "half-range of a turn of the offset about the vertical; 180 is any bearing"),
    AD_NUMBER(ad_recovery_start, speed_mps, 1, 500, "the UAV's airspeed"),
    AD_NUMBER(ad_recovery_start, speed_spread_mps, 0, 250, "half-range of the speed"),
    AD_NUMBER(ad_recovery_start, gamma_rad, -1.4f, 1.4f, "climb angle"),
    AD_NUMBER(ad_recovery_start, gamma_spread_rad, 0, 1.4f, "half-range of the climb angle"),
    AD_NUMBER(ad_recovery_start, psi_rad, -6.2832f, 6.2832f,
              "heading, to the left of the carrier's"),
    AD_NUMBER(ad_recovery_start, psi_spread_rad, 0, 3.1416f, "half-range of the heading"),
    {0},
};

static const ad_param capture[] = {
    AD_NUMBER(ad_recovery_capture, distance_m, 0.01f, 100, "largest distance from the drogue"),
    AD_NUMBER(ad_recovery_capture, speed_mps, 0.01f, 100, "largest speed relative to the drogue"),
    {0},
};

static const ad_param guidance[] = {
    AD_CHOICE(ad_recovery_guidance_settings, law, laws,
              "a potential field with fixed gains, or with gains that a policy sets"),
    AD_PATH(ad_recovery_guidance_settings, policy,
            "weights from `train`; empty for the shipped policy"),
    AD_GROUP(ad_recovery_guidance_settings, apf, ad_field_gain_params,
             "the fixed gains, which `tune` finds: forward, left, up"),
    {0},
};

static const ad_param safety[] = {
    AD_FLAG(ad_recovery_safety, filter, "reserved for the safety filter; it has no effect yet"),
    {0},
};

const ad_param ad_recovery_params[] = {
    AD_NUMBER(ad_recovery_settings, time_limit_s, 0.1f, 36000,
              "an episode that has not docked by then is a timeout"),
    AD_NUMBER(ad_recovery_settings, step_s, 0.001f, 0.05f, "time step of guidance and dynamics"),
    AD_GROUP(ad_recovery_settings, carrier, carrier, "the aircraft that tows the drogue"),
    AD_GROUP(ad_recovery_settings, uav, uav, "the aircraft that docks, a point mass"),
    AD_GROUP(ad_recovery_settings, drogue, drogue, "the target"),
    AD_GROUP(ad_recovery_settings, hazard, hazard, "the air that the UAV must stay out of"),
    AD_GROUP(ad_recovery_settings, wind, wind, "the air's motion over the ground"),
    AD_GROUP(ad_recovery_settings, start, start,
             "drawn uniformly for each episode, in the carrier's initial frame"),
    AD_GROUP(ad_recovery_settings, capture, capture, "what counts as docked (eq. 34)"),
    AD_GROUP(ad_recovery_settings, guidance, guidance, "how the UAV steers"),
    AD_GROUP(ad_recovery_settings, safety, safety, "what guards the guidance"),
    AD_GROUP(ad_recovery_settings, training, ad_training_params, "how `train` learns a policy"),
    {0},
};

ad_recovery_settings ad_recovery_defaults(void) {
    return (ad_recovery_settings){
        .time_limit_s = 300,
        .step_s = 0.01f,
        .carrier = {.speed_mps = 161, .mass_kg = 65000, .span_m = 40},
        .uav = {.mass_kg = 680,
                .min_speed_mps = 60,
                .max_speed_mps = 200,
                .max_gamma_rad = 0.5f,
                .max_acceleration_mps2 = 5,
                .max_gamma_rate_radps = 0.1f,
                .max_psi_rate_radps = 0.1f},
        .drogue = {.position_m = {-15, 0, -15}},
        .hazard = {.model = AD_HAZARD_PAPER},
        .start = {.offset_m = {-1000, 1000, -1000},
                  .offset_spread_m = {500, 500, 500},
                  .speed_mps = 81,
                  .speed_spread_mps = 10,
                  .gamma_spread_rad = 0.05f,
                  .psi_spread_rad = 0.2f},
        .capture = {.distance_m = 0.3f, .speed_mps = 0.1f},
        .guidance = {.law = AD_LAW_APF,
                     .apf = {{0.6f, 0.6f, 0.6f},
                             {0.12f, 0.12f, 0.2f},
                             {0.05f, 0.05f, 0.05f},
                             {25, 25, 25}}},
        .safety = {.filter = true},
        .training = ad_training_defaults(),
    };
}
