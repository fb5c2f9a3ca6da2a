// Between the plain types of aerodock/flight.h and the lane types of src/, at one lane.
#ifndef AD_FIRMWARE_BRIDGE_H
#define AD_FIRMWARE_BRIDGE_H

#include "aerodock/flight.h"
#include "math/vec3.h"

#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || __FLT_EVAL_METHOD__ != 0
#error "the flight code needs IEEE 754 single precision: build it without -ffast-math"
#endif

static inline bool holds(const ad_flight_data *data, uint32_t kind, uint32_t size) {
    return data->format == AD_FLIGHT_FORMAT && data->kind == kind && data->size == size;
}

static inline vec3 inward(ad_flight_vector v) {
    return (vec3){v.x, v.y, v.z};
}

static inline ad_flight_vector outward(vec3 v) {
    return (ad_flight_vector){v.x, v.y, v.z};
}

#endif
