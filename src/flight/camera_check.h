// Checks the camera against GNSS before a descent is trusted to it. The two disagree about where
// the pad is, but must agree about how it moves. If its level motion comes out turned, the camera
// is mounted turned; if its height changes by the wrong factor, the pad is not its stated size.
#ifndef AD_FLIGHT_CAMERA_CHECK_H
#define AD_FLIGHT_CAMERA_CHECK_H

#include "flight/pad_filter.h"

// Running means, variances and covariances of two signals in a plane: what the camera gives, and
// what GNSS says that it should.
typedef struct paired_moments {
    real seen[2], expected[2];
    real seen_variance, expected_variance;
    real along, across; // the mean dot and cross products
} paired_moments;

typedef struct camera_check {
    real doubts; // frames in a row at which it has seemed turned
    real frames; // 0 starts the moments afresh
    paired_moments level, height;
    mask facing_right, sized_right;
    mask turned, wrong_size; // these two are final
} camera_check;

AD_INLINE void add_pair(paired_moments *moments, mask where, real share, const real seen[2],
                        const real expected[2]) {
    real s[2], e[2];
    for (int i = 0; i < 2; i++) {
        s[i] = pick(where, seen[i] - moments->seen[i], splat(0));
        e[i] = pick(where, expected[i] - moments->expected[i], splat(0));
        moments->seen[i] += share * s[i];
        moments->expected[i] += share * e[i];
    }
    const real kept = pick(where, 1.0f - share, splat(1));
    moments->seen_variance = kept * (moments->seen_variance + share * (s[0] * s[0] + s[1] * s[1]));
    moments->expected_variance =
        kept * (moments->expected_variance + share * (e[0] * e[0] + e[1] * e[1]));
    moments->along = kept * (moments->along + share * (s[0] * e[0] + s[1] * e[1]));
    moments->across = kept * (moments->across + share * (s[0] * e[1] - s[1] * e[0]));
}

// A refusal is final, so it takes more motion than a pass does.
AD_INLINE void judge_facing(camera_check *check, mask where) {
    const paired_moments *level = &check->level;
    const float most_turn = 0.36f; // the tangent of 20 degrees
    const mask related = where & (square(level->along) + square(level->across) >
                                  0.7f * level->seen_variance * level->expected_variance);
    const mask straight = absolute(level->across) < most_turn * level->along;
    const mask open = related & none_of(check->facing_right);
    const mask askew = open & none_of(straight) & (level->expected_variance > 0.6f * 0.6f);
    check->doubts = pick(where, pick(askew, check->doubts + 1.0f, splat(0)), check->doubts);
    check->turned |= check->doubts >= 60.0f;
    check->facing_right |= open & straight & (level->expected_variance > 0.3f * 0.3f);
}

// `span_m` is the least change of height that is to settle it.
AD_INLINE void judge_size(camera_check *check, mask where, float span_m) {
    const paired_moments *height = &check->height;
    const real variance = height->expected_variance + 1e-9f;
    const real slope = height->along / variance;
    const real scatter = greater(splat(0), height->seen_variance - slope * height->along);
    // Errors of the track last for some frames, so only every fourth counts as a new sample.
    const real sigma = root(4.0f * scatter / (variance * greater(splat(1), check->frames)));
    const real error = absolute(slope - 1.0f);
    check->sized_right |=
        where & (variance > square(splat(0.2f * span_m))) & (error + 2.0f * sigma < 0.16f);
    check->wrong_size |= where & none_of(check->sized_right) &
                         (variance > square(splat(0.35f * span_m))) &
                         (error - 3.0f * sigma > 0.14f);
}

AD_INLINE mask camera_trusted(const camera_check *check) {
    return check->facing_right & check->sized_right;
}

AD_INLINE mask camera_refused(const camera_check *check) {
    return check->turned | check->wrong_size;
}

// `by_gnss` is the fix's offset as GNSS has it.
static inline void check_camera(camera_check *check, const pad_fix *fix, vec3 by_gnss,
                                float span_m) {
    const mask open = fix->valid & none_of(camera_trusted(check) | camera_refused(check));
    if (!any(open)) {
        return;
    }
    const float memory = 600; // frames, so that a drift of GNSS is forgotten
    check->frames = lesser(splat(memory), check->frames + to_real(count_of(open)));
    const real share = 1.0f / greater(splat(1), check->frames);
    const vec3 error = sub(by_gnss, fix->offset);
    const vec3 off_axis = add(fix->off_axis, error);
    add_pair(&check->level, open, share, (real[2]){fix->off_axis.x, fix->off_axis.y},
             (real[2]){off_axis.x, off_axis.y});
    add_pair(&check->height, open, share, (real[2]){fix->ray.z, splat(0)},
             (real[2]){fix->ray.z + error.z, splat(0)});
    const mask enough = open & (check->frames >= 12.0f);
    judge_facing(check, enough);
    judge_size(check, enough & check->facing_right, span_m);
}

#endif
