#include "vision/verification.h"

#include <math.h>

// Anything round with a dark middle can be aligned to the ring and the square. So what counts is
// the part of the drawing that only the pad has, its code, and misfits are shares of that.
typedef struct limits {
    float misfit;       // anywhere on the pad
    float code_misfit;  // where the code is
    float code_shown;   // 1 if the code has the contrast that the rest of the pad has
    float significance; // of the code, in standard deviations of the noise
} limits;

// By whether the pad is trusted, and then by whether it is large and whole. It then has so many
// pixels on its code that a shadow or a leg may hide some.
static const limits limits_for[2][2] = {
    {{0.28f, 0.1f, 0.83f, 6.5f}, {1.0f, 0.15f, 0.85f, 6.5f}},
    {{0.5f, 0.15f, 0.8f, 4.5f}, {1.5f, 0.25f, 0.8f, 4.5f}},
};
#define LARGE_RADIUS_PX 35
#define LARGE_SHOWN 0.8f

// Past these, a fit has the freedom to match other things.
#define MAX_BLUR 0.15f // in the ring's radii
#define MAX_STREAK 0.6f
#define MAX_BLUR_PX 3        // of a patch that has been shrunk
#define MAX_OFFSET 4.0f      // black is then within 20% of white
#define MAX_SQUASH 2.1f      // the ratio of the ring's axes
#define MAX_PERSPECTIVE 1.3f // 1 is a pad seen edge on
#define LEAST_SHOWN 0.33f
// A near pad of which less than this shows has too few large cells in view, and its small tags
// must match too.
#define CLOSE_UP_SHOWN 0.5f
#define CLOSE_UP_RADIUS_PX 100
// The weights of a whole pad, per squared radius, and the pixels that smoothing makes alike.
#define WHOLE_PAD 2.72f
#define PIXELS_PER_SAMPLE 7

static ad_comparison compare_with(const ad_texture *rival, ad_patch *patch,
                                  const ad_alignment *fit) {
    const ad_view view = ad_view_in(patch, fit);
    ad_draw_in_patch(patch, rival, &view, &patch->rival);
    ad_comparison sums = ad_widest_match_kernels()->compare(patch, fit->tones);
    sums.noise = lesser(sums.noise, sums.residual);
    return sums;
}

// What noise does not explain of the residual, where the rival differs, over that difference.
static float local_misfit(const ad_comparison *c) {
    return (c->doubt - c->noise / c->pixels * c->difference) / c->sharpness;
}

static bool shows_code(const ad_comparison *code, const limits *limit) {
    return code->residual - code->noise < limit->misfit * code->difference &&
           local_misfit(code) < limit->code_misfit &&
           1 + code->lean / code->difference > limit->code_shown &&
           code->difference * code->pixels >
               square(limit->significance) * PIXELS_PER_SAMPLE * code->noise;
}

bool ad_is_promising(const ad_pad_template *template, ad_patch *patch, const ad_alignment *fit) {
    const ad_comparison code = compare_with(&template->plain, patch, fit);
    return code.residual < 2.5f * code.difference + 2 * code.noise || local_misfit(&code) < 0.6f;
}

// Whether a camera could see a flat circle so.
static bool is_plausible(const ad_homography *to_rays) {
    const float (*m)[3] = to_rays->m;
    const vec2 centre = map_point(to_rays, (vec2){0, 0});
    const float radius = ad_apparent_radius(to_rays) * m[2][2];
    float squares = 0; // of the two half axes
    for (int k = 0; k < 2; k++) {
        squares += square(m[0][k] - centre.x * m[2][k]) + square(m[1][k] - centre.y * m[2][k]);
    }
    return squares < (MAX_SQUASH + 1 / MAX_SQUASH) * square(radius) &&
           hypotf(m[2][0], m[2][1]) < MAX_PERSPECTIVE * radius;
}

static bool is_sharp(const ad_patch *patch, const ad_alignment *fit, float radius_px) {
    const ad_blur blur = ad_view_in(patch, fit).blur;
    const float streak_px = hypotf(blur.streak_x, blur.streak_y);
    return blur.sigma_px < MAX_BLUR * radius_px && streak_px < MAX_STREAK * radius_px &&
           (patch->step == 1 ||
            square(blur.sigma_px) + square(streak_px) / 12 < square(MAX_BLUR_PX));
}

bool ad_verify(const ad_pad_template *template, ad_patch *patch, const ad_alignment *fit) {
    const float radius_px = ad_apparent_radius(&fit->to_rays) * patch->lens.focal_x;
    if (fit->tones.offset > MAX_OFFSET || !is_plausible(&fit->to_rays) ||
        !is_sharp(patch, fit, radius_px)) {
        return false;
    }
    const ad_comparison code = compare_with(&template->plain, patch, fit);
    const float shown = code.pixels / (WHOLE_PAD * square(radius_px));
    const bool large = radius_px > LARGE_RADIUS_PX && shown > LARGE_SHOWN;
    if (!shows_code(&code, &limits_for[fit->trusted][large])) {
        return false;
    }
    if (shown > CLOSE_UP_SHOWN || radius_px * patch->step < CLOSE_UP_RADIUS_PX) {
        return shown > LEAST_SHOWN;
    }
    const ad_comparison tags = compare_with(&template->bare, patch, fit);
    return local_misfit(&tags) < (fit->trusted ? 0.4f : 0.2f) * sqrtf(shown);
}
