// Files built into the program by cmake/embed.cmake: presets/*.yaml, models/*, and the report's
// scripts and styles.
#ifndef AD_FILES_EMBEDDED_H
#define AD_FILES_EMBEDDED_H

#include <stddef.h>

typedef struct ad_embedded {
    const char *name; // such as "presets/recovery-straight.yaml"
    const char *data; // aligned to 64 bytes, and followed by a zero that `size` does not count
    size_t size;
} ad_embedded;

// Ends with a nullptr name.
extern const ad_embedded ad_embedded_files[];

// nullptr if there is no such file.
const ad_embedded *ad_find_embedded(const char *name);

#endif
