#include "vision/pad_search.h"

#include <math.h>

// The box is shrunk to between this many pixels and twice as many.
enum { SPAN = 16 };
// A pad that spans six frames still shows enough.
#define LARGEST_RADIUS_IN_BOXES 3.0f
#define SIZE_STEP 1.11f
// A guess that correlates less than this never aligns to a pad.
#define LEAST_CORRELATION 0.4f
#define SURROUND 0.8f

typedef struct match {
    ad_ellipse ellipse;
    float radius, correlation;
    int turn;
} match;

// One axis of the box and the frame, in the patch's pixels.
typedef struct extent {
    float low, high, frame;
} extent;

typedef struct searcher {
    ad_spots spots;
    extent across, down;
    float size;
    match best[AD_MAX_GUESSES];
} searcher;

// A spot is the logarithm of its grey, less most of its surroundings', so that a shadow matters
// less.
static void list_spots(const ad_patch *patch, searcher *s) {
    for (int i = 0; i < patch->rays.width * patch->rays.height; i++) {
        patch->gain[i] = patch->valid[i] * patch->grey[i];
        patch->energy[i] = patch->valid[i];
    }
    ad_smooth_plane(patch, patch->gain, 3);
    ad_smooth_plane(patch, patch->energy, 3);
    ad_spots *spots = &s->spots;
    spots->count = 0;
    for (int y = AD_PATCH_MARGIN; y + patch->top < s->down.high; y++) {
        for (int x = AD_PATCH_MARGIN; x + patch->left < s->across.high; x++) {
            const int i = y * patch->rays.width + x;
            // Half of them, as on a chessboard, are enough after smoothing.
            if (patch->valid[i] > 0 && (patch->span < 20 || (x + y) % 2)) {
                spots->x[spots->count] = patch->left + x + 0.5f;
                spots->y[spots->count] = patch->top + y + 0.5f;
                spots->grey[spots->count++] =
                    logarithm(patch->grey[i] + 0.03f) -
                    SURROUND * logarithm(patch->gain[i] / patch->energy[i] + 0.03f);
            }
        }
    }
    for (; spots->count % AD_RASTER_GRAIN; spots->count++) {
        spots->x[spots->count] = spots->y[spots->count] = -1e4f;
    }
}

static bool alike(const searcher *s, const match *a, const match *b) {
    const int turns = (a->turn - b->turn + AD_TURNS + 2) % AD_TURNS;
    return turns <= 4 && fabsf(a->radius - b->radius) < 0.25f * a->radius &&
           hypotf(a->ellipse.x - b->ellipse.x, a->ellipse.y - b->ellipse.y) < 0.15f * s->size;
}

static void rank(searcher *s, const match *found) {
    int at = AD_MAX_GUESSES - 1;
    if (!(found->correlation > greater(LEAST_CORRELATION, s->best[at].correlation))) {
        return;
    }
    for (int i = at; i >= 0; i--) {
        at = alike(s, found, &s->best[i]) ? i : at;
    }
    if (found->correlation > s->best[at].correlation) {
        for (; at > 0 && found->correlation > s->best[at - 1].correlation; at--) {
            s->best[at] = s->best[at - 1];
        }
        s->best[at] = *found;
    }
}

// Lists the centres in the frame at which something `half` wide each way would give the box.
static int list_centres(const searcher *s, extent e, float half, float centres[2 * SPAN + 3]) {
    const float spacing = s->size / SPAN, slack = 0.1f * s->size + 0.5f;
    int count = 0;
    for (int i = -SPAN - 1; i <= SPAN + 1; i++) {
        const float centre = 0.5f * (e.low + e.high) + i * spacing;
        if (centre > -spacing && centre < e.frame + spacing &&
            fabsf(greater(centre - half, 0) - e.low) < slack &&
            fabsf(lesser(centre + half, e.frame) - e.high) < slack) {
            centres[count++] = centre;
        }
    }
    return count;
}

// Tries an ellipse whose short axis points along `slant` and is `squash` times the long one.
static void try_shape(searcher *s, const ad_polar_drawing *drawing, float radius, float squash,
                      turn slant) {
    const float more = 1 / squash - 1, less = 1 - squash * squash;
    const float skew = more * slant.cos * slant.sin / radius;
    match m = {.ellipse.to_disc = {{(1 + more * square(slant.cos)) / radius, skew},
                                   {skew, (1 + more * square(slant.sin)) / radius}},
               .radius = radius};
    float xs[2 * SPAN + 3], ys[2 * SPAN + 3];
    const int columns = list_centres(s, s->across, radius * root(1 - less * square(slant.cos)), xs);
    const int rows = list_centres(s, s->down, radius * root(1 - less * square(slant.sin)), ys);
    const ad_match_kernels *kernels = ad_widest_match_kernels();
    for (int i = 0; i < rows * columns; i++) {
        m.ellipse.x = xs[i % columns];
        m.ellipse.y = ys[i / columns];
        m.correlation = kernels->correlate(drawing, &s->spots, &m.ellipse, &m.turn);
        rank(s, &m);
    }
}

static void try_sizes(searcher *s, const ad_search *search) {
    const float largest = s->size * (search->slanting ? 1 : LARGEST_RADIUS_IN_BOXES);
    float radius = 0.5f * s->size / (SIZE_STEP * SIZE_STEP);
    while (radius < largest) {
        const ad_polar_drawing *drawing =
            ad_polar_drawing_for(search->template, greater(0.9f, s->size / 20) / radius);
        if (!search->slanting) {
            try_shape(s, drawing, radius, 1, turn_of(0));
        }
        for (int i = 0; i < 4 && search->slanting; i++) {
            try_shape(s, drawing, radius, 0.8f, turn_of(i * (AD_PI / 4)));
            try_shape(s, drawing, radius, 0.63f, turn_of(i * (AD_PI / 4) + AD_PI / 8));
        }
        radius *= SIZE_STEP;
    }
}

// Takes the lens for linear across the box.
static ad_homography to_rays_of(const searcher *s, const ad_lens *lens, const match *m) {
    const vec2 middle = {0.5f * (s->across.low + s->across.high),
                         0.5f * (s->down.low + s->down.high)};
    const float half = 0.25f * s->size;
    const vec2 ray = ray_of_pixel(lens, middle);
    const vec2 left = ray_of_pixel(lens, (vec2){middle.x - half, middle.y});
    const vec2 right = ray_of_pixel(lens, (vec2){middle.x + half, middle.y});
    const vec2 above = ray_of_pixel(lens, (vec2){middle.x, middle.y - half});
    const vec2 below = ray_of_pixel(lens, (vec2){middle.x, middle.y + half});
    const ad_homography offsets_to_rays = {
        {{(right.x - left.x) / (2 * half), (below.x - above.x) / (2 * half), ray.x},
         {(right.y - left.y) / (2 * half), (below.y - above.y) / (2 * half), ray.y},
         {0, 0, 1}}};
    const turn by = turn_of(m->turn * (2 * AD_PI / AD_TURNS));
    const ad_homography turning = {{{by.cos, -by.sin, 0}, {by.sin, by.cos, 0}, {0, 0, 1}}};
    const float x = middle.x - m->ellipse.x, y = middle.y - m->ellipse.y;
    const float *u = m->ellipse.to_disc[0], *v = m->ellipse.to_disc[1];
    const ad_homography to_disc = {
        {{u[0], u[1], u[0] * x + u[1] * y}, {v[0], v[1], v[0] * x + v[1] * y}, {0, 0, 1}}};
    const ad_homography to_drawing = ad_chain_homographies(&to_disc, &turning);
    const ad_homography to_offsets = ad_invert_homography(&to_drawing);
    return ad_chain_homographies(&to_offsets, &offsets_to_rays);
}

int ad_search_box(const ad_search *search, ad_patch *patch, ad_homography guesses[AD_MAX_GUESSES]) {
    const ad_box box = search->box;
    ad_place_patch(patch, search->lens, box, 2 * SPAN - 2);
    ad_fill_patch(patch, search->frame);
    const float step = (float)patch->step;
    searcher s = {
        .across = {box.left / step, (box.left + box.width) / step, search->frame->width / step},
        .down = {box.top / step, (box.top + box.height) / step, search->frame->height / step},
        .size = greater(box.width, box.height) / step};
    list_spots(patch, &s);
    try_sizes(&s, search);
    int count = 0;
    for (; count < AD_MAX_GUESSES && s.best[count].correlation > 0; count++) {
        guesses[count] = to_rays_of(&s, &patch->lens, &s.best[count]);
    }
    return count;
}
