#include "core/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

void ad_append(char *text, size_t size, const char *format, ...) {
    const size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, size - length, format, arguments);
    va_end(arguments);
}

void ad_append_item(char *text, size_t size, const char *item) {
    ad_append(text, size, "%s%s", *text ? ", " : "", item);
}

bool ad_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

// Levenshtein's, ignoring case.
static int edit_distance(const char *a, const char *b) {
    const int width = (int)strnlen(b, AD_KEY_SIZE);
    int row[AD_KEY_SIZE + 1];
    for (int j = 0; j <= AD_KEY_SIZE; j++) {
        row[j] = j;
    }
    for (int i = 0; i < AD_KEY_SIZE && a[i]; i++) {
        int diagonal = row[0]++;
        for (int j = 0; j < width; j++) {
            const int differs = tolower((unsigned char)a[i]) != tolower((unsigned char)b[j]);
            const int best = MIN(diagonal + differs, MIN(row[j], row[j + 1]) + 1);
            diagonal = row[j + 1];
            row[j + 1] = best;
        }
    }
    return row[width];
}

static const char *last_part(const char *dotted) {
    const char *dot = strrchr(dotted, '.');
    return dot ? dot + 1 : dotted;
}

// Two slips count for less than their letters would: leaving off the unit, and putting the right
// name in the wrong group. Of several such groups, an outer one is the likelier.
void ad_offer_name(ad_nearest *nearest, const char *name) {
    int distance = 2 * edit_distance(nearest->typed, name);
    if (strncasecmp(name, nearest->typed, strlen(nearest->typed)) == 0) {
        distance = MIN(distance, 3);
    } else if (strcasecmp(last_part(name), last_part(nearest->typed)) == 0) {
        distance = MIN(distance, strchr(name, '.') == strrchr(name, '.') ? 7 : 8);
    }
    if (!*nearest->name || distance < nearest->distance) {
        snprintf(nearest->name, sizeof nearest->name, "%s", name);
        nearest->distance = distance;
    }
}
