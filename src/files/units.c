#include "files/units.h"

#include "core/error.h"
#include "files/decimal.h"
#include "files/text_lines.h"

typedef struct unit {
    const char *names; // separated by spaces
    double size;
} unit;

static double size_of(const unit *units, const char *name) {
    for (; units->names; units++) {
        if (ad_is_among(name, units->names)) {
            return units->size;
        }
    }
    return 0;
}

double ad_metres_in(const char *name) {
    static const unit lengths[] = {{"m metre metres meter meters", 1},
                                   {"cm", 0.01},
                                   {"mm", 0.001},
                                   {"ft foot feet", 0.3048},
                                   {"in inch inches", 0.0254},
                                   {}};
    return size_of(lengths, name);
}

double ad_metres_per_second_in(const char *name) {
    static const unit speeds[] = {{"m/s mps ms^-1 ms-1 m/sec", 1},
                                  {"cm/s cms^-1", 0.01},
                                  {"mm/s mms^-1", 0.001},
                                  {"km/h kmh kph kmhr^-1 kmh^-1", 1 / 3.6},
                                  {"ft/s fps fts^-1", 0.3048},
                                  {"in/s ins^-1", 0.0254},
                                  {"kt kts kn knot knots", 1852 / 3600.0},
                                  {"mph", 0.44704},
                                  {}};
    return size_of(speeds, name);
}

ad_status ad_parse_length_unit(const char *text, double *metres, ad_error *error) {
    if (text) {
        *metres = ad_metres_in(text);
        if (*metres == 0) {
            return AD_FAIL(error, AD_BAD_INPUT, "--length-unit '%s' is none of " AD_LENGTH_UNITS,
                           text);
        }
    }
    return AD_OK;
}

ad_status ad_parse_origin(const char *text, float origin[3], ad_error *error) {
    return !text || ad_scan_vector(text, origin) == 3
               ? AD_OK
               : AD_FAIL(error, AD_BAD_INPUT, "--origin '%s' is not three numbers, as in 14.5,0,0",
                         text);
}
