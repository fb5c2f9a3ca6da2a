// Takes the edge of a shadow out of a patch. Alignment allows for light that changes slowly across
// the pad, but sunlight can change more at one edge than ink differs from paper.
#ifndef AD_VISION_SHADOW_H
#define AD_VISION_SHADOW_H

#include "vision/alignment.h"

// If a straight edge explains much of how the patch differs from the drawing, brightens its dark
// side and returns true.
bool ad_lift_shadow(const ad_pad_template *template, ad_patch *patch, const ad_alignment *fit);

#endif
