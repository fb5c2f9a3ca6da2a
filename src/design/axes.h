// From a file's axes to the carrier's: x forward, y left, z up.
#ifndef AD_DESIGN_AXES_H
#define AD_DESIGN_AXES_H

#include "aerodock/status.h"

#include <stddef.h>

// Rows are the new axes, in the old ones.
typedef struct ad_axes {
    float rows[3][3];
} ad_axes;

void ad_turn(const ad_axes *by, float v[3]);

// Turns a body about y.
ad_axes ad_nose_up(float angle_rad);

// Reads --axes: where the file's x, y and z point, as in "aft,right,up".
ad_status ad_parse_axes(const char *text, ad_axes *axes, ad_error *error);

// Writes that form, for axes that lie along the carrier's.
void ad_name_axes(const ad_axes *axes, char *text, size_t size);

#endif
