// Video files and V4L2 cameras, through FFmpeg's libraries. Messages do not name the file.
#ifndef AD_FILES_VIDEO_H
#define AD_FILES_VIDEO_H

#include "core/image.h"

typedef struct ad_video ad_video;

// A camera is asked for frames of this size, unless it is 0.
ad_status ad_open_video(const char *path, bool is_camera, int width, int height, ad_video **video,
                        ad_error *error);
void ad_close_video(ad_video *video);

// Reads the next frame, upright and with 1 or 3 channels, or sets `ended`.
ad_status ad_read_video(ad_video *video, int channels, ad_image *frame, bool *ended,
                        ad_error *error);

// The V4L2 driver's time for the frame last read, on CLOCK_MONOTONIC; 0 for a file.
int64_t ad_capture_time_us(const ad_video *video);

#endif
