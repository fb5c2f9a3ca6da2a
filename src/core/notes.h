// What a job assumed or left out, for its caller to show.
#ifndef AD_CORE_NOTES_H
#define AD_CORE_NOTES_H

#include "core/text.h"

typedef struct ad_notes {
    char text[8192]; // a line for each
} ad_notes;

#define AD_NOTE(notes, format, ...)                                                                \
    ad_append((notes)->text, sizeof(notes)->text, format "\n", ##__VA_ARGS__)

#endif
