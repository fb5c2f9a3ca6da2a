// Numbers to and from text.
#ifndef AD_CORE_NUMBER_H
#define AD_CORE_NUMBER_H

#include <stdint.h>

enum { AD_NUMBER_SIZE = 24 };

// Takes a whole text that is one finite decimal number: "1e6", but not "1,5", "12abc" or "nan".
bool ad_parse_number(const char *text, double *value);

// The same for a whole number from `min` to `max`.
bool ad_parse_whole(const char *text, int64_t min, int64_t max, int64_t *value);

typedef struct ad_number_text {
    char text[AD_NUMBER_SIZE];
} ad_number_text;

// The fewest digits that read back as the same float.
ad_number_text ad_shortest(float value);

// Writes what printf's "%.9g" does, several times faster, into room for AD_NUMBER_SIZE
// characters. Returns the end, and writes no terminator.
char *ad_put_nine_digits(char *text, float value);

#endif
