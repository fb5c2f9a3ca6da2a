// The pad finder and libapriltag on the same rendered 640x480 frames, with no tracking.
//
//     bench_vision speed    FRAMES [DAY_PHOTOS NIGHT_PHOTOS]
//     bench_vision accuracy FRAMES [DAY_PHOTOS NIGHT_PHOTOS]
//
// With folders of photographs, some frames have one in place of the rendered ground.
#include "core/error.h"
#include "files/detector_file.h"
#include "files/frame_source.h"
#include "vision/pad.h"
#include "vision/pad_finder.h"
#include "vision/sample_frame.h"

#include <apriltag/apriltag.h>
#include <apriltag/tag36h11.h>
#include <math.h>
#include <string.h>
#include <time.h>

// Neither training nor the choice of any threshold has used this seed.
enum { SEED = 2000003, MAX_PHOTOS = 64, MAX_FRAMES = 20000, SMALLEST_PAD_PX = 24 };

typedef struct tag_setting {
    float decimate, sigma;
} tag_setting;

// Full resolution first, then its default.
static const tag_setting settings[] = {{1, 0}, {2, 0}, {1.5f, 0}, {1, 0.8f}, {2, 0.8f}, {1, 1.3f}};
enum { SETTINGS = sizeof settings / sizeof *settings };

static ad_error error;
static ad_scenery scenery;
static ad_renderer renderer;
static ad_image photos[2][MAX_PHOTOS], frame, scratch;
static int photo_counts[2];
static ad_pad_finder *finder;
static apriltag_detector_t *tags;

static void require(ad_status status) {
    if (status != AD_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void load_photos(const char *folder, bool night) {
    ad_frame_source source = {.input = folder, .channels = 1};
    require(ad_open_frames(&source, &error));
    for (require(ad_next_frame(&source, &error)); !source.ended && source.number < MAX_PHOTOS;
         require(ad_next_frame(&source, &error))) {
        require(ad_convert_image(&source.frame, 1, &photos[night][photo_counts[night]++], &error));
    }
    ad_close_frames(&source);
}

static ad_sample_label render(int index, bool night, bool with_pad, bool on_photo) {
    ad_sample_request request = {SEED, 2 * index + night, 640, 480, night, with_pad, nullptr};
    if (on_photo && photo_counts[night] > 0) {
        request.background = &photos[night][index / 2 % photo_counts[night]];
    }
    ad_sample_label label;
    require(ad_render_sample(&scenery, &renderer, &request, &frame, &label, &error));
    return label;
}

static ad_found_pads find(const ad_sample_label *label) {
    const ad_finder_settings how = {.lens = label->lens, .size_m = AD_DEFAULT_PAD_SIZE_M};
    ad_found_pads found;
    require(ad_find_pads(finder, &frame, &how, &found, &error));
    return found;
}

// Any one of the pad's tags counts.
static bool read_tags(tag_setting setting) {
    require(ad_convert_image(&frame, 1, &scratch, &error)); // libapriltag blurs in place
    image_u8_t image = {scratch.width, scratch.height, scratch.width, scratch.pixels};
    tags->quad_decimate = setting.decimate;
    tags->quad_sigma = setting.sigma;
    zarray_t *found = apriltag_detector_detect(tags, &image);
    bool ours = false;
    for (int i = 0; i < zarray_size(found) * AD_PAD_TAG_COUNT; i++) {
        apriltag_detection_t *tag;
        zarray_get(found, i / AD_PAD_TAG_COUNT, &tag);
        ours |= tag->id == ad_pad_tags[i % AD_PAD_TAG_COUNT].id;
    }
    apriltag_detections_destroy(found);
    return ours;
}

// Each takes every frame in turn. One frame in five has no pad.
static void measure_speed(int frames, bool night) {
    double seconds[3] = {}, slowest = 0;
    for (int i = 0; i < frames; i++) {
        const ad_sample_label label = render(i, night, i % 5 != 0, true);
        for (int entrant = 0; entrant < 3; entrant++) {
            const double start = cpu_seconds();
            if (entrant == 0) {
                find(&label);
                slowest = fmax(slowest, cpu_seconds() - start);
            } else {
                read_tags(settings[entrant - 1]);
            }
            seconds[entrant] += cpu_seconds() - start;
        }
    }
    printf("{\"ours\": %.1f, \"full\": %.1f, \"half\": %.1f, \"slowest_ms\": %.1f}",
           frames / seconds[0], frames / seconds[1], frames / seconds[2], 1e3 * slowest);
}

static int by_size(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

enum { CENTRE, RANGE, HEADING, RANGE_SIGMAS, ERRORS };

static void measure_errors(const ad_pad_pose *pose, const ad_sample_label *truth,
                           float errors[ERRORS]) {
    const float *p = truth->position_m, *f = truth->forward;
    const float heading = atan2f(f[0] - p[0] / p[2] * f[2], p[1] / p[2] * f[2] - f[1]);
    errors[CENTRE] =
        hypotf(pose->centre_px[0] - truth->centre_px[0], pose->centre_px[1] - truth->centre_px[1]);
    errors[RANGE] = fabsf(norm(vec3_splat(pose->position_m)) / norm(vec3_splat(p)) - 1);
    errors[HEADING] = fabsf(wrap_angle(pose->heading_rad - heading)) / AD_RAD_PER_DEG;
    errors[RANGE_SIGMAS] = fabsf(pose->position_m[2] - p[2]) / sqrtf(pose->covariance_m2[2][2]);
}

static void measure_accuracy(int frames, bool night) {
    static const char *const names[] = {"centre_px", "range", "heading_deg", "range_sigmas"};
    static float errors[ERRORS][MAX_FRAMES];
    int poses = 0, false_pads = 0, tag_misses[SETTINGS] = {};
    for (int i = 0, pads = 0; pads < frames; i++) {
        const ad_sample_label label = render(i, night, true, i % 2);
        if (label.diameter_px < SMALLEST_PAD_PX) {
            continue;
        }
        pads++;
        const ad_found_pads found = find(&label);
        false_pads += found.count;
        for (int k = 0; k < found.count; k++) {
            float e[ERRORS];
            measure_errors(&found.items[k].pose, &label, e);
            if (e[CENTRE] < 0.25f * label.diameter_px) {
                for (int kind = 0; kind < ERRORS; kind++) {
                    errors[kind][poses] = e[kind];
                }
                poses++;
                false_pads--;
                break;
            }
        }
        for (int k = 0; k < SETTINGS; k++) {
            tag_misses[k] += !read_tags(settings[k]);
        }
    }
    for (int i = 0; i < frames; i++) {
        const ad_sample_label label = render(2 * MAX_FRAMES + i, night, false, i % 2);
        false_pads += find(&label).count;
    }
    printf("{\"pads\": %d, \"missed\": %d, \"false_pads\": %d, \"p95\": {", frames, frames - poses,
           false_pads);
    for (int kind = 0; kind < ERRORS; kind++) {
        qsort(errors[kind], poses, sizeof(float), by_size);
        printf("%s\"%s\": %.4f", kind ? ", " : "", names[kind], errors[kind][poses * 95 / 100]);
    }
    printf("}, \"libapriltag_missed\": {");
    for (int k = 0; k < SETTINGS; k++) {
        printf("%s\"decimate %g, sigma %g\": %d", k ? ", " : "", settings[k].decimate,
               settings[k].sigma, tag_misses[k]);
    }
    printf("}}");
}

int main(int argc, char **argv) {
    const int frames = argc > 2 ? (int)strtol(argv[2], nullptr, 10) : 0;
    if ((argc != 3 && argc != 5) || frames < 1 || frames > MAX_FRAMES) {
        fputs("Usage: bench_vision speed|accuracy FRAMES [DAY_PHOTOS NIGHT_PHOTOS]\n", stderr);
        return 2;
    }
    ad_detector_model *model = nullptr;
    require(ad_load_detector(&(ad_detector_paths){}, &model, &error));
    require(ad_pad_finder_create(model, &finder, &error));
    require(ad_make_scenery(SEED, &scenery, &error));
    tags = apriltag_detector_create();
    apriltag_detector_add_family(tags, tag36h11_create());
    for (int night = 0; night < 2; night++) {
        if (argc == 5) {
            load_photos(argv[3 + night], night);
        }
        printf(night ? ", \"night\": " : "{\"day\": ");
        (strcmp(argv[1], "speed") == 0 ? measure_speed : measure_accuracy)(frames, night);
    }
    puts("}");
    return 0;
}
