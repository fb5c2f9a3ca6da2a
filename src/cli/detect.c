#include "cli/command.h"

#include "cli/detections.h"
#include "files/calibration_file.h"
#include "files/detector_file.h"
#include "files/file.h"
#include "files/frame_source.h"
#include "files/image_file.h"
#include "report/json.h"
#include "vision/annotation.h"
#include "vision/detector_model.h"
#include "vision/pad.h"

#include <inttypes.h>
#include <string.h>

typedef struct detect_options {
    ad_detector_paths model;
    const char *camera, *pad_size, *threshold, *out, *size, *pixels;
    int64_t max_frames;
    bool force, no_track, lines;
} detect_options;

typedef struct session {
    invocation *call;
    detect_options given;
    ad_raw_format raw;
    ad_lens calibration;
    ad_finder_settings settings;
    detection_facts facts;
    ad_detector_model *model;
    ad_pad_finder *finder;
    ad_image picture;
    json_t *result, *frames;
    json_t *told; // a key for each way in which the detector has been out of its scope
    int64_t frame_count, searched, with_pad;
} session;

static ad_status set_up(session *s, ad_error *error) {
    const detect_options *given = &s->given;
    double size_m = AD_DEFAULT_PAD_SIZE_M, threshold = 0;
    AD_TRY(parse_number_option("pad-size-m", given->pad_size, 0.001, 100, &size_m, error));
    AD_TRY(parse_number_option("threshold", given->threshold, 0.001, 1, &threshold, error));
    s->settings = (ad_finder_settings){.size_m = size_m, .threshold = threshold};
    AD_TRY(given->camera ? ad_read_calibration(given->camera, &s->calibration, error) : AD_OK);
    s->raw = (ad_raw_format){s->calibration.width, s->calibration.height, given->pixels};
    AD_TRY(given->size ? parse_size_option(given->size, &s->raw.width, &s->raw.height, error)
                       : AD_OK);
    AD_TRY(given->out ? ad_check_writable_in(given->out, "000000.png", error) : AD_OK);
    AD_TRY(given->out ? ad_check_replace(given->out, given->force, error) : AD_OK);
    AD_TRY(ad_load_detector(&given->model, &s->model, error));
    const ad_detector_info *info = ad_detector_model_info(s->model);
    s->facts = (detection_facts){info, given->camera, given->pad_size || info->built_in_pad};
    if (s->facts.calibrated && !s->facts.sized) {
        fputs("aerodock: giving bearings only; for positions, add --pad-size-m\n", stderr);
    }
    s->told = json_object();
    s->frames = json_array();
    s->result = json_pack("{s:i, s:o}", "format", AD_SUMMARY_FORMAT, "frames", s->frames);
    return s->result ? ad_pad_finder_create(s->model, &s->finder, error) : AD_OUT_OF_MEMORY(error);
}

static ad_status find(session *s, ad_frame_source *source, ad_found_pads *found, ad_error *error) {
    const ad_image *frame = &source->frame;
    if (s->facts.calibrated &&
        ad_match_calibration(&s->calibration, frame->width, frame->height, error) != AD_OK) {
        source->broken = true; // a stream's other frames have the same size
        return AD_FAIL(error, AD_BAD_INPUT, "%s: %s", source->path, error->message);
    }
    s->settings.lens = s->facts.calibrated
                           ? s->calibration
                           : ideal_lens(frame->width, frame->height, AD_ASSUMED_VIEW_RAD);
    s->settings.follow = ad_is_stream(source) && source->number > 0 && !s->given.no_track;
    return ad_find_pads(s->finder, frame, &s->settings, found, error);
}

// The running number keeps frames in order, and inputs of one name apart.
static ad_status save_picture(session *s, const ad_frame_source *source, ad_found_pads found,
                              json_t *record, ad_error *error) {
    const char *base = source->kind == AD_RAW_FRAMES ? "frame" : basename(source->path);
    const char *dot = strrchr(base, '.');
    char name[NAME_MAX], path[PATH_MAX];
    snprintf(name, sizeof name, "%06" PRId64 "-%.*s.png", s->frame_count,
             (int)lesser(200, dot ? (size_t)(dot - base) : strlen(base)), base);
    AD_TRY(ad_join_path(path, s->given.out, name, error));
    AD_TRY(ad_annotate(&source->frame, found, &s->picture, error));
    json_object_set_new(record, "annotated", ad_json_text(path));
    return ad_write_image(path, &s->picture, error);
}

// A bad input does not stop the others. The exit status tells of it at the end.
static void note_failure(session *s, json_t *record, const ad_error *error) {
    fprintf(stderr, "aerodock: %s\n", error->message);
    json_object_set_new(record, "error", ad_json_text(error->message));
    if (!s->call->exit_status) {
        json_object_set_new(s->result, "error", ad_json_text(error->message));
    }
    s->call->exit_status = AD_BAD_INPUT;
}

// Each such frame's record says so. Standard error hears of each kind once.
static void note_outside(session *s, const char *how, const char *source, json_t *record) {
    if (!how) {
        return;
    }
    json_object_set_new(record, "outside_training", json_string(how));
    if (!json_object_get(s->told, how)) {
        json_object_set_new(s->told, how, json_true());
        fprintf(stderr, "aerodock: %s: the detector may not be reliable here: %s\n", source, how);
    }
}

static void check_scope(session *s, const ad_frame_source *source, ad_found_pads found,
                        json_t *record) {
    const ad_detector_scope *scope = &s->model->scope;
    const ad_image *frame = &source->frame;
    for (int i = 0; i < found.count; i++) {
        note_outside(s, ad_box_outside_scope(scope, frame, found.items[i].detection.box_px),
                     source->path, record);
    }
    if (s->facts.model->channels == 3 && !ad_has_colour(frame)) {
        note_outside(s, "the frame is grey, and it was trained on colour", source->path, record);
    }
    note_outside(s, ad_frame_outside_scope(scope, frame), source->path, record);
    s->searched++;
    s->with_pad += found.count > 0;
}

static void print_frame(session *s, const ad_frame_source *source, ad_found_pads found,
                        json_t *record) {
    if (s->given.lines) {
        json_object_set_new(record, "format", json_integer(AD_SUMMARY_FORMAT));
        json_dumpf(record, stdout, JSON_COMPACT | JSON_REAL_PRECISION(9));
        putchar('\n');
    } else if (s->call->json) {
        json_array_append(s->frames, record);
    } else if (!json_object_get(record, "error")) {
        char name[PATH_MAX + 32];
        snprintf(name, sizeof name, "%s", source->path);
        if (ad_is_stream(source)) {
            ad_append(name, sizeof name, " frame %" PRId64, source->number);
        }
        print_detections(&s->facts, name, found);
    }
}

// `status` is that of reading the frame.
static ad_status report_frame(session *s, ad_frame_source *source, ad_status status,
                              ad_error *error) {
    ad_found_pads found = {};
    status = status == AD_OK ? find(s, source, &found, error) : status;
    json_t *record = json_pack("{s:o}", "source", ad_json_text(source->path));
    if (ad_is_stream(source)) {
        json_object_set_new(record, "frame", json_integer(source->number));
    }
    json_object_set_new(record, "detections", detections_json(&s->facts, found));
    if (status == AD_OK) {
        check_scope(s, source, found, record);
    }
    if (status == AD_BAD_INPUT) {
        note_failure(s, record, error);
        status = AD_OK;
    } else if (status == AD_OK && s->given.out) {
        status = save_picture(s, source, found, record, error);
    }
    if (status == AD_OK) {
        print_frame(s, source, found, record);
        status = fflush(stdout) == 0 ? AD_OK
                                     : AD_FAIL(error, AD_FAILED, "cannot write to standard output");
    }
    json_decref(record);
    s->frame_count++;
    return status;
}

static bool wants_more(const session *s) {
    return !stop_signal() && s->frame_count < s->given.max_frames;
}

static ad_status read_frames(session *s, ad_frame_source *source, ad_error *error) {
    const ad_status opened = ad_open_frames(source, error);
    if (opened != AD_OK) {
        source->number = 0;
        return report_frame(s, source, opened, error);
    }
    while (wants_more(s)) {
        const ad_status status = ad_next_frame(source, error);
        if (source->ended || stop_signal()) {
            break;
        }
        AD_TRY(report_frame(s, source, status, error));
    }
    return AD_OK;
}

static ad_status read_inputs(session *s, ad_error *error) {
    AD_TRY(set_up(s, error));
    start_progress(); // for its signals: Ctrl-C is how a camera's run ends
    for (int i = 0; i < s->call->count && wants_more(s); i++) {
        ad_frame_source source = {.input = s->call->words[i],
                                  .raw = s->raw,
                                  .channels = s->given.out ? 3 : s->facts.model->channels};
        const ad_status status = read_frames(s, &source, error);
        ad_close_frames(&source);
        AD_TRY(status);
    }
    if (s->facts.model->built_in_pad && s->searched > 0 && s->with_pad == 0) {
        fputs("aerodock: this detector knows only the pad that `aerodock pad` prints; for another, "
              "see `aerodock train-detector --help`\n",
              stderr);
    }
    return s->call->json && !s->given.lines ? ad_write_json(stdout, json_incref(s->result), error)
                                            : AD_OK;
}

static ad_status detect(invocation *call, ad_error *error) {
    session s = {.call = call, .given = {.pixels = "gray", .max_frames = INT64_MAX}};
    detect_options *given = &s.given;
    const command_option options[] = {
        {"camera", "FILE", "an OpenCV or ROS calibration, for positions in metres",
         .text = &given->camera},
        {"pad-size-m", "D", "the ring's outer diameter (default: 0.64), or your own pad's width",
         .text = &given->pad_size},
        {"model", "FILE", "weights: safetensors or Darknet (default: the shipped ones)",
         .text = &given->model.model},
        {"cfg", "FILE", "the cfg file that goes with Darknet weights", .text = &given->model.cfg},
        {"names", "FILE", "class names for Darknet weights, one a line",
         .text = &given->model.names},
        {"threshold", "T", "the least score of a box (default: the model's)",
         .text = &given->threshold},
        {"out", "DIR", "write each frame there, annotated", .text = &given->out},
        {"force", nullptr, "write into DIR although it is not empty", .flag = &given->force},
        {"size", "WxH", "of raw frames or a camera's (default: the calibration's)",
         .text = &given->size},
        {"pixels", "NAME", "of raw frames: gray (default), rgb24, bgr24, yuyv422, yuv420p, nv12",
         .text = &given->pixels},
        {"frames", "N", "stop after N frames", .whole = &given->max_frames, .min = 1,
         .max = INT64_MAX},
        {"no-track", nullptr, "treat each frame of a video on its own", .flag = &given->no_track},
        {"lines", nullptr, "print a line of JSON for each frame, as it comes",
         .flag = &given->lines},
        {},
    };
    AD_TRY(parse_options(call, options, error));
    const ad_status status = read_inputs(&s, error);
    json_decref(s.result);
    json_decref(s.told);
    ad_free_image(&s.picture);
    ad_pad_finder_destroy(s.finder);
    ad_detector_model_free(s.model);
    return status;
}

const command detect_command = {
    .name = "detect",
    .operands = "INPUT...",
    .summary = "Find the pad in images, video or a camera",
    .min_operands = 1,
    .max_operands = INT_MAX,
    .details =
        "INPUT is a PNG or JPEG image, a folder of them, a video, a V4L2 device, or - for raw\n"
        "frames on standard input. Positions are in the camera's frame: right, down, ahead.\n\n"
        "  aerodock detect photos --camera camera.yaml --out annotated\n"
        "  aerodock detect /dev/video0 --camera camera.yaml --lines\n",
    .run = detect,
};
