// Takes the place of video_ffmpeg.c in a build without FFmpeg's headers.
#include "core/error.h"
#include "files/video.h"

#define UNUSED [[maybe_unused]]

static ad_status refuse(ad_error *error) {
    return AD_FAIL(error, AD_BAD_INPUT,
                   "not a PNG or JPEG image, and this build reads no video; install "
                   "libavdevice-dev and build again, or pipe raw frames to `detect -`");
}

ad_status ad_open_video(UNUSED const char *path, UNUSED bool is_camera, UNUSED int width,
                        UNUSED int height, UNUSED ad_video **video, ad_error *error) {
    return refuse(error);
}

void ad_close_video(UNUSED ad_video *video) {
}

ad_status ad_read_video(UNUSED ad_video *video, UNUSED int channels, UNUSED ad_image *frame,
                        bool *ended, ad_error *error) {
    *ended = true;
    return refuse(error);
}

int64_t ad_capture_time_us(UNUSED const ad_video *video) {
    return 0;
}
