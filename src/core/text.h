// Small work on strings: appending to a buffer, matching words, and finding the name that a user
// probably meant.
#ifndef AD_CORE_TEXT_H
#define AD_CORE_TEXT_H

#include <stddef.h>

enum { AD_KEY_SIZE = 128 };

// Adds to the string in `text`, and cuts what does not fit in `size`.
__attribute__((format(printf, 3, 4))) void ad_append(char *text, size_t size, const char *format,
                                                     ...);

// Adds `item` to a list separated by commas.
void ad_append_item(char *text, size_t size, const char *item);

bool ad_starts_with(const char *text, const char *start);

// Set `typed` and zero the rest, offer every valid name, then read `name`.
typedef struct ad_nearest {
    const char *typed;
    char name[AD_KEY_SIZE];
    int distance;
} ad_nearest;

void ad_offer_name(ad_nearest *nearest, const char *name);

#endif
