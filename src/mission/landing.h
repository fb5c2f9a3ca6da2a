// The landing mission: a multirotor finds a flying platform and lands on its deck.
#ifndef AD_MISSION_LANDING_H
#define AD_MISSION_LANDING_H

#include "flight/circuit.h"
#include "flight/deck_queue.h"
#include "flight/lander.h"
#include "mission/landing_settings.h"
#include "mission/low_wind.h"
#include "mission/piloted.h"
#include "world/deck_breach.h"
#include "world/delay_line.h"
#include "world/pad_camera.h"
#include "world/spells.h"

extern const ad_mission ad_landing_mission;

// Metrics and trace columns that a rehearsal has too.
// clang-format off
#define AD_TOUCHDOWN_ROWS                                                                          \
    {"touchdown_error_m", "distance from the pad's centre at that moment", nullptr},               \
    {"sink_mps", "fastest sink onto the deck at any touchdown", nullptr},                          \
    {"slide_mps", "fastest speed across the deck at any touchdown", nullptr},                      \
    {"tilt_rad", "largest tilt to the deck at any touchdown", nullptr}

#define AD_OVER_DECK_ROWS                                                                          \
    {"x_m", "the UAV's centre ahead of the pad", "Position in the deck's frame (m)"},              \
    {"y_m", "to the pad's left", "Position in the deck's frame (m)"},                              \
    {"z_m", "above the pad", "Position in the deck's frame (m)"},                                  \
    {"vx_mps", "velocity over the deck, forward", "Velocity over the deck (m/s)"},                 \
    {"vy_mps", "to the left", "Velocity over the deck (m/s)"},                                     \
    {"vz_mps", "upwards", "Velocity over the deck (m/s)"},                                         \
    {"roll_rad", "the UAV's roll", "Tilt (rad)"},                                                  \
    {"pitch_rad", "its pitch", "Tilt (rad)"},                                                      \
    {"yaw_rad", "its heading", nullptr},                                                           \
    {"throttle", "its mean throttle", "Throttle"}
// clang-format on

typedef struct ad_landing_model {
    ad_landing_settings settings;
    int32_t step_limit, block_steps, hold_steps, report_latency_steps;
    ad_piloted platform, uav;
    ad_circuit circuit;
    ad_low_wind wind;
    ad_lander lander;
    ad_deck_queue queue;
    float pads_m[AD_MAX_UAVS][3];     // from the deck's centre
    float stations_m[AD_MAX_UAVS][3]; // from the pads, in the platform's initial frame
    float uav_size_m;                 // the radius of a sphere that holds it
    ad_deck deck;
    ad_keep_out zones;
    ad_pad_camera camera;
    ad_delay_line frames, reports;
    // The faults
    ad_spells frame_loss, report_loss;
    int32_t frame_delay_steps, report_delay_steps; // at most
    float mount_sin, mount_cos;
    ad_assets assets;
} ad_landing_model;

// Checks the settings against each other, and derives the model.
ad_status ad_prepare_landing(const ad_landing_settings *settings, ad_landing_model *model,
                             ad_error *error);

// Fills in model->lander from the rest of the model.
void ad_design_lander(ad_landing_model *model);

// Between neighbouring pads; infinite if there is only one.
float ad_pad_spacing_m(const ad_landing_model *model);

AD_DECLARE_WIDTHS(ad_kernel, ad_landing_kernel);
ad_solo_flight ad_fly_rendered_landings;

#endif
