#include "vision/pad_finder.h"

#include "core/error.h"
#include "vision/pad_locator.h"

#include <stdlib.h>
#include <string.h>

// Verification removes false boxes, so the network may propose doubtful ones. Only likely ones get
// the slower searches.
#define PROPOSAL_SCORE 0.03f
#define LIKELY_SCORE 0.25f
// A frame's work ends after this many doubtful boxes have failed.
enum { MAX_FAILURES = 4 };
// While pads are being followed, the network looks for more in one frame of this many.
enum { FRAMES_PER_LOOK = 15 };

typedef struct track {
    ad_alignment fit;
    vec2 motion;  // of its centre's ray, since the frame before
    float growth; // of its size, likewise
    float score;
} track;

struct ad_pad_finder {
    const ad_detector_info *model;
    ad_detector *detector;
    ad_pad_locator locator;
    ad_image grey;
    ad_found_pad found[AD_MAX_PADS];
    track tracks[AD_MAX_PADS], lost[AD_MAX_PADS];
    int count, lost_count, frames_since_look;
};

ad_status ad_pad_finder_create(const ad_detector_model *model, ad_pad_finder **finder,
                               ad_error *error) {
    ad_pad_finder *made = calloc(1, sizeof *made);
    if (!made) {
        return AD_OUT_OF_MEMORY(error);
    }
    made->model = ad_detector_model_info(model);
    ad_status status = ad_detector_create(model, &made->detector, error);
    if (status == AD_OK && made->model->built_in_pad) {
        status = ad_make_pad_locator(&made->locator, error);
    }
    if (status != AD_OK) {
        ad_pad_finder_destroy(made);
        return status;
    }
    *finder = made;
    return AD_OK;
}

void ad_pad_finder_destroy(ad_pad_finder *finder) {
    if (finder) {
        ad_detector_destroy(finder->detector);
        ad_free_pad_locator(&finder->locator);
        ad_free_image(&finder->grey);
        free(finder);
    }
}

static vec2 centre_of(const ad_alignment *fit) {
    return map_point(&fit->to_rays, (vec2){0, 0});
}

// Whether a ray meets a pad that has been found already.
static bool is_taken(const ad_pad_finder *finder, vec2 ray) {
    for (int i = 0; i < finder->count; i++) {
        const ad_homography from_rays = ad_invert_homography(&finder->tracks[i].fit.to_rays);
        const vec2 at = map_point(&from_rays, ray);
        if (square(at.x) + square(at.y) < 1) {
            return true;
        }
    }
    return false;
}

static void add_pad(ad_pad_finder *finder, const ad_finder_settings *settings, const track *pad,
                    bool followed) {
    if (finder->count == AD_MAX_PADS || is_taken(finder, centre_of(&pad->fit))) {
        return;
    }
    const ad_box box = ad_disc_bounds(&settings->lens, &pad->fit.to_rays, 1, 0);
    finder->tracks[finder->count] = *pad;
    finder->found[finder->count++] =
        (ad_found_pad){{.score = pad->score, .box_px = box},
                       ad_pose_of_alignment(&pad->fit, &settings->lens, settings->size_m),
                       followed};
}

// Expects each pad to move as it last did.
static void follow_tracks(ad_pad_finder *finder, const ad_finder_settings *settings) {
    const int count = settings->follow ? finder->count : 0;
    memcpy(finder->lost, finder->tracks, count * sizeof *finder->lost);
    finder->count = finder->lost_count = 0;
    for (int i = 0; i < count; i++) {
        const track last = finder->lost[i];
        const ad_homography shift = {{{1, 0, last.motion.x}, {0, 1, last.motion.y}, {0, 0, 1}}};
        track next = last;
        const ad_homography grow = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1 / (1 + last.growth)}}};
        const ad_homography grown = ad_chain_homographies(&grow, &last.fit.to_rays);
        next.fit.to_rays = ad_chain_homographies(&grown, &shift);
        if (ad_follow_pad(&finder->locator, &next.fit)) {
            const vec2 from = centre_of(&last.fit), to = centre_of(&next.fit);
            next.motion = (vec2){to.x - from.x, to.y - from.y};
            next.growth =
                ad_apparent_radius(&next.fit.to_rays) / ad_apparent_radius(&last.fit.to_rays) - 1;
            add_pad(finder, settings, &next, true);
        } else {
            finder->lost[finder->lost_count++] = last;
        }
    }
}

static bool try_box(ad_pad_finder *finder, const ad_finder_settings *settings, ad_box box,
                    float score) {
    const vec2 middle = {box.left + 0.5f * box.width, box.top + 0.5f * box.height};
    track pad = {.score = score};
    if (is_taken(finder, ray_of_pixel(&settings->lens, middle))) {
        return true;
    }
    if (!ad_locate_in_box(&finder->locator, box, score > LIKELY_SCORE, &pad.fit)) {
        return false;
    }
    add_pad(finder, settings, &pad, false);
    return true;
}

static ad_status look(ad_pad_finder *finder, const ad_image *frame,
                      const ad_finder_settings *settings, ad_error *error) {
    const float threshold = settings->threshold > 0 ? settings->threshold : PROPOSAL_SCORE;
    ad_detections boxes;
    AD_TRY(ad_detector_run(finder->detector, frame, threshold, &boxes, error));
    for (int i = 0, failures = 0; i < boxes.count; i++) {
        const ad_detection *box = &boxes.items[i];
        if (failures < (box->score > LIKELY_SCORE ? AD_MAX_PADS : MAX_FAILURES)) {
            failures += !try_box(finder, settings, box->box_px, box->score);
        }
    }
    // The network may miss a pad that has moved too far to be followed.
    for (track *lost = finder->lost; lost < finder->lost + finder->lost_count; lost++) {
        if (!is_taken(finder, centre_of(&lost->fit)) &&
            ad_recover_pad(&finder->locator, &lost->fit)) {
            add_pad(finder, settings, &(track){.fit = lost->fit, .score = lost->score}, true);
        }
    }
    finder->frames_since_look = 0;
    return AD_OK;
}

static ad_status find_built_in(ad_pad_finder *finder, const ad_image *frame,
                               const ad_finder_settings *settings, ad_error *error) {
    if (frame->channels != 1) {
        AD_TRY(ad_convert_image(frame, 1, &finder->grey, error));
        frame = &finder->grey;
    }
    finder->locator.frame = frame;
    finder->locator.lens = settings->lens;
    finder->locator.supplier = settings->supplier;
    follow_tracks(finder, settings);
    if (finder->count > 0 && finder->lost_count == 0 &&
        ++finder->frames_since_look < FRAMES_PER_LOOK) {
        return AD_OK;
    }
    ad_ask_for_pixels(&settings->supplier, (ad_box){0, 0, frame->width, frame->height});
    return look(finder, frame, settings, error);
}

static ad_status find_boxes(ad_pad_finder *finder, const ad_image *frame,
                            const ad_finder_settings *settings, ad_error *error) {
    const float threshold =
        settings->threshold > 0 ? settings->threshold : finder->model->threshold;
    ad_detections boxes;
    ad_ask_for_pixels(&settings->supplier, (ad_box){0, 0, frame->width, frame->height});
    AD_TRY(ad_detector_run(finder->detector, frame, threshold, &boxes, error));
    finder->count = boxes.count < AD_MAX_PADS ? boxes.count : AD_MAX_PADS;
    for (int i = 0; i < finder->count; i++) {
        finder->found[i] = (ad_found_pad){
            .detection = boxes.items[i],
            .pose = ad_pose_of_box(boxes.items[i].box_px, &settings->lens, settings->size_m)};
    }
    return AD_OK;
}

ad_status ad_find_pads(ad_pad_finder *finder, const ad_image *frame,
                       const ad_finder_settings *settings, ad_found_pads *found, ad_error *error) {
    if (frame->width != settings->lens.width || frame->height != settings->lens.height) {
        return AD_FAIL(error, AD_BAD_INPUT, "the frame is %dx%d, but the lens is for %dx%d",
                       frame->width, frame->height, settings->lens.width, settings->lens.height);
    }
    AD_TRY(
        (finder->model->built_in_pad ? find_built_in : find_boxes)(finder, frame, settings, error));
    *found = (ad_found_pads){finder->found, finder->count};
    return AD_OK;
}
