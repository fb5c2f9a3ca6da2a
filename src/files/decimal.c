#include "files/decimal.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static const char *scan_digits(const char *text, uint64_t *digits) {
    for (; *text >= '0' && *text <= '9'; text++) {
        *digits = *digits * 10 + (uint64_t)(*text - '0');
    }
    return text;
}

static const char *past_sign(const char *text) {
    return text + (*text == '-' || *text == '+');
}

const char *ad_scan_decimal(const char *text, double *value) {
    static const double tens[] = {1,    1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    uint64_t digits = 0;
    const char *end = scan_digits(past_sign(text), &digits);
    long count = end - past_sign(text), power = 0;
    if (*end == '.') {
        const char *fraction = end + 1;
        end = scan_digits(fraction, &digits);
        power = fraction - end;
        count -= power;
    }
    bool exact = count > 0 && count <= 15 && *end != 'x' && *end != 'X';
    if (*end == 'e' || *end == 'E') {
        uint64_t exponent = 0;
        const char *mark = end, *first = past_sign(mark + 1);
        end = scan_digits(first, &exponent);
        exact = exact && end > first && end - first <= 3;
        power += (mark[1] == '-' ? -1 : 1) * (long)(exponent % 1000);
    }
    if (!exact || labs(power) > 22) {
        char *stop = nullptr;
        *value = strtod(text, &stop);
        return stop;
    }
    // Both operands are exact in a double, so the result is correctly rounded (Clinger, 1990).
    const double size = power < 0 ? (double)digits / tens[-power] : (double)digits * tens[power];
    *value = *text == '-' ? -size : size;
    return end;
}

int ad_scan_vector(const char *text, float values[3]) {
    for (int count = 0; count < 3; count++) {
        double value = 0;
        const char *end = ad_scan_decimal(text, &value);
        if (end == text || !(fabs(value) < 1e9)) {
            return 0;
        }
        values[count] = (float)value;
        text = end + strspn(end, " ");
        if (!*text) {
            return count + 1;
        }
        text += *text == ',';
    }
    return 0;
}
