#include "vision/alignment.h"

#include <math.h>

enum { N = AD_UNKNOWNS };

// The variance of the patch's own smoothing, and the most blur that its margin has room for.
#define SMOOTHING_PX2 0.35f
#define MAX_OPTICS_PX2 9.0f
#define MAX_STREAK_PX2 27.0f
// Smoothing makes about this many neighbouring residuals alike.
#define PIXELS_PER_SAMPLE 10.0
#define SETTLED_PX 0.03f

ad_alignment ad_start_alignment(const ad_homography *to_rays) {
    return (ad_alignment){
        .to_rays = *to_rays, .spread_px2 = {1, 0, 1}, .tones = {0.6f, 0.3f}, .outside = 0.2f};
}

float ad_apparent_radius(const ad_homography *to_rays) {
    const float (*m)[3] = to_rays->m;
    const vec2 centre = map_point(to_rays, (vec2){0, 0});
    const float area = (m[0][0] - centre.x * m[2][0]) * (m[1][1] - centre.y * m[2][1]) -
                       (m[0][1] - centre.x * m[2][1]) * (m[1][0] - centre.y * m[2][0]);
    return sqrtf(area) / m[2][2]; // NaN for a mirror image
}

float ad_apparent_heading(const ad_homography *to_rays) {
    const vec2 centre = map_point(to_rays, (vec2){0, 0});
    return atan2f(centre.x * to_rays->m[2][1] - to_rays->m[0][1],
                  to_rays->m[1][1] - centre.y * to_rays->m[2][1]);
}

// A covariance as a round part and a streak.
typedef struct spread {
    float round, streak;
    turn direction;
} spread;

static spread split_spread(const float covariance[3], int step) {
    const float per_pixel = 1.0f / (float)(step * step);
    const float mean = 0.5f * (covariance[0] + covariance[2]) * per_pixel;
    const float uneven = 0.5f * (covariance[0] - covariance[2]);
    const float half_gap = hypotf(uneven, covariance[1]) * per_pixel;
    const float round = clamp(mean - half_gap, -0.5f * SMOOTHING_PX2, MAX_OPTICS_PX2);
    return (spread){round, clamp(mean + half_gap - round, 0, MAX_STREAK_PX2),
                    turn_of(0.5f * angle_of(covariance[1], uneven))};
}

static void join_spread(spread s, int step, float covariance[3]) {
    const float area = (float)(step * step);
    covariance[0] = area * (s.round + s.streak * square(s.direction.cos));
    covariance[1] = area * s.streak * s.direction.cos * s.direction.sin;
    covariance[2] = area * (s.round + s.streak * square(s.direction.sin));
}

ad_view ad_view_in(const ad_patch *patch, const ad_alignment *fit) {
    const spread s = split_spread(fit->spread_px2, patch->step);
    const float length = sqrtf(12 * s.streak + 0.5f);
    const ad_blur blur = {sqrtf(s.round + SMOOTHING_PX2), length * s.direction.cos,
                          length * s.direction.sin};
    return (ad_view){fit->to_rays, fit->outside, blur};
}

static ad_homography warped(const ad_homography *to_rays, const ad_linearisation *at,
                            const double *by) {
    const ad_homography from_units = {
        {{at->reach, 0, at->middle[0]}, {0, at->reach, at->middle[1]}, {0, 0, 1}}};
    const ad_homography to_units = ad_invert_homography(&from_units);
    const ad_homography warp = {
        {{1 + by[0], by[1], by[2]}, {by[3], 1 + by[4], by[5]}, {by[6], by[7], 1}}};
    ad_homography h = ad_chain_homographies(to_rays, &to_units);
    h = ad_chain_homographies(&h, &warp);
    return ad_chain_homographies(&h, &from_units);
}

// A small pad shows no perspective to speak of, and cannot have more than its size allows.
static void restrain_perspective(const ad_homography *to_rays, const ad_linearisation *at,
                                 double variance, ad_normal_equations *equations) {
    const double weight = variance / square(0.6f * ad_apparent_radius(to_rays));
    const float (*m)[3] = to_rays->m;
    for (int axis = 0; axis < 2; axis++) {
        const double lean = m[2][axis] / m[2][2];
        double slopes[2];
        for (int k = 0; k < 2; k++) {
            slopes[k] = (m[k][axis] - lean * m[k][2]) / (at->reach * m[2][2]);
            equations->sums[N][6 + k] -= weight * slopes[k] * lean;
            for (int j = 0; j <= k; j++) {
                equations->sums[6 + k][6 + j] += weight * slopes[k] * slopes[j];
            }
        }
    }
}

// Shortens the steps of what the patch says little about.
static void damp(double variance, ad_normal_equations *equations) {
    static const double likely_step[N] = {0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2,
                                          1,   1,   1,   1,   1,   0.2, 0.5};
    for (int k = 0; k < N; k++) {
        equations->sums[k][k] += variance / (likely_step[k] * likely_step[k]);
    }
}

// Cholesky's, in place. The residual's row becomes the solution of the forward substitution.
static bool factorise(double l[N + 1][N + 1]) {
    for (int k = 0; k < N; k++) {
        for (int row = k; row <= N; row++) {
            double sum = l[row][k];
            for (int j = 0; j < k; j++) {
                sum -= l[row][j] * l[k][j];
            }
            if (row == k && !(sum > 0)) {
                return false;
            }
            l[row][k] = row == k ? sqrt(sum) : sum / l[k][k];
        }
    }
    return true;
}

static void substitute_back(const ad_normal_equations *factor, double *x) {
    for (int k = N - 1; k >= 0; k--) {
        for (int row = k + 1; row < N; row++) {
            x[k] -= factor->sums[row][k] * x[row];
        }
        x[k] /= factor->sums[k][k];
    }
}

static void take_step(const ad_patch *patch, const ad_linearisation *at, const double *step,
                      ad_alignment *fit) {
    fit->to_rays = warped(&fit->to_rays, at, step);
    for (int k = 0; k < 3; k++) {
        fit->spread_px2[k] += square(patch->step) * clamp(step[AD_SPREAD + k], -4, 4);
    }
    join_spread(split_spread(fit->spread_px2, patch->step), patch->step, fit->spread_px2);
    // The gain is found anew at each step, so its change goes into the offset.
    const float contrast = clamp(1 + step[AD_GAIN], 0.5f, 2);
    fit->tones.offset = clamp(fit->tones.offset + step[AD_OFFSET] / contrast, 0.03f, 8);
    fit->tones.curve = clamp(fit->tones.curve + step[AD_CURVE], -0.3f, 1);
    fit->outside = clamp(fit->outside + step[AD_OUTSIDE], -0.4f, 1.3f);
}

// The covariance is the inverse of L L', so the columns of L' inverted are independent errors.
// Factorising their sum once more leaves eight that move the warp.
static void list_errors(const ad_normal_equations *factor, const ad_linearisation *at,
                        double variance, ad_alignment *fit) {
    double covariance[N + 1][N + 1] = {{}};
    for (int k = 0; k < N; k++) {
        double column[N] = {};
        column[k] = sqrt(variance);
        substitute_back(factor, column);
        for (int i = 0; i < N * N; i++) {
            covariance[i / N][i % N] += column[i / N] * column[i % N];
        }
    }
    factorise(covariance);
    for (int k = 0; k < AD_WARP_COUNT; k++) {
        double error[AD_WARP_COUNT] = {};
        for (int row = k; row < AD_WARP_COUNT; row++) {
            error[row] = covariance[row][k];
        }
        fit->errors[k] = warped(&fit->to_rays, at, error);
    }
}

void ad_weigh_patch(const ad_pad_template *template, ad_patch *patch, const ad_alignment *fit) {
    const ad_view view = ad_view_in(patch, fit);
    const ad_linearisation at = {.from_rays = ad_invert_homography(&fit->to_rays),
                                 .tones = fit->tones};
    ad_draw_in_patch(patch, &template->pad, &view, &patch->drawing);
    ad_widest_match_kernels()->weigh(patch, &at);
}

static void linearise(const ad_pad_template *template, ad_patch *patch, const ad_alignment *fit,
                      ad_linearisation *at, ad_normal_equations *equations) {
    const ad_match_kernels *kernels = ad_widest_match_kernels();
    const ad_view view = ad_view_in(patch, fit);
    const float blur_px =
        hypotf(view.blur.sigma_px, 0.2f * hypotf(view.blur.streak_x, view.blur.streak_y));
    const float radius_px = ad_apparent_radius(&fit->to_rays) * patch->lens.focal_x;
    // Close up, the UAV's own shadow cuts the pad into pieces. Letting the gain follow them would
    // let other things fit too, so it is only for a pad that is trusted.
    const bool patchy = fit->trusted && radius_px > 0.55f * patch->span;
    const int octaves = (patch->span < 56 ? 3 : 4) - patchy;
    at->from_rays = ad_invert_homography(&fit->to_rays);
    at->tones = fit->tones;
    at->edge_width = 2.5f * blur_px / radius_px;
    ad_weigh_patch(template, patch, fit);
    ad_smooth_plane(patch, patch->gain, octaves);
    ad_smooth_plane(patch, patch->energy, octaves);
    kernels->linearise(patch, at, equations);
}

// The most that a warp moves anything in the patch, near enough.
static float movement_px(const ad_patch *patch, const double *step) {
    double sum = 0;
    for (int k = 0; k < AD_WARP_COUNT; k++) {
        sum += step[k] * step[k];
    }
    return 0.5f * patch->span * sqrt(sum);
}

bool ad_align(const ad_pad_template *template, ad_patch *patch, int max_steps, ad_alignment *fit) {
    const int middle = patch->rays.height / 2 * patch->rays.width + patch->rays.width / 2;
    const float first_radius = ad_apparent_radius(&fit->to_rays);
    ad_linearisation at = {.middle = {patch->rays.x[middle], patch->rays.y[middle]},
                           .reach = 0.5f * patch->span / patch->lens.focal_x,
                           .outlier = 1};
    for (int steps = 1;; steps++) {
        ad_normal_equations equations;
        linearise(template, patch, fit, &at, &equations);
        const double mean_square = equations.sums[N][N] / equations.pixels + 1e-7;
        const double variance = PIXELS_PER_SAMPLE * mean_square;
        restrain_perspective(&fit->to_rays, &at, variance, &equations);
        damp(variance, &equations);
        if (equations.pixels < 30 || !factorise(equations.sums)) {
            return false;
        }
        double *step = equations.sums[N];
        substitute_back(&equations, step);
        take_step(patch, &at, step, fit);
        const float growth = ad_apparent_radius(&fit->to_rays) / first_radius;
        if (!(growth > 0.6f && growth < 1.6f)) {
            return false;
        }
        at.outlier = 2 * sqrt(mean_square);
        const bool settled = movement_px(patch, step) < SETTLED_PX && fabs(step[AD_GAIN]) < 0.03;
        if (steps == max_steps || settled) {
            list_errors(&equations, &at, variance, fit);
            return true;
        }
    }
}
