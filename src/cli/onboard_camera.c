#include "cli/onboard_camera.h"

#include "cli/command.h"
#include "files/calibration_file.h"
#include "files/detector_file.h"
#include "mission/rendered_camera.h"
#include "vision/pad_finder.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct timed_frame {
    ad_image image;
    int64_t exposed_us;
} timed_frame;

struct onboard_camera {
    ad_port feed; // or else:
    ad_frame_source source;
    ad_detector_model *detector;
    ad_pad_finder *finder;
    ad_finder_settings settings;
    turn mounting;
    int64_t latency_us, period_us;
    timed_frame reading, finding;
    bool has_stepped, has_searcher, has_reader;
    pthread_t reader, searcher;
    // Under the lock, which is never held for longer than a swap.
    pthread_mutex_t lock;
    pthread_cond_t arrived;
    timed_frame waiting;
    bool is_waiting, closing;
    ad_news news;
    camera_counts counts;
    ad_status status;
    ad_error error;
};

static void publish(onboard_camera *camera, pad_sighting sighting, int64_t exposed_us) {
    sighting.position = turn_about_z(sighting.position, camera->mounting);
    pthread_mutex_lock(&camera->lock);
    camera->news = (ad_news){AD_NEW_FRAME, exposed_us, sighting, false};
    camera->counts.frames++;
    camera->counts.sightings += sighting.valid;
    pthread_mutex_unlock(&camera->lock);
}

static void fail(onboard_camera *camera, ad_status status, const ad_error *error) {
    pthread_mutex_lock(&camera->lock);
    camera->news = (ad_news){.camera = AD_CAMERA_GONE};
    if (status != AD_OK && camera->status == AD_OK && !camera->closing) {
        camera->status = AD_FAIL(&camera->error, status, "%s", error->message);
    }
    pthread_mutex_unlock(&camera->lock);
}

static ad_status search(onboard_camera *camera, const timed_frame *frame, ad_error *error) {
    ad_found_pads found;
    AD_TRY(ad_match_calibration(&camera->settings.lens, frame->image.width, frame->image.height,
                                error));
    AD_TRY(ad_find_pads(camera->finder, &frame->image, &camera->settings, &found, error));
    camera->settings.follow = true;
    publish(camera, found.count > 0 ? ad_sighting_of(&found.items[0].pose) : (pad_sighting){},
            frame->exposed_us);
    return AD_OK;
}

static void swap_frames(timed_frame *a, timed_frame *b) {
    const timed_frame held = *a;
    *a = *b;
    *b = held;
}

static bool take_frame(onboard_camera *camera) {
    pthread_mutex_lock(&camera->lock);
    while (!camera->is_waiting && !camera->closing) {
        pthread_cond_wait(&camera->arrived, &camera->lock);
    }
    const bool goes_on = !camera->closing;
    swap_frames(&camera->waiting, &camera->finding);
    camera->is_waiting = false;
    pthread_mutex_unlock(&camera->lock);
    return goes_on;
}

static void *search_frames(void *context) {
    onboard_camera *camera = context;
    ad_error error;
    ad_status status = AD_OK;
    while (status == AD_OK && take_frame(camera)) {
        status = search(camera, &camera->finding, &error);
    }
    fail(camera, status, &error);
    return nullptr;
}

static void offer_frame(onboard_camera *camera) {
    pthread_mutex_lock(&camera->lock);
    swap_frames(&camera->reading, &camera->waiting);
    camera->counts.skipped += camera->is_waiting;
    camera->is_waiting = true;
    pthread_cond_signal(&camera->arrived);
    pthread_mutex_unlock(&camera->lock);
}

static void publish_record(onboard_camera *camera, const ad_feed_record *record,
                           int64_t exposed_us) {
    const vec3 position = vec3_splat(record->position_m);
    const bool is_sane = norm(position) < 1000 && position.z < 0 &&
                         record->bearing_sigma_rad >= 0 && record->bearing_sigma_rad < 1 &&
                         record->range_sigma_m >= 0 && record->range_sigma_m < 100;
    publish(camera,
            (pad_sighting){.valid = record->kind == AD_FEED_SIGHTING && is_sane,
                           .position = position,
                           .bearing_sigma_rad = record->bearing_sigma_rad,
                           .range_sigma_m = record->range_sigma_m},
            exposed_us);
}

static ad_status read_feed(onboard_camera *camera, bool *ended, ad_error *error) {
    ad_feed_record record;
    AD_TRY(ad_read_feed(&camera->feed, &record, &camera->reading.image, ended, error));
    if (*ended || record.kind == AD_FEED_TIME) {
        return AD_OK;
    }
    camera->reading.exposed_us = ad_now_us() - (record.now_us - record.exposed_us);
    if (record.kind == AD_FEED_FRAME) {
        offer_frame(camera);
    } else {
        publish_record(camera, &record, camera->reading.exposed_us);
    }
    return AD_OK;
}

// A camera's driver stamps its frames. Any other source is taken to be camera.latency_s late, and
// a file is played at camera.rate_hz.
static ad_status read_source(onboard_camera *camera, bool *ended, ad_error *error) {
    ad_frame_source *source = &camera->source;
    AD_TRY(ad_next_frame(source, error));
    *ended = source->ended;
    if (*ended) {
        return AD_OK;
    }
    camera->reading.exposed_us =
        source->captured_us ? source->captured_us : ad_now_us() - camera->latency_us;
    AD_TRY(ad_convert_image(&source->frame, source->frame.channels, &camera->reading.image, error));
    offer_frame(camera);
    if (source->kind != AD_RAW_FRAMES && !source->captured_us) {
        usleep(camera->period_us);
    }
    return AD_OK;
}

// It is cancelled while it waits for a frame, which AddressSanitizer takes badly with locals.
static void *read_frames(void *context) {
    onboard_camera *camera = context;
    static ad_error error;
    static bool ended;
    ad_status status = AD_OK;
    while (status == AD_OK && !ended) {
        status = (camera->feed.opened ? read_feed : read_source)(camera, &ended, &error);
    }
    fail(camera, status, &error);
    return nullptr;
}

static ad_status open_input(onboard_camera *camera, const camera_options *options,
                            const ad_camera_settings *stated, ad_error *error) {
    const bool is_feed = strncmp(options->video, "tcp:", strlen("tcp:")) == 0;
    ad_lens *lens = &camera->settings.lens;
    if (options->lockstep && !is_feed) {
        return AD_FAIL(error, AD_BAD_INPUT, "--lockstep needs a simulator: --video tcp:PORT");
    }
    if (!options->calibration && !is_feed) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "give --camera FILE, the calibration of the camera behind --video %s",
                       options->video);
    }
    *lens = ad_camera_lens(stated);
    AD_TRY(options->calibration ? ad_read_calibration(options->calibration, lens, error) : AD_OK);
    if (is_feed) {
        return ad_connect_feed(options->video, &camera->feed, error);
    }
    ad_raw_format raw = {lens->width, lens->height, options->pixels};
    AD_TRY(options->size ? parse_size_option(options->size, &raw.width, &raw.height, error)
                         : AD_OK);
    camera->source =
        (ad_frame_source){.input = options->video,
                          .raw = raw,
                          .channels = ad_detector_model_info(camera->detector)->channels};
    return ad_open_frames(&camera->source, error);
}

ad_status open_camera(const camera_options *options, const ad_landing_model *model,
                      onboard_camera **camera, ad_error *error) {
    const ad_camera_settings *stated = &model->settings.camera;
    double turn_deg = 0;
    AD_TRY(parse_number_option("camera-turn-deg", options->turn_deg, -360, 360, &turn_deg, error));
    onboard_camera *made = *camera = calloc(1, sizeof *made);
    if (!made) {
        return AD_OUT_OF_MEMORY(error);
    }
    pthread_mutexattr_t inheriting;
    pthread_mutexattr_init(&inheriting);
    pthread_mutexattr_setprotocol(&inheriting, PTHREAD_PRIO_INHERIT);
    pthread_mutex_init(&made->lock, &inheriting);
    pthread_cond_init(&made->arrived, nullptr);
    made->mounting = turn_of((float)turn_deg * AD_RAD_PER_DEG);
    made->latency_us = llroundf(1e6f * stated->latency_s);
    made->period_us = llroundf(1e6f / stated->rate_hz);
    made->settings.size_m = model->settings.deck.pad_size_m;
    AD_TRY(
        ad_load_detector(&(ad_detector_paths){.model = stated->detector}, &made->detector, error));
    AD_TRY(ad_pad_finder_create(made->detector, &made->finder, error));
    AD_TRY(open_input(made, options, stated, error));
    if (options->lockstep) {
        return AD_OK;
    }
    made->has_searcher = pthread_create(&made->searcher, nullptr, search_frames, made) == 0;
    made->has_reader =
        made->has_searcher && pthread_create(&made->reader, nullptr, read_frames, made) == 0;
    return made->has_reader ? AD_OK : AD_FAIL(error, AD_FAILED, "cannot start a thread");
}

ad_status close_camera(onboard_camera *camera, camera_counts *counts, ad_error *error) {
    if (!camera) {
        return AD_OK;
    }
    if (camera->has_searcher) {
        pthread_mutex_lock(&camera->lock);
        camera->closing = true;
        pthread_cond_signal(&camera->arrived);
        pthread_mutex_unlock(&camera->lock);
        if (camera->has_reader) {
            pthread_cancel(camera->reader);
            pthread_join(camera->reader, nullptr);
        }
        pthread_join(camera->searcher, nullptr);
    }
    const ad_status status = camera->status;
    if (status != AD_OK) {
        *error = camera->error;
    }
    *counts = camera->counts;
    ad_close_port(&camera->feed);
    ad_close_frames(&camera->source);
    ad_pad_finder_destroy(camera->finder);
    ad_detector_model_free(camera->detector);
    ad_free_image(&camera->reading.image);
    ad_free_image(&camera->waiting.image);
    ad_free_image(&camera->finding.image);
    free(camera);
    return status;
}

ad_news camera_news(onboard_camera *camera) {
    pthread_mutex_lock(&camera->lock);
    ad_news news = camera->news;
    news.stop = camera->status != AD_OK;
    camera->news.camera = AD_NO_FRAME;
    pthread_mutex_unlock(&camera->lock);
    return news;
}

bool next_lockstep(onboard_camera *camera, int64_t *now_us) {
    enum { STALLED_MS = 10000 };
    const int64_t start_us = 10000000; // since a time of 0 stands for never
    if (camera->has_stepped && !ad_write_feed_answer(&camera->feed)) {
        return false;
    }
    camera->has_stepped = true;
    // A simulator may stand still for as long as it likes, unless we have been told to stop.
    for (sigset_t pending; !ad_await_port(&camera->feed, STALLED_MS);) {
        if (sigpending(&pending) == 0 && !sigisemptyset(&pending)) {
            return false;
        }
    }
    ad_feed_record record;
    ad_error error;
    bool ended = false;
    ad_status status = ad_read_feed(&camera->feed, &record, &camera->reading.image, &ended, &error);
    if (status != AD_OK || ended) {
        fail(camera, status, &error);
        return false;
    }
    *now_us = start_us + record.now_us;
    camera->reading.exposed_us = start_us + record.exposed_us;
    if (record.kind == AD_FEED_FRAME) {
        status = search(camera, &camera->reading, &error);
    } else if (record.kind != AD_FEED_TIME) {
        publish_record(camera, &record, camera->reading.exposed_us);
    }
    if (status != AD_OK) {
        fail(camera, status, &error);
    }
    return true;
}
