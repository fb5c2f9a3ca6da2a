#include "files/vehicle_units.h"

#include "files/text_lines.h"
#include "files/units.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const double standard_gravity_mps2 = 9.80665;

ad_unit_name ad_plain_unit(const char *written) {
    ad_unit_name unit = {""};
    const char *bracket = strrchr(written, '(');
    size_t length = 0;
    for (const char *at = bracket ? bracket : written; *at && length + 1 < sizeof unit.text; at++) {
        // The last bytes of the micro sign, of a Greek mu and of a raised one, which do count.
        static const char signs[] = "\xb5\xbc\xb9";
        const char *sign = strchr(signs, *at);
        if (sign) {
            unit.text[length++] = "uu1"[sign - signs];
        } else if (isalnum((unsigned char)*at) || strchr("/%", *at)) {
            unit.text[length++] = (char)tolower((unsigned char)*at);
        }
    }
    return unit;
}

static double among(const char *unit, const char *names, double size) {
    return ad_is_among(unit, names) ? size : 0;
}

double ad_kilograms_in(const char *unit) {
    return among(unit, "kg kilogram kilograms", 1) + among(unit, "g gr gram grams", 1e-3) +
           among(unit, "lb lbs", 0.45359237) + among(unit, "oz", 0.45359237 / 16);
}

double ad_degrees_in(const char *unit) {
    return !*unit + among(unit, "deg degree degrees", 1) + among(unit, "rad", 180 / M_PI);
}

double ad_newtons_in(const char *unit) {
    ad_unit_name mass = {""};
    const int length = (int)strlen(unit);
    snprintf(mass.text, sizeof mass.text, "%.*s", length - (length && unit[length - 1] == 'f'),
             unit);
    return among(unit, "n newton newtons", 1) + among(unit, "mn", 1e-3) +
           standard_gravity_mps2 * ad_kilograms_in(mass.text);
}

// A force and a length, in either order.
double ad_newton_metres_in(const char *unit) {
    for (int split = 1; split < (int)strlen(unit); split++) {
        ad_unit_name start = {""};
        snprintf(start.text, sizeof start.text, "%.*s", split, unit);
        const double size = ad_newtons_in(start.text) * ad_metres_in(unit + split) +
                            ad_metres_in(start.text) * ad_newtons_in(unit + split);
        if (size > 0) {
            return size;
        }
    }
    return 0;
}

double ad_radians_per_second_in(const char *unit) {
    return among(unit, "rad/s radps rad/sec rads", 1) +
           among(unit, "rpm erpm r/min rev/min 1/min u/min min1", M_PI / 30) +
           among(unit, "krpm", 1000 * M_PI / 30) + among(unit, "hz rps rev/s r/s", 2 * M_PI);
}
