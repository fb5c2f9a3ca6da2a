// bench_frames DIR COUNT WIDTH HEIGHT: renders that many frames of the pad, as JPEG files in DIR.
#include "core/error.h"
#include "files/image_file.h"
#include "vision/sample_frame.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { SEED = 3000017 }; // nothing was trained or tuned on it

static ad_scenery scenery;
static ad_renderer renderer;
static ad_image frame;

static ad_status write_frames(const char *folder, int count, int width, int height,
                              ad_error *error) {
    AD_TRY(ad_make_scenery(SEED, &scenery, error));
    for (int i = 0; i < count; i++) {
        const ad_sample_request request = {
            SEED, i, width, height, .night = i % 2, .with_pad = true};
        AD_TRY(
            ad_render_sample(&scenery, &renderer, &request, &frame, &(ad_sample_label){}, error));
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%04d.jpg", folder, i);
        AD_TRY(ad_write_image(path, &frame, error));
    }
    return AD_OK;
}

static int number(const char *text) {
    return (int)strtol(text, nullptr, 10);
}

int main(int argc, char **argv) {
    ad_error error = {"usage: bench_frames DIR COUNT WIDTH HEIGHT"};
    const ad_status status =
        argc == 5 ? write_frames(argv[1], number(argv[2]), number(argv[3]), number(argv[4]), &error)
                  : AD_BAD_INPUT;
    if (status != AD_OK) {
        fprintf(stderr, "bench_frames: %s\n", error.message);
    }
    return (int)status;
}
