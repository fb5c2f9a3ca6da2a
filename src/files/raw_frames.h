// Frames with no header, one after another, as `ffmpeg -f rawvideo` and camera tools write them.
#ifndef AD_FILES_RAW_FRAMES_H
#define AD_FILES_RAW_FRAMES_H

#include "core/image.h"

#include <stdio.h>

typedef struct ad_raw_format {
    int width, height;
    const char *pixels; // FFmpeg's name: gray, rgb24, bgr24, yuyv422, yuv420p or nv12
} ad_raw_format;

// Reads the next frame, or sets `ended`. YUV frames give their luma. `stored` is working memory.
ad_status ad_read_raw_frame(FILE *stream, const ad_raw_format *format, ad_image *stored,
                            ad_image *frame, bool *ended, ad_error *error);

#endif
