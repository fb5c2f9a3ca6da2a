#include "core/error.h"
#include "files/image_codecs.h"
#include "files/video.h"

#include <dlfcn.h>
#include <libavcodec/avcodec.h>
#include <libavdevice/avdevice.h>
#include <libavformat/avformat.h>
#include <libavutil/display.h>
#include <libswscale/swscale.h>
#include <limits.h>

// FFmpeg 7 moved a stream's side data.
#if LIBAVFORMAT_VERSION_MAJOR < 61
#define SIDE_DATA_FUNCTION av_stream_get_side_data
#else
#define SIDE_DATA_FUNCTION av_packet_side_data_get
#endif

// The libraries are loaded when a video is opened. Linked, they and the 200 that they need would
// add a tenth of a second to the start of every command.
// clang-format off
#define FUNCTIONS(X)                                                                               \
    X(av_dict_free) X(av_dict_set) X(av_display_rotation_get) X(av_find_best_stream)               \
    X(av_find_input_format) X(av_frame_alloc) X(av_frame_free) X(av_log_set_level)                 \
    X(av_packet_alloc) X(av_packet_free) X(av_packet_unref) X(av_read_frame) X(av_strerror)        \
    X(avcodec_alloc_context3) X(avcodec_free_context) X(avcodec_open2)                             \
    X(avcodec_parameters_to_context) X(avcodec_receive_frame) X(avcodec_send_packet)               \
    X(avdevice_register_all) X(avformat_close_input) X(avformat_find_stream_info)                  \
    X(avformat_open_input) X(sws_freeContext) X(sws_getCachedContext) X(sws_scale)                 \
    X(SIDE_DATA_FUNCTION)
// clang-format on
#define DECLARE(name) typeof(name) *name; // NOLINT(bugprone-macro-parentheses): a declarator
#define LOCATE(name) {AV_STRINGIFY(name), &v->name},

struct ad_video {
    FUNCTIONS(DECLARE)
    AVFormatContext *format;
    AVCodecContext *decoder;
    AVPacket *packet;
    AVFrame *picture;
    struct SwsContext *converter;
    int stream, orientation;
    bool is_camera;
    double read_s; // the latest time of any packet
    ad_image stored;
};

// libavdevice brings the others with it. They stay loaded, since not all of them can be unloaded.
static ad_status load_functions(ad_video *v, ad_error *error) {
    void *library = dlopen("libavdevice.so." AV_STRINGIFY(LIBAVDEVICE_VERSION_MAJOR), RTLD_LAZY);
    const struct {
        const char *name;
        void *slot;
    } functions[] = {FUNCTIONS(LOCATE)};
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        void *address = library ? dlsym(library, functions[i].name) : nullptr;
        if (!address) {
            return AD_FAIL(error, AD_FAILED, "video needs FFmpeg's libraries: %s", dlerror());
        }
        memcpy(functions[i].slot, &address, sizeof address);
    }
    return AD_OK;
}

static ad_status check(const ad_video *v, int code, const char *what, ad_error *error) {
    if (code >= 0) {
        return AD_OK;
    }
    char reason[AV_ERROR_MAX_STRING_SIZE];
    v->av_strerror(code, reason, sizeof reason);
    return AD_FAIL(error, AD_BAD_INPUT, "%s: %s", what, reason);
}

// Phones store frames as the sensor gave them, with the turn that makes them upright.
static int orientation_of(const ad_video *v, const AVStream *stream) {
#if LIBAVFORMAT_VERSION_MAJOR < 61
    const void *matrix = v->av_stream_get_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#else
    const AVPacketSideData *side =
        v->av_packet_side_data_get(stream->codecpar->coded_side_data,
                                   stream->codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    const void *matrix = side ? side->data : nullptr;
#endif
    static const int by_quarters_anticlockwise[] = {1, 8, 3, 6};
    return matrix ? by_quarters_anticlockwise[lround(v->av_display_rotation_get(matrix) / 90) & 3]
                  : 1;
}

static ad_status open_input(ad_video *v, const char *path, int width, int height, ad_error *error) {
    AVDictionary *options = nullptr;
    char text[PATH_MAX + 8];
    v->av_log_set_level(AV_LOG_QUIET);
    v->av_dict_set(&options, "protocol_whitelist", "file", 0); // a playlist could name a server
    if (v->is_camera) {
        v->avdevice_register_all();
    }
    if (v->is_camera && width > 0) {
        snprintf(text, sizeof text, "%dx%d", width, height);
        v->av_dict_set(&options, "video_size", text, 0);
    }
    snprintf(text, sizeof text, "%s%s", v->is_camera ? "" : "file:", path);
    const int code = v->avformat_open_input(
        &v->format, text, v->is_camera ? v->av_find_input_format("v4l2") : nullptr, &options);
    v->av_dict_free(&options);
    return check(v, code,
                 v->is_camera ? "cannot open it as a V4L2 camera"
                              : "not a PNG or JPEG image, nor a whole video",
                 error);
}

static ad_status open_decoder(ad_video *v, ad_error *error) {
    const AVCodec *codec = nullptr;
    AD_TRY(check(v, v->avformat_find_stream_info(v->format, nullptr), "damaged video", error));
    v->stream = v->av_find_best_stream(v->format, AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0);
    AD_TRY(check(v, v->stream, "no video in it", error));
    if (codec->id == AV_CODEC_ID_ANSI) { // FFmpeg would draw the text
        return AD_FAIL(error, AD_BAD_INPUT, "a text file, not an image or a video");
    }
    const AVStream *stream = v->format->streams[v->stream];
    v->orientation = orientation_of(v, stream);
    v->decoder = v->avcodec_alloc_context3(codec);
    v->packet = v->av_packet_alloc();
    v->picture = v->av_frame_alloc();
    if (!v->decoder || !v->packet || !v->picture ||
        v->avcodec_parameters_to_context(v->decoder, stream->codecpar) < 0) {
        return AD_OUT_OF_MEMORY(error);
    }
    v->decoder->max_pixels = AD_MAX_IMAGE_PIXELS;
    v->decoder->thread_count =
        v->is_camera; // 0 is one for each core, and each adds a frame's delay
    return check(v, v->avcodec_open2(v->decoder, codec, nullptr), "cannot decode it", error);
}

ad_status ad_open_video(const char *path, bool is_camera, int width, int height, ad_video **video,
                        ad_error *error) {
    ad_video *v = calloc(1, sizeof *v);
    if (!v) {
        return AD_OUT_OF_MEMORY(error);
    }
    if (load_functions(v, error) != AD_OK) {
        free(v);
        return AD_FAILED;
    }
    v->is_camera = is_camera;
    ad_status status = open_input(v, path, width, height, error);
    if (status == AD_OK) {
        status = open_decoder(v, error);
    }
    if (status != AD_OK) {
        ad_close_video(v);
        return status;
    }
    *video = v;
    return AD_OK;
}

void ad_close_video(ad_video *video) {
    if (video) {
        video->sws_freeContext(video->converter);
        video->av_frame_free(&video->picture);
        video->av_packet_free(&video->packet);
        video->avcodec_free_context(&video->decoder);
        video->avformat_close_input(&video->format);
        ad_free_image(&video->stored);
        free(video);
    }
}

// Some containers just stop where a file was cut, short of the length that their header states.
static bool ends_early(const ad_video *v) {
    return v->format->duration_estimation_method == AVFMT_DURATION_FROM_STREAM && v->read_s > 0 &&
           v->read_s < 0.9 * (double)v->format->duration / AV_TIME_BASE - 0.5;
}

// A camera's damaged frame is skipped, since the next one is on its way.
static int feed_decoder(ad_video *v) {
    int code = v->av_read_frame(v->format, v->packet);
    if (code == AVERROR_EOF) {
        return ends_early(v) ? code : v->avcodec_send_packet(v->decoder, nullptr);
    }
    if (code >= 0 && v->packet->pts != AV_NOPTS_VALUE) {
        const double tick_s = av_q2d(v->format->streams[v->packet->stream_index]->time_base);
        v->read_s =
            fmax(v->read_s, tick_s * ((double)v->packet->pts + (double)v->packet->duration));
    }
    if (code >= 0 && v->packet->stream_index == v->stream) {
        const bool damaged = v->packet->flags & AV_PKT_FLAG_CORRUPT || v->packet->size == 0;
        code = damaged ? AVERROR_INVALIDDATA : v->avcodec_send_packet(v->decoder, v->packet);
        code = v->is_camera && code == AVERROR_INVALIDDATA ? 0 : code;
    }
    v->av_packet_unref(v->packet);
    return code;
}

static ad_status convert(ad_video *v, int channels, ad_image *to, ad_error *error) {
    const AVFrame *from = v->picture;
    AD_TRY(ad_shape_image(to, from->width, from->height, channels, error));
    v->converter =
        v->sws_getCachedContext(v->converter, from->width, from->height, from->format, to->width,
                                to->height, channels == 1 ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_RGB24,
                                SWS_BILINEAR | SWS_ACCURATE_RND, nullptr, nullptr, nullptr);
    if (!v->converter) {
        return AD_FAIL(error, AD_BAD_INPUT, "its pixel format is not supported");
    }
    v->sws_scale(v->converter, (const uint8_t *const *)from->data, from->linesize, 0, from->height,
                 (uint8_t *[4]){to->pixels}, (int[4]){to->width * channels});
    return AD_OK;
}

ad_status ad_read_video(ad_video *video, int channels, ad_image *frame, bool *ended,
                        ad_error *error) {
    int code;
    while ((code = video->avcodec_receive_frame(video->decoder, video->picture)) ==
           AVERROR(EAGAIN)) {
        AD_TRY(check(video, feed_decoder(video), "damaged or cut short", error));
    }
    *ended = code == AVERROR_EOF;
    if (*ended) {
        return AD_OK;
    }
    AD_TRY(check(video, code, "damaged or cut short", error));
    if (video->orientation == 1) {
        return convert(video, channels, frame, error);
    }
    AD_TRY(convert(video, channels, &video->stored, error));
    return ad_turn_upright(&video->stored, video->orientation, frame, error);
}

int64_t ad_capture_time_us(const ad_video *video) {
    return video->is_camera && video->picture->pts > 0 ? video->picture->pts : 0;
}
