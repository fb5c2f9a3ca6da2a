// The units of parts lists and thrust-stand logs. Each function takes a unit as ad_plain_unit()
// gives it, and returns its size in SI units, or 0 if it does not know it.
#ifndef AD_FILES_VEHICLE_UNITS_H
#define AD_FILES_VEHICLE_UNITS_H

typedef struct ad_unit_name {
    char text[24];
} ad_unit_name;

// The last bracket's letters and slashes, in lower case: "(torque) (N·m)" is "nm", and "µs" is
// "us".
ad_unit_name ad_plain_unit(const char *written);

double ad_kilograms_in(const char *unit);
double ad_degrees_in(const char *unit);
double ad_newtons_in(const char *unit); // a mass stands for its weight
double ad_newton_metres_in(const char *unit);
double ad_radians_per_second_in(const char *unit);

#endif
