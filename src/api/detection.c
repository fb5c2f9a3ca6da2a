// The host API: finding the pad.
#include "api/shared.h"
#include "files/calibration_file.h"
#include "files/detector_file.h"
#include "files/image_file.h"
#include "vision/pad.h"
#include "vision/pad_finder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct ad_pad_detector {
    ad_detector_model *model;
    ad_pad_finder *finder;
    ad_finder_settings settings;
    bool calibrated, sized;
    ad_lens calibration;
    ad_image frame;
    ad_seen_pad seen[AD_MAX_PADS];
};

static ad_status set_up(const ad_detector_options *options, ad_pad_detector *detector,
                        ad_error *error) {
    const float size_m = options->pad_size_m;
    if (size_m != 0 && !(size_m >= 0.001f && size_m <= 100)) {
        return AD_FAIL(error, AD_BAD_INPUT, "pad_size_m: expected 0.001 to 100, got %g", size_m);
    }
    if (!(options->threshold >= 0 && options->threshold <= 1)) {
        return AD_FAIL(error, AD_BAD_INPUT, "threshold: expected 0 to 1, got %g",
                       options->threshold);
    }
    detector->settings = (ad_finder_settings){.size_m = size_m > 0 ? size_m : AD_DEFAULT_PAD_SIZE_M,
                                              .threshold = options->threshold};
    detector->calibrated = options->camera != nullptr;
    AD_TRY(options->camera ? ad_read_calibration(options->camera, &detector->calibration, error)
                           : AD_OK);
    const ad_detector_paths paths = {options->model, options->cfg, options->names};
    AD_TRY(ad_load_detector(&paths, &detector->model, error));
    detector->sized = size_m > 0 || ad_detector_model_info(detector->model)->built_in_pad;
    return ad_pad_finder_create(detector->model, &detector->finder, error);
}

ad_status ad_open_detector(const ad_detector_options *options, ad_pad_detector **detector,
                           ad_error *error) {
    AD_USE_C_LOCALE;
    *detector = calloc(1, sizeof **detector);
    const ad_status status =
        *detector ? set_up(options, *detector, error) : AD_OUT_OF_MEMORY(error);
    if (status != AD_OK) {
        ad_close_detector(*detector);
        *detector = nullptr;
    }
    return status;
}

void ad_close_detector(ad_pad_detector *detector) {
    if (detector) {
        ad_free_image(&detector->frame);
        ad_pad_finder_destroy(detector->finder);
        ad_detector_model_free(detector->model);
    }
    free(detector);
}

static ad_seen_pad describe(const ad_pad_detector *detector, const ad_found_pad *pad) {
    const ad_detection *found = &pad->detection;
    const ad_pad_pose *pose = &pad->pose;
    const ad_box box = found->box_px;
    const bool placed = detector->calibrated && detector->sized;
    ad_seen_pad seen = {
        .class_index = found->class_index,
        .name = ad_detector_model_info(detector->model)->class_names[found->class_index],
        .score = found->score,
        .box_px = {box.left, box.top, box.width, box.height},
        .centre_px = {pose->centre_px[0], pose->centre_px[1]},
        .heading_rad = pose->oriented ? pose->heading_rad : NAN,
        .bearing_rad = {NAN, NAN},
    };
    if (detector->calibrated) {
        ad_find_bearing(pose, seen.bearing_rad);
    }
    for (int i = 0; i < 3; i++) {
        seen.position_m[i] = placed ? pose->position_m[i] : NAN;
        for (int k = 0; k < 3; k++) {
            seen.covariance_m2[i][k] = placed ? pose->covariance_m2[i][k] : NAN;
        }
    }
    return seen;
}

static ad_status search_frame(ad_pad_detector *detector, bool follows, ad_seen_pads *seen,
                              ad_error *error) {
    const ad_image *frame = &detector->frame;
    ad_finder_settings *settings = &detector->settings;
    ad_lens lens = ideal_lens(frame->width, frame->height, AD_ASSUMED_VIEW_RAD);
    if (detector->calibrated) {
        AD_TRY(ad_match_calibration(&detector->calibration, frame->width, frame->height, error));
        lens = detector->calibration;
    }
    settings->follow =
        follows && lens.width == settings->lens.width && lens.height == settings->lens.height;
    settings->lens = lens;
    ad_found_pads found;
    AD_TRY(ad_find_pads(detector->finder, frame, settings, &found, error));
    for (int i = 0; i < found.count; i++) {
        detector->seen[i] = describe(detector, &found.items[i]);
    }
    *seen = (ad_seen_pads){detector->seen, found.count};
    return AD_OK;
}

ad_status ad_detect_pixels(ad_pad_detector *detector, const uint8_t *pixels, int width, int height,
                           int channels, bool follows, ad_seen_pads *seen, ad_error *error) {
    if (channels != 1 && channels != 3) {
        return AD_FAIL(error, AD_BAD_INPUT, "expected 1 channel (grey) or 3 (RGB), got %d",
                       channels);
    }
    // The copy has the slack that vector loops read past the last pixel.
    AD_TRY(ad_shape_image(&detector->frame, width, height, channels, error));
    memcpy(detector->frame.pixels, pixels, ad_image_bytes(&detector->frame));
    return search_frame(detector, follows, seen, error);
}

ad_status ad_detect_file(ad_pad_detector *detector, const char *path, bool follows,
                         ad_seen_pads *seen, ad_error *error) {
    const int channels = ad_detector_model_info(detector->model)->channels;
    AD_TRY(ad_read_image(path, channels, &detector->frame, error));
    return search_frame(detector, follows, seen, error);
}
