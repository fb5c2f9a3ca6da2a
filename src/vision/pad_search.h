// From a detector's box to first guesses of the pad's place, size and turn. The box may be loose,
// and may hold only the part of the pad that is in the frame.
#ifndef AD_VISION_PAD_SEARCH_H
#define AD_VISION_PAD_SEARCH_H

#include "vision/pad_template.h"

enum { AD_MAX_GUESSES = 3 };

typedef struct ad_search {
    const ad_pad_template *template;
    const ad_image *frame;
    const ad_lens *lens;
    ad_box box;    // inside the frame
    bool slanting; // whether to try ellipses, which are many, instead of circles
} ad_search;

// Correlates the box with the drawing at every place, size and turn that could have given it.
// Returns how many guesses there are; the best is first, and they differ from each other.
int ad_search_box(const ad_search *search, ad_patch *patch, ad_homography guesses[AD_MAX_GUESSES]);

#endif
