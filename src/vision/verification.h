// Decides whether an aligned drawing shows the pad, or something that merely looks like it.
#ifndef AD_VISION_VERIFICATION_H
#define AD_VISION_VERIFICATION_H

#include "vision/alignment.h"

// Call it straight after ad_align(). A trusted pad needs to show less of itself.
bool ad_verify(const ad_pad_template *template, ad_patch *patch, const ad_alignment *fit);

// A quick test, for whether a coarse alignment is worth refining.
bool ad_is_promising(const ad_pad_template *template, ad_patch *patch, const ad_alignment *fit);

#endif
