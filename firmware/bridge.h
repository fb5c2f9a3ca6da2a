// Between the plain types of aerodock/flight.h and the lane types of src/, at one lane.
#ifndef AD_FIRMWARE_BRIDGE_H
#define AD_FIRMWARE_BRIDGE_H

#include "aerodock/flight.h"
#include "flight/potential_field.h"
#include "math/level.h"

#include <stddef.h>

#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || __FLT_EVAL_METHOD__ != 0
#error "the flight code needs IEEE 754 single precision: build it without -ffast-math"
#endif

// A public struct and its twin in src/ are copied whole, so their members have to line up.
#define TWIN_SIZES(public, inner)                                                                  \
    _Static_assert(sizeof(public) == sizeof(inner), "make aerodock/flight.h follow " #inner)
#define TWIN_MEMBERS(public, member, inner, inner_member)                                          \
    _Static_assert(offsetof(public, member) == offsetof(inner, inner_member),                      \
                   "make aerodock/flight.h follow " #inner "." #inner_member)
#define TWIN_CONSTANTS(name)                                                                       \
    _Static_assert((int)AD_FLIGHT_##name == (int)AD_##name,                                        \
                   "make aerodock/flight.h follow AD_" #name)
#define ROOM_FOR(public, inner)                                                                    \
    _Static_assert(sizeof((public *)0)->private_state >= sizeof(inner),                            \
                   "make room in aerodock/flight.h for " #inner)

static inline bool holds(const ad_flight_data *data, uint32_t kind, uint32_t size) {
    return data->format == AD_FLIGHT_FORMAT && data->kind == kind && data->size == size;
}

static inline vec3 inward(ad_flight_vector v) {
    return (vec3){v.x, v.y, v.z};
}

static inline docking_error inward_error(const ad_flight_docking_error *error) {
    return (docking_error){inward(error->position_m), inward(error->velocity_mps)};
}

static inline ad_flight_vector outward(vec3 v) {
    return (ad_flight_vector){v.x, v.y, v.z};
}

#endif
