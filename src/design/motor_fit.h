// A motor and propeller's constants, fitted to a thrust stand's readings (multirotor paper,
// eq. 10, 11 and 13).
#ifndef AD_DESIGN_MOTOR_FIT_H
#define AD_DESIGN_MOTOR_FIT_H

#include "aerodock/status.h"
#include "core/notes.h"

// In N, N m, a share of full throttle, and rad/s. The first three each have a fit with the speed.
typedef enum ad_quantity { AD_THRUST, AD_TORQUE, AD_THROTTLE, AD_SPEED, AD_QUANTITIES } ad_quantity;

typedef struct ad_reading {
    float value[AD_QUANTITIES]; // NaN where the stand gave none
    bool is_stray[AD_SPEED];    // too far off that fit to count in it
} ad_reading;

typedef struct ad_readings {
    ad_reading *items; // in the order of time; release with free()
    size_t count;
} ad_readings;

// Thrust or torque is `slope` times the squared speed. Speed is `offset` + `slope` times throttle.
typedef struct ad_curve {
    double slope, offset;
    double tare;         // what the stand read at rest
    double rms;          // of the residuals
    size_t used, strays; // `used` is 0 if there is no fit
} ad_curve;

typedef struct ad_motor_fit {
    ad_curve curves[AD_SPEED];
    double top_speed_radps; // the highest that was measured
} ad_motor_fit;

// Whether the motor turned and the stand measured `quantity`.
bool ad_reading_counts(const ad_reading *reading, ad_quantity quantity);

// Also takes the tare off the readings, makes thrust and torque positive, and marks the strays.
ad_status ad_fit_motor(ad_readings *readings, ad_motor_fit *fit, ad_notes *notes, ad_error *error);

#endif
