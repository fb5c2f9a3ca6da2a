// Runs a fuzz target on each file in a folder, without libFuzzer. A seed must be accepted, or it
// would lead fuzzing no further than the first check. A finding must only do no harm.
#include "input.h"

#include <glob.h>
#include <string.h>

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    char pattern[PATH_MAX];
    ad_error error;
    glob_t found;
    REQUIRE(ad_join_path(pattern, argv[1], "*", &error) == AD_OK);
    REQUIRE(glob(pattern, 0, nullptr, &found) == 0);
    int failures = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        ad_bytes bytes;
        REQUIRE(__real_ad_read_file(path, 1 << 20, &bytes, &error) == AD_OK);
        fprintf(stderr, "%s\n", path);
        const ad_status status = read_input((const uint8_t *)bytes.data, bytes.size, &error);
        if (status == AD_FAILED || (status != AD_OK && !strstr(basename(path), "finding"))) {
            fprintf(stderr, "  refused: %s\n", error.message);
            failures++;
        }
        free(bytes.data);
    }
    globfree(&found);
    return failures > 0;
}
