#include "core/number.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool ad_parse_number(const char *text, double *value) {
    char *end = nullptr;
    *value = strtod(text, &end);
    return *text && !*end && !text[strspn(text, "0123456789+-.eE")] && isfinite(*value);
}

bool ad_parse_whole(const char *text, int64_t min, int64_t max, int64_t *value) {
    double number = 0;
    if (!ad_parse_number(text, &number)) {
        return false;
    }
    char *end = nullptr;
    errno = 0;
    *value = strtoll(text, &end, 10);
    // "10.000" is ten thousand to many who type it.
    if (*value > 0 && *value < 1000 && strcmp(end, ".000") == 0) {
        return false;
    }
    if (*end || errno) { // such as "1e6", which counts while a double holds it exactly
        if (number != floor(number) || fabs(number) > 0x1p53) {
            return false;
        }
        *value = (int64_t)number;
    }
    return *value >= min && *value <= max;
}

ad_number_text ad_shortest(float value) {
    ad_number_text result;
    double rounded = 0;
    for (int digits = 1; digits <= 9; digits++) {
        snprintf(result.text, sizeof result.text, "%.*g", digits, value);
        rounded = strtod(result.text, nullptr);
        if ((float)rounded == value) {
            break;
        }
    }
    snprintf(result.text, sizeof result.text, "%.9g", rounded); // 72000 rather than 7.2e+04
    return result;
}

char *ad_put_nine_digits(char *text, float value) {
    static const double tens[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12};
    const double size = fabsf(value);
    if (size != 0 && !(size >= 1e-4 && size < 1e9)) {
        return text + snprintf(text, AD_NUMBER_SIZE, "%.9g", value);
    }
    int decimals = 0;
    while (size != 0 && size * tens[decimals] < 1e8) {
        decimals++;
    }
    // A float times at most 1e12 is exact in a double, so this is the only rounding.
    uint32_t digits = (uint32_t)lrint(size * tens[decimals]);
    for (; decimals > 0 && digits % 10 == 0; decimals--) {
        digits /= 10;
    }
    char reversed[AD_NUMBER_SIZE];
    int length = 0;
    do {
        reversed[length++] = (char)('0' + digits % 10);
        digits /= 10;
        if (--decimals == 0) {
            reversed[length++] = '.';
        }
    } while (digits > 0 || decimals >= 0);
    if (signbit(value)) {
        *text++ = '-';
    }
    while (length > 0) {
        *text++ = reversed[--length];
    }
    return text;
}
