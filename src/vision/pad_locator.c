#include "vision/pad_locator.h"

#include "core/error.h"
#include "vision/pad_search.h"
#include "vision/shadow.h"
#include "vision/verification.h"

// Alignment starts on a pad that is shrunk to at most the first span, where it converges from
// further away, and ends at the second. Smaller pads stay at full resolution.
enum { COARSE_SPAN = 36, FINE_SPAN = AD_PATCH_SPAN, COARSE_STEPS = 10, FINE_STEPS = 6 };
enum { MIDDLE_SPAN = 72, MIDDLE_ABOVE_STEP = 13 };
#define SMALLEST_BOX_PX 8
// In a smaller box, the search finds whatever libapriltag would.
#define SMALLEST_BOX_FOR_TAGS_PX 80

ad_status ad_make_pad_locator(ad_pad_locator *locator, ad_error *error) {
    *locator = (ad_pad_locator){};
    AD_TRY(ad_make_pad_template(&locator->template, error));
    AD_TRY(ad_make_patch(&locator->patch, error));
    return ad_tag_reader_create(&locator->tags, error);
}

void ad_free_pad_locator(ad_pad_locator *locator) {
    ad_free_pad_template(&locator->template);
    ad_free_patch(&locator->patch);
    ad_tag_reader_destroy(locator->tags);
}

static bool is_usable(ad_box box) {
    return box.width >= SMALLEST_BOX_PX && box.height >= SMALLEST_BOX_PX;
}

// Sets `shaded` if it took a shadow out.
static bool align_at(ad_pad_locator *locator, int span, int max_steps, ad_alignment *fit,
                     bool *shaded) {
    const ad_box box = ad_disc_bounds(&locator->lens, &fit->to_rays, 1, 0);
    if (!is_usable(box)) {
        return false;
    }
    ad_place_patch(&locator->patch, &locator->lens, box, span);
    ad_ask_for_pixels(&locator->supplier, ad_patch_in_frame(&locator->patch));
    ad_fill_patch(&locator->patch, locator->frame);
    *shaded = ad_lift_shadow(&locator->template, &locator->patch, fit);
    return ad_align(&locator->template, &locator->patch, max_steps, fit);
}

// Large pixels hide the blur, and from too much blur a fit does not come back.
static void forget_blur(const ad_patch *patch, const ad_alignment *start, ad_alignment *fit) {
    for (int k = 0; k < 3 && patch->step > 2; k++) {
        fit->spread_px2[k] = 0.5f * start->spread_px2[k];
    }
}

static bool refine(ad_pad_locator *locator, ad_alignment *fit) {
    const ad_alignment start = *fit;
    bool shaded = false;
    // A shadow's edge is placed better once the pad is.
    if (!align_at(locator, COARSE_SPAN, COARSE_STEPS, fit, &shaded) ||
        (shaded && !align_at(locator, COARSE_SPAN, COARSE_STEPS, fit, &shaded)) ||
        !(fit->trusted || ad_is_promising(&locator->template, &locator->patch, fit))) {
        return false;
    }
    forget_blur(&locator->patch, &start, fit);
    // The small tags, which pin down a near pad, were too small to see.
    if (locator->patch.step > MIDDLE_ABOVE_STEP) {
        if (!align_at(locator, MIDDLE_SPAN, COARSE_STEPS, fit, &shaded)) {
            return false;
        }
        forget_blur(&locator->patch, &start, fit);
    }
    return align_at(locator, FINE_SPAN, FINE_STEPS, fit, &shaded) &&
           ad_verify(&locator->template, &locator->patch, fit);
}

// Trust is only for a pad that has kept its size and its turn, which a cut in a video does not.
static bool resembles(const ad_alignment *fit, const ad_homography *last) {
    const float growth = ad_apparent_radius(&fit->to_rays) / ad_apparent_radius(last);
    const float turned = wrap_angle(ad_apparent_heading(&fit->to_rays) - ad_apparent_heading(last));
    return growth > 0.75f && growth < 1.33f && absolute(turned) < 0.4f;
}

bool ad_follow_pad(ad_pad_locator *locator, ad_alignment *fit) {
    const ad_homography last = fit->to_rays;
    fit->trusted = true;
    return refine(locator, fit) && resembles(fit, &last);
}

// `last` is where the pad was in the frame before, or nullptr.
static bool try_guesses(ad_pad_locator *locator, ad_box box, bool slanting,
                        const ad_homography *last, ad_alignment *fit) {
    const ad_search search = {&locator->template, locator->frame, &locator->lens, box, slanting};
    ad_homography guesses[AD_MAX_GUESSES];
    const int count = ad_search_box(&search, &locator->patch, guesses);
    for (int i = 0; i < count; i++) {
        *fit = ad_start_alignment(&guesses[i]);
        fit->trusted = last && resembles(fit, last);
        if (refine(locator, fit) && (!fit->trusted || resembles(fit, last))) {
            return true;
        }
    }
    return false;
}

static bool try_tags(ad_pad_locator *locator, ad_box box, ad_alignment *fit) {
    ad_homography to_rays;
    if (lesser(box.width, box.height) < SMALLEST_BOX_FOR_TAGS_PX ||
        !ad_read_pad_tags(locator->tags, locator->frame, &locator->lens, box, &to_rays)) {
        return false;
    }
    *fit = ad_start_alignment(&to_rays);
    fit->trusted = true;
    return refine(locator, fit);
}

static ad_box within_frame(const ad_image *frame, ad_box box) {
    const float left = greater(box.left, 0), top = greater(box.top, 0);
    return (ad_box){left, top, lesser(box.left + box.width, frame->width) - left,
                    lesser(box.top + box.height, frame->height) - top};
}

bool ad_locate_in_box(ad_pad_locator *locator, ad_box box, bool likely, ad_alignment *fit) {
    const ad_box seen = within_frame(locator->frame, box);
    return is_usable(seen) && (try_guesses(locator, seen, false, nullptr, fit) ||
                               (likely && (try_guesses(locator, seen, true, nullptr, fit) ||
                                           try_tags(locator, seen, fit))));
}

bool ad_recover_pad(ad_pad_locator *locator, ad_alignment *fit) {
    static const int8_t around[][2] = {{0, 0}, {1, 0},  {-1, 0}, {0, 1},  {0, -1},
                                       {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
    const ad_homography before = fit->to_rays;
    const ad_box last = ad_disc_bounds(&locator->lens, &fit->to_rays, 1, 0);
    if (last.height > 0.9f * locator->frame->height) {
        return ad_locate_in_box(locator, last, true, fit);
    }
    for (size_t i = 0; i < sizeof around / sizeof *around; i++) {
        ad_box box = last;
        box.left += 0.27f * last.width * around[i][0];
        box.top += 0.27f * last.height * around[i][1];
        box = within_frame(locator->frame, box);
        if (is_usable(box) && try_guesses(locator, box, false, &before, fit)) {
            return true;
        }
    }
    return false;
}
