// From a box or a guess to a verified alignment of the built-in pad.
#ifndef AD_VISION_PAD_LOCATOR_H
#define AD_VISION_PAD_LOCATOR_H

#include "vision/alignment.h"
#include "vision/pixel_supplier.h"
#include "vision/tag_reader.h"

// One for each thread.
typedef struct ad_pad_locator {
    ad_pad_template template;
    ad_patch patch;
    ad_tag_reader *tags;
    // Set these for each frame.
    const ad_image *frame; // grey
    ad_lens lens;
    ad_pixel_supplier supplier; // asked while following; a box's pixels must be there already
} ad_pad_locator;

// Free it even after a failure.
ad_status ad_make_pad_locator(ad_pad_locator *locator, ad_error *error);
void ad_free_pad_locator(ad_pad_locator *locator);

// Looks for the pad in a box, and tries harder if it is `likely` to be there.
bool ad_locate_in_box(ad_pad_locator *locator, ad_box box, bool likely, ad_alignment *fit);

// Moves the last frame's alignment onto the pad, which must be within a tenth of its size.
bool ad_follow_pad(ad_pad_locator *locator, ad_alignment *fit);

// Searches around the last frame's alignment, for a pad that has moved further.
bool ad_recover_pad(ad_pad_locator *locator, ad_alignment *fit);

#endif
