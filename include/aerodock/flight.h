// aerodock's guidance for firmware: the source that the simulator flies, behind plain structs.
// It uses no heap, operating system or mutable globals, and calls only memcpy and memset.
// docs/embedded.md shows how to build and use it.
#ifndef AERODOCK_FLIGHT_H
#define AERODOCK_FLIGHT_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Raised by each release that changes the layout of exported data.
enum { AD_FLIGHT_FORMAT = 1 };

enum { AD_FLIGHT_POLICY = 1, AD_FLIGHT_RECOVERY, AD_FLIGHT_LANDING };

// What `aerodock export --format c` defines. It is constant, so it stays in flash. A call that
// takes one returns false, and does nothing, if it is of another kind or format.
typedef struct ad_flight_data {
    uint32_t format, kind, size;
    const void *content;
} ad_flight_data;

typedef struct ad_flight_vector {
    float x, y, z;
} ad_flight_vector;

// A policy alone, for guidance of your own.

// Drogue minus UAV, in the carrier's axes: forward, left, up.
typedef struct ad_flight_docking_error {
    ad_flight_vector position_m, velocity_mps;
} ad_flight_docking_error;

// The potential field's gains, to hold for `interval_s`.
typedef struct ad_flight_gains {
    ad_flight_vector attraction_per_s, repulsion_per_s;
    ad_flight_vector damping_per_s, repulsion_range_m;
    float interval_s;
} ad_flight_gains;

bool ad_flight_policy_gains(const ad_flight_data *policy, const ad_flight_docking_error *error,
                            ad_flight_gains *gains);

// Recovery to a drogue. Vectors are in the carrier's axes, and positions from its origin.

// Rates of speed, climb angle and heading.
typedef struct ad_flight_rates {
    float speed_mps2, gamma_radps, psi_radps;
} ad_flight_rates;

typedef struct ad_flight_recovery_input {
    ad_flight_vector position_m;
    float speed_mps, gamma_rad; // airspeed and climb angle
    float psi_rad;              // heading, anticlockwise from the carrier's
    ad_flight_rates controls;   // in effect now, which lag those commanded
    // The velocity and acceleration that gusts and the wake have added; zero if unknown.
    ad_flight_vector drift_mps, buffet_mps2;
    ad_flight_docking_error error;
    ad_flight_vector
        swing_mps2;    // the drogue's acceleration as the carrier sees it; zero if unknown
    int32_t has_track; // `error` can be trusted, without which a capture does not close
} ad_flight_recovery_input;

// The phases of a capture. A scenario without one stays in the first.
enum { AD_FLIGHT_APPROACHING, AD_FLIGHT_WAITING, AD_FLIGHT_CLOSING };

typedef struct ad_flight_recovery_output {
    ad_flight_rates command; // within the scenario's limits
    int32_t phase;
    int32_t filtered;  // the safety filter changed the command, or is flying a detour
    int32_t waved_off; // a pass was given up in this step
} ad_flight_recovery_output;

typedef struct ad_flight_drogue {
    ad_flight_vector position_m;
    ad_flight_vector velocity_mps; // through the air, so with the carrier's
    ad_flight_vector swing_mps2;
    int32_t trusted; // its fixes are fresh, and agree with each other
} ad_flight_drogue;

typedef struct ad_flight_recovery {
    float step_s; // how often to call the step
    const void *private_config;
    uint32_t private_state[128];
} ad_flight_recovery;

bool ad_flight_recovery_start(ad_flight_recovery *recovery, const ad_flight_data *scenario);

// Returns false, with a command of zero, if an input is not a number or is beyond any flight.
bool ad_flight_recovery_step(ad_flight_recovery *recovery, const ad_flight_recovery_input *input,
                             ad_flight_recovery_output *output);

// Estimates the drogue's present motion from fixes as late and noisy as the scenario's `sensor`
// says. Call it before each step, with NULL if no fix has come.
void ad_flight_recovery_track(ad_flight_recovery *recovery, const ad_flight_vector *fix_m,
                              ad_flight_drogue *drogue);

// Landing on a flying deck. Vectors are in any one level, right-handed frame with z up, unless they
// say otherwise. The body's x is forward, its y left and its z up. Measurements that are out of
// range, or not numbers, are dropped.

enum { AD_FLIGHT_MAX_TRAFFIC = 3 };

typedef struct ad_flight_motion {
    ad_flight_vector velocity_mps; // over the ground
    float attitude[4];             // w, x, y, z: turns body vectors into the level frame
    ad_flight_vector rate_radps;   // about the body's axes
} ad_flight_motion;

// Each of the next three is read only if `is_new`, so set that for one step.

// The platform's telemetry.
typedef struct ad_flight_report {
    int32_t is_new;
    float age_s;
    ad_flight_vector offset_m; // the pad's GNSS position when it was taken, minus the UAV's now
    ad_flight_vector velocity_mps;
} ad_flight_report;

// The pad in one camera frame.
typedef struct ad_flight_sighting {
    int32_t is_new;
    float age_s;                 // since the exposure
    ad_flight_vector position_m; // of the pad's centre from the camera, in the body's axes
    float bearing_sigma_rad, range_sigma_m;
} ad_flight_sighting;

// Another UAV in flight.
typedef struct ad_flight_traffic {
    int32_t is_new;
    float age_s;
    ad_flight_vector position_m;   // from the pad
    ad_flight_vector velocity_mps; // over the ground
    float sigma_m;
} ad_flight_traffic;

typedef struct ad_flight_landing_input {
    ad_flight_motion own;
    ad_flight_vector place_m; // in the frame of the scenario's obstacles; unread if it has none
    ad_flight_report report;
    ad_flight_sighting sighting;
    ad_flight_traffic traffic[AD_FLIGHT_MAX_TRAFFIC]; // as many as the scenario has other UAVs
    int32_t away;               // 0: land. Otherwise take off if parked, and hold at the station.
    ad_flight_vector station_m; // from the pad
} ad_flight_landing_input;

// The phases, and then the alarms: why it will not land or take off. See docs/landing.md.
enum {
    AD_FLIGHT_RENDEZVOUS,
    AD_FLIGHT_ALIGN,
    AD_FLIGHT_DESCEND,
    AD_FLIGHT_TOUCH_DOWN,
    AD_FLIGHT_SECURE,
    AD_FLIGHT_GO_AROUND,
    AD_FLIGHT_TAKE_OFF,
    AD_FLIGHT_STAND_OFF,
    AD_FLIGHT_RETREAT,
};
enum {
    AD_FLIGHT_NO_ALARM,
    AD_FLIGHT_LINK_LOST,
    AD_FLIGHT_TOO_ROUGH,
    AD_FLIGHT_CAMERA_TURNED,
    AD_FLIGHT_WRONG_PAD_SIZE,
};

typedef struct ad_flight_landing_output {
    ad_flight_vector position_error_m; // wanted minus actual
    ad_flight_vector velocity_mps, acceleration_mps2;
    float power; // 1 in flight; less while the weight is on the legs; 0 stops the motors
    int32_t phase, alarm;
    int32_t guarded; // the safety filter changed this setpoint
} ad_flight_landing_output;

typedef struct ad_flight_landing {
    float step_s; // how often to call the step
    const void *private_config;
    uint32_t private_state[576];
} ad_flight_landing;

// Also returns false if `own` is out of range, as an attitude of zeros is.
bool ad_flight_landing_start(ad_flight_landing *landing, const ad_flight_data *scenario,
                             const ad_flight_motion *own);

// Until the platform has reported, this asks for a hover.
void ad_flight_landing_step(ad_flight_landing *landing, const ad_flight_landing_input *input,
                            ad_flight_landing_output *output);

#ifdef __cplusplus
}
#endif

#endif
