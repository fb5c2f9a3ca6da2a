#include "cli/command.h"

#include "campaign/campaign.h"
#include "cli/detections.h"
#include "cli/frame_search.h"
#include "files/calibration_file.h"
#include "files/detector_file.h"
#include "files/file.h"
#include "files/frame_source.h"
#include "files/image_file.h"
#include "report/json.h"
#include "vision/detector_model.h"
#include "vision/pad.h"

#include <inttypes.h>
#include <omp.h>
#include <stdlib.h>
#include <sys/param.h>

typedef struct detect_options {
    ad_detector_paths model;
    const char *camera, *pad_size, *threshold, *out, *size, *pixels;
    int64_t max_frames, threads;
    bool force, no_track, lines;
} detect_options;

typedef struct session {
    invocation *call;
    detect_options given;
    ad_raw_format raw;
    ad_lens calibration;
    search_plan plan;
    detection_facts facts;
    ad_detector_model *model;
    int threads;
    frame_search *searches; // one for each thread
    json_t *stills;         // the paths of images that wait to be searched
    json_t *result, *frames;
    json_t *told; // a key for each way in which the detector has been out of its scope
    int64_t frame_count, searched, with_pad;
} session;

static ad_status set_up(session *s, ad_error *error) {
    const detect_options *given = &s->given;
    double size_m = AD_DEFAULT_PAD_SIZE_M, threshold = 0;
    AD_TRY(parse_number_option("pad-size-m", given->pad_size, 0.001, 100, &size_m, error));
    AD_TRY(parse_number_option("threshold", given->threshold, 0.001, 1, &threshold, error));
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
    s->plan = (search_plan){s->model,
                            {.size_m = size_m, .threshold = threshold},
                            given->camera ? &s->calibration : nullptr,
                            !given->no_track,
                            given->out};
    s->threads = ad_thread_count((int)given->threads);
    s->searches = calloc(s->threads, sizeof *s->searches);
    s->stills = json_array();
    s->told = json_object();
    s->frames = json_array();
    s->result = json_pack("{s:i, s:o}", "format", AD_SUMMARY_FORMAT, "frames", s->frames);
    return s->result && s->searches ? ad_pad_finder_create(s->model, &s->searches->finder, error)
                                    : AD_OUT_OF_MEMORY(error);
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

static ad_status report_frame(session *s, const ad_frame_source *source, const frame_search *search,
                              ad_error *error) {
    if (search->status != AD_OK && !search->skipped) {
        *error = search->error;
        return search->status;
    }
    json_t *record = json_pack("{s:o}", "source", ad_json_text(source->path));
    if (ad_is_stream(source)) {
        json_object_set_new(record, "frame", json_integer(source->number));
    }
    json_object_set_new(record, "detections", detections_json(&s->facts, search->found));
    if (search->skipped) {
        note_failure(s, record, &search->error);
    } else {
        check_scope(s, source, search->found, record);
        if (s->given.out) {
            json_object_set_new(record, "annotated", ad_json_text(search->picture_path));
        }
    }
    print_frame(s, source, search->found, record);
    json_decref(record);
    s->frame_count++;
    return fflush(stdout) == 0 ? AD_OK
                               : AD_FAIL(error, AD_FAILED, "cannot write to standard output");
}

static int64_t frames_wanted(const session *s) {
    return stop_signal() ? 0 : s->given.max_frames - s->frame_count;
}

static int channels_wanted(const session *s) {
    return s->given.out ? 3 : s->facts.model->channels;
}

// Threads take the images in turn, and report them in order.
static ad_status search_some_stills(session *s, int64_t first, int64_t count, ad_error *error) {
    const int64_t first_number = s->frame_count;
    _Atomic ad_status status = AD_OK;
#pragma omp parallel num_threads(MIN(s->threads, count))
    {
        frame_search *search = &s->searches[omp_get_thread_num()];
        ad_frame_source still = {.kind = AD_IMAGE};
#pragma omp for ordered schedule(dynamic)
        for (int64_t i = 0; i < count; i++) {
            if (status != AD_OK || stop_signal()) {
                continue;
            }
            snprintf(still.path, sizeof still.path, "%s",
                     json_string_value(json_array_get(s->stills, first + i)));
            search->status =
                ad_read_image(still.path, channels_wanted(s), &still.frame, &search->error);
            search_frame(&s->plan, &still, first_number + i, search);
#pragma omp ordered
            status = status == AD_OK ? report_frame(s, &still, search, error) : status;
        }
        ad_close_frames(&still);
    }
    return status;
}

static ad_status search_stills(session *s, ad_error *error) {
    const int64_t count = MIN((int64_t)json_array_size(s->stills), frames_wanted(s));
    for (int64_t first = 0, some = 0; first < count; first += some) {
        // Until a frame has given the calibration its size, searching one may change it.
        some = s->facts.calibrated && s->calibration.width == 0 ? 1 : count - first;
        AD_TRY(search_some_stills(s, first, some, error));
    }
    json_array_clear(s->stills);
    return AD_OK;
}

static ad_status list_stills(session *s, const ad_frame_source *source, ad_error *error) {
    for (int i = 0; i < ad_still_count(source); i++) {
        char path[PATH_MAX];
        AD_TRY(ad_still_path(source, i, path, error));
        if (json_array_append_new(s->stills, json_string_nocheck(path)) != 0) {
            return AD_OUT_OF_MEMORY(error);
        }
    }
    return AD_OK;
}

// Images wait for those of the inputs after them, so that a long list of files is shared out too.
static ad_status read_input(session *s, ad_frame_source *source, ad_error *error) {
    ad_error cause;
    const ad_status opened = ad_open_frames(source, &cause);
    if (opened == AD_OK && !ad_is_stream(source)) {
        return list_stills(s, source, error);
    }
    AD_TRY(search_stills(s, error));
    frame_search *search = s->searches;
    if (opened != AD_OK && frames_wanted(s) > 0) {
        source->number = 0;
        search->status = opened;
        search->error = cause;
        search_frame(&s->plan, source, s->frame_count, search);
        return report_frame(s, source, search, error);
    }
    while (frames_wanted(s) > 0) {
        search->status = ad_next_frame(source, &search->error);
        if (source->ended || stop_signal()) {
            break;
        }
        search_frame(&s->plan, source, s->frame_count, search);
        AD_TRY(report_frame(s, source, search, error));
    }
    return AD_OK;
}

static ad_status read_inputs(session *s, ad_error *error) {
    AD_TRY(set_up(s, error));
    start_progress(); // for its signals: Ctrl-C is how a camera's run ends
    for (int i = 0; i < s->call->count && frames_wanted(s) > 0; i++) {
        ad_frame_source source = {
            .input = s->call->words[i], .raw = s->raw, .channels = channels_wanted(s)};
        const ad_status status = read_input(s, &source, error);
        ad_close_frames(&source);
        AD_TRY(status);
    }
    AD_TRY(search_stills(s, error));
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
        {"threads", "T", "threads for images (default: one for each core)",
         .whole = &given->threads, .min = 1, .max = 1024},
        {},
    };
    AD_TRY(parse_options(call, options, error));
    const ad_status status = read_inputs(&s, error);
    json_decref(s.result);
    json_decref(s.told);
    json_decref(s.stills);
    for (int i = 0; s.searches && i < s.threads; i++) {
        free_frame_search(&s.searches[i]);
    }
    free(s.searches);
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
