// The scenarios that are built in.
#ifndef AD_FILES_PRESETS_H
#define AD_FILES_PRESETS_H

#include "core/text.h"
#include "files/embedded.h"

typedef struct ad_preset {
    char name[AD_KEY_SIZE];
    char about[512]; // the comment that opens its file
    const ad_embedded *file;
} ad_preset;

// Steps through the presets, from a zeroed one. False after the last.
bool ad_next_preset(ad_preset *preset);

// Ignores case.
bool ad_find_preset(const char *name, ad_preset *preset);

ad_nearest ad_nearest_preset(const char *name);

#endif
