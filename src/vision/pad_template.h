// What frames are compared with. It is constant, and threads may share it.
#ifndef AD_VISION_PAD_TEMPLATE_H
#define AD_VISION_PAD_TEMPLATE_H

#include "vision/match.h"

enum { AD_POLAR_BLURS = 6 };

typedef struct ad_pad_template {
    ad_texture pad;
    // Rivals, which a real pad must match worse: the mean of its four quarter turns, which has its
    // ring and square but no code, and the pad without its small tags.
    ad_texture plain, bare;
    ad_polar_drawing *polar; // AD_POLAR_BLURS of them, the most blurred first
} ad_pad_template;

// Free it even after a failure.
ad_status ad_make_pad_template(ad_pad_template *template, ad_error *error);
void ad_free_pad_template(ad_pad_template *template);

// The polar drawing whose blur is nearest this standard deviation, in the ring's radii.
const ad_polar_drawing *ad_polar_drawing_for(const ad_pad_template *template, float blur);

#endif
