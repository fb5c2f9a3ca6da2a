// Frames from whatever a user names: an image, a folder of them, a video, a V4L2 camera, or "-" for
// raw frames on standard input.
#ifndef AD_FILES_FRAME_SOURCE_H
#define AD_FILES_FRAME_SOURCE_H

#include "files/raw_frames.h"
#include "files/video.h"

#include <limits.h>

typedef enum ad_source_kind { AD_IMAGE, AD_FOLDER, AD_VIDEO, AD_RAW_FRAMES } ad_source_kind;

typedef struct ad_frame_source {
    // Set these before opening, and zero the rest.
    const char *input;
    ad_raw_format raw; // a camera is asked for this size too, unless it is 0
    int channels;      // 1 or 3, where decoding has the choice
    // The frame last read.
    ad_image frame;
    char path[PATH_MAX];
    int64_t number;      // within the input, from 0
    int64_t captured_us; // as ad_capture_time_us() gives it
    bool ended;          // then there is no frame
    // Private
    ad_source_kind kind;
    struct dirent **names;
    int name_count;
    ad_video *video;
    ad_image stored;
    bool broken;
} ad_frame_source;

// Close it even after a failure. Messages name the input.
ad_status ad_open_frames(ad_frame_source *source, ad_error *error);
void ad_close_frames(ad_frame_source *source);

// After a failure a folder goes on to its next image, and anything else ends.
ad_status ad_next_frame(ad_frame_source *source, ad_error *error);

// The images of an open source that is no stream, for a caller that reads them in its own order.
int ad_still_count(const ad_frame_source *source);
ad_status ad_still_path(const ad_frame_source *source, int number, char path[PATH_MAX],
                        ad_error *error);

// Whether each frame follows the one before in time.
static inline bool ad_is_stream(const ad_frame_source *source) {
    return source->kind == AD_VIDEO || source->kind == AD_RAW_FRAMES;
}

#endif
