#include "files/presets.h"

#include <stdio.h>
#include <string.h>

bool ad_next_preset(ad_preset *preset) {
    for (const ad_embedded *file = preset->file ? preset->file + 1 : ad_embedded_files; file->name;
         file++) {
        *preset = (ad_preset){.file = file};
        if (sscanf(file->name, "presets/%127[^.]", preset->name) != 1) {
            continue;
        }
        for (const char *line = file->data; strncmp(line, "# ", 2) == 0;) {
            const int length = (int)strcspn(line, "\n");
            ad_append(preset->about, sizeof preset->about, "%s%.*s", *preset->about ? " " : "",
                      length - 2, line + 2);
            line += length + (line[length] == '\n');
        }
        return true;
    }
    return false;
}

bool ad_find_preset(const char *name, ad_preset *preset) {
    for (*preset = (ad_preset){}; ad_next_preset(preset);) {
        if (strcasecmp(preset->name, name) == 0) {
            return true;
        }
    }
    return false;
}

ad_nearest ad_nearest_preset(const char *name) {
    ad_nearest nearest = {.typed = name};
    for (ad_preset preset = {}; ad_next_preset(&preset);) {
        ad_offer_name(&nearest, preset.name);
    }
    return nearest;
}
