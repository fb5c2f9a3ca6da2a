#include "files/embedded.h"

#include <string.h>

const ad_embedded *ad_find_embedded(const char *name) {
    for (const ad_embedded *file = ad_embedded_files; file->name; file++) {
        if (strcmp(file->name, name) == 0) {
            return file;
        }
    }
    return nullptr;
}
