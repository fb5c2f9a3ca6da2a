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

#ifdef __cplusplus
}
#endif

#endif
