// The units and origins that users' files come in.
#ifndef AD_FILES_UNITS_H
#define AD_FILES_UNITS_H

#include "aerodock/status.h"

#define AD_LENGTH_UNITS "m, cm, mm, ft or in"

// Each gives 0 for a unit that it does not know.
double ad_metres_in(const char *name);
double ad_metres_per_second_in(const char *name);

// Reads --length-unit. Leaves `metres` alone if `text` is nullptr.
ad_status ad_parse_length_unit(const char *text, double *metres, ad_error *error);

// Reads --origin likewise.
ad_status ad_parse_origin(const char *text, float origin[3], ad_error *error);

#endif
