#include "cli/frame_search.h"

#include "core/error.h"
#include "files/calibration_file.h"
#include "files/file.h"
#include "files/image_file.h"
#include "vision/annotation.h"
#include "vision/pad.h"

#include <inttypes.h>
#include <string.h>

static ad_status find(const search_plan *plan, ad_frame_source *source, frame_search *search,
                      ad_error *error) {
    const ad_image *frame = &source->frame;
    if (plan->calibration &&
        ad_match_calibration(plan->calibration, frame->width, frame->height, error) != AD_OK) {
        source->broken = true; // a stream's other frames have the same size
        return AD_FAIL(error, AD_BAD_INPUT, "%s: %s", source->path, error->message);
    }
    ad_finder_settings settings = plan->settings;
    settings.lens = plan->calibration
                        ? *plan->calibration
                        : ideal_lens(frame->width, frame->height, AD_ASSUMED_VIEW_RAD);
    settings.follow = ad_is_stream(source) && source->number > 0 && plan->tracks;
    AD_TRY(search->finder ? AD_OK : ad_pad_finder_create(plan->model, &search->finder, error));
    return ad_find_pads(search->finder, frame, &settings, &search->found, error);
}

// The running number keeps frames in order, and inputs of one name apart.
static ad_status save_picture(const search_plan *plan, const ad_frame_source *source,
                              int64_t number, frame_search *search, ad_error *error) {
    const char *base = source->kind == AD_RAW_FRAMES ? "frame" : basename(source->path);
    const char *dot = strrchr(base, '.');
    char name[NAME_MAX];
    snprintf(name, sizeof name, "%06" PRId64 "-%.*s.png", number,
             (int)lesser(200, dot ? (size_t)(dot - base) : strlen(base)), base);
    AD_TRY(ad_join_path(search->picture_path, plan->pictures, name, error));
    AD_TRY(ad_annotate(&source->frame, search->found, &search->picture, error));
    return ad_write_image(search->picture_path, &search->picture, error);
}

void search_frame(const search_plan *plan, ad_frame_source *source, int64_t number,
                  frame_search *search) {
    search->found = (ad_found_pads){};
    if (search->status == AD_OK) {
        search->status = find(plan, source, search, &search->error);
    }
    search->skipped = search->status == AD_BAD_INPUT;
    if (search->status == AD_OK && plan->pictures) {
        search->status = save_picture(plan, source, number, search, &search->error);
    }
}

void free_frame_search(frame_search *search) {
    ad_pad_finder_destroy(search->finder);
    ad_free_image(&search->picture);
}
