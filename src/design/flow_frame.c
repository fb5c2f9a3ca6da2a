#include "design/flow_frame.h"

#include "core/error.h"
#include "design/axes.h"
#include "design/flow_survey.h"

#include <stdlib.h>
#include <string.h>

#define DEGREES (180 / (float)M_PI)
#define STATE_AXES "state where its x, y and z point, as in --axes aft,right,up"

// Solvers mark missing values with numbers such as -999 and -1e300.
static const float max_speed_mps = 998;

static float length3(const float v[3]) {
    return sqrtf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

static void cross3(const float a[3], const float b[3], float out[3]) {
    for (int k = 0; k < 3; k++) {
        out[k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
    }
}

static void turn_field(const ad_axes *by, ad_flow_field *field) {
    for (size_t i = 0; i < field->count; i++) {
        ad_turn(by, field->points[i].position_m);
        ad_turn(by, field->points[i].velocity_mps);
    }
}

// Beside a freestream, air exactly at rest is a wall, or a gap that the exporter filled with zeros.
static ad_status mark_unknown(ad_flow_field *field, bool has_freestream, ad_error *error) {
    size_t known = 0;
    for (size_t i = 0; i < field->count; i++) {
        float *v = field->points[i].velocity_mps;
        const float speed = length3(v);
        if (speed <= max_speed_mps && !(has_freestream && speed == 0)) {
            known++;
        } else {
            v[0] = v[1] = v[2] = NAN;
        }
    }
    return known > 0 ? AD_OK
                     : AD_FAIL(error, AD_BAD_INPUT, "no point has a velocity (up to %.0f m/s)",
                               max_speed_mps);
}

static ad_status check_volume(const ad_flow_box *box, ad_error *error) {
    float size[3];
    for (int k = 0; k < 3; k++) {
        size[k] = box->high[k] - box->low[k];
    }
    for (int k = 0; k < 3; k++) {
        if (size[k] <= 1e-4f * length3(size)) {
            return AD_FAIL(error, AD_BAD_INPUT,
                           "every point with a velocity has %c = %g m, and a slice says nothing of "
                           "the air beside it: export a volume",
                           'x' + k, box->low[k]);
        }
    }
    return AD_OK;
}

// Checks what was stated against the flow, which is `has_freestream` or a disturbance alone.
static ad_status check_statement(const ad_flow_frame *frame, const ad_typical_flow *flow,
                                 bool has_freestream, ad_error *error) {
    const float found = length3(flow->velocity_mps), stated = length3(frame->freestream_mps);
    if (frame->freestream_count && stated == 0 && has_freestream && found > 8 * flow->spread_mps) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "--freestream is 0, but most of the air moves at %.4g m/s", found);
    }
    if (stated > 0 && fabsf(found - stated) > 0.1f * stated) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "--freestream is %.4g m/s, but most of the air moves at %.4g m/s. For a "
                       "field of the disturbance alone, give --freestream 0",
                       stated, found);
    }
    if (frame->freestream_count == 0 && !has_freestream) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "the air has no plain freestream. If the field is the disturbance alone, "
                       "give --freestream 0 and " STATE_AXES);
    }
    if (frame->freestream_count == 0 && frame->speed_mps > 0 &&
        fabsf(logf(found / frame->speed_mps)) > logf(1.5f)) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "its freestream is %.4g m/s and the carrier flies at %.4g m/s. Set "
                       "carrier.speed_mps, or put the velocity's unit into the header, as in "
                       "'u (km/h)'",
                       found, frame->speed_mps);
    }
    if (frame->freestream_count && stated == 0 && !frame->axes) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "without a freestream its axes are in doubt: " STATE_AXES);
    }
    return AD_OK;
}

// Right-handed axes whose x is the source's axis that points most nearly upstream.
static ad_axes axes_against(const float stream[3]) {
    int along = 0;
    for (int k = 1; k < 3; k++) {
        along = fabsf(stream[k]) > fabsf(stream[along]) ? k : along;
    }
    ad_axes axes = {};
    axes.rows[0][along] = stream[along] > 0 ? -1 : 1;
    axes.rows[2][(along + 2) % 3] = 1;
    cross3(axes.rows[2], axes.rows[0], axes.rows[1]);
    return axes;
}

static float tilt_deg(const float stream[3]) {
    return atan2f(hypotf(stream[1], stream[2]), -stream[0]) * DEGREES;
}

// Many cases set the angle of attack by tilting the inflow. Behind the wing that cannot be told
// from downwash, so it is read ahead of the wing. `stream` comes in as the typical velocity.
static ad_status find_tilt(const ad_flow_field *field, const ad_flow_frame *frame, float stream[3],
                           ad_error *error) {
    ad_flow_box ahead = ad_flow_bounds(field);
    const float speed = frame->freestream_count ? frame->freestream_mps[0] : length3(stream);
    const float span_m = frame->span_m > 0 ? frame->span_m : -ahead.low[0] / 4;
    const bool has_air_ahead = ahead.high[0] >= 0.7f * span_m && span_m > 0;
    ahead.low[0] = 0.8f * ahead.high[0];
    const ad_typical_flow inflow = ad_flow_typical(field, &ahead);
    const bool measured = has_air_ahead && inflow.spread_mps < 0.003f * fabsf(speed);
    if (measured) {
        memcpy(stream, inflow.velocity_mps, sizeof inflow.velocity_mps);
    } else if (tilt_deg(stream) > 0.5f && frame->freestream_count == 0) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "the air flows %.2g degrees off its nearest axis, which may be downwash or "
                       "a tilted inflow: give --freestream, as a speed along that axis or as U,V,W",
                       tilt_deg(stream));
    }
    // A smaller tilt may be the wing's own upwash, which falls with the square of the distance.
    if (!measured || tilt_deg(stream) < fmaxf(0.15f * powf(span_m / ahead.high[0], 2), 0.02f)) {
        stream[1] = stream[2] = 0;
    }
    const float scale = fabsf(speed) / length3(stream);
    for (int k = 0; k < 3; k++) {
        stream[k] *= scale;
    }
    return AD_OK;
}

// Turns the field so that `stream` runs along -x, and takes it away.
static void remove_stream(ad_flow_field *field, const float stream[3]) {
    const float speed = length3(stream), level = hypotf(stream[0], stream[1]);
    ad_axes wind = {{{-stream[0] / speed, -stream[1] / speed, -stream[2] / speed},
                     {stream[1] / level, -stream[0] / level, 0}}};
    cross3(wind.rows[0], wind.rows[1], wind.rows[2]);
    field->freestream_mps = speed;
    field->tilt_deg = tilt_deg(stream);
    if (field->tilt_deg > 0) {
        turn_field(&wind, field);
    }
    for (size_t i = 0; i < field->count; i++) {
        field->points[i].velocity_mps[0] += speed;
    }
}

// Leaves the disturbance, with x forward. `axes` is what was stated, or else gets a first guess.
static ad_status face_the_stream(ad_flow_field *field, const ad_flow_frame *frame, ad_axes *axes,
                                 ad_error *error) {
    AD_TRY(mark_unknown(field, false, error));
    const ad_flow_box box = ad_flow_bounds(field);
    AD_TRY(check_volume(&box, error));
    ad_typical_flow flow = ad_flow_typical(field, &box);
    const bool still = frame->freestream_count && length3(frame->freestream_mps) == 0;
    if (!still && length3(flow.velocity_mps) + flow.spread_mps > 0) {
        AD_TRY(mark_unknown(field, true, error));
        flow = ad_flow_typical(field, &box);
    }
    AD_TRY(check_statement(frame, &flow, length3(flow.velocity_mps) > 4 * flow.spread_mps, error));
    float stream[3];
    memcpy(stream, frame->freestream_count == 3 ? frame->freestream_mps : flow.velocity_mps,
           sizeof stream);
    *axes = frame->axes ? *axes : axes_against(stream);
    turn_field(axes, field);
    if (still) {
        return AD_OK;
    }
    ad_turn(axes, stream);
    ad_turn(axes, flow.velocity_mps);
    if (fmaxf(tilt_deg(stream), tilt_deg(flow.velocity_mps)) > 25) {
        return AD_FAIL(error, AD_BAD_INPUT, "the air flows %.0f degrees away from %s",
                       fmaxf(tilt_deg(stream), tilt_deg(flow.velocity_mps)),
                       frame->axes                    ? "what --axes calls aft"
                       : frame->freestream_count == 3 ? "the axis that --freestream follows"
                                                      : "every axis: turn the field first");
    }
    if (frame->freestream_count < 3) {
        AD_TRY(find_tilt(field, frame, stream, error));
    }
    remove_stream(field, stream);
    return AD_OK;
}

// The axis along which the air between the vortices moves, 0 for y and 1 for z, or -1 if unclear.
// A wake that is not centred on the x axis moves differently on its two sides.
static int downwash_axis(const ad_wake_survey *wake) {
    const int axis = fabsf(wake->inner_mps[1]) > fabsf(wake->inner_mps[0]);
    const float along = wake->inner_mps[axis], across = wake->inner_mps[!axis];
    const float one = wake->side_mps[!axis][0][axis], other = wake->side_mps[!axis][1][axis];
    const bool plain = fabsf(along) > 2 * fabsf(across) && fabsf(along) > 0.03f * wake->peak_mps;
    return plain && !(fabsf(one - other) > fabsf(along)) ? axis : -1;
}

// A carrier pushes air down, which shows which of the two axes across the stream points up.
static ad_status stand_upright(ad_flow_field *field, const ad_flow_frame *frame, ad_axes *axes,
                               ad_error *error) {
    ad_wake_survey wake;
    AD_TRY(ad_survey_wake(field, frame->span_m, &wake, error));
    const float width = 2 * wake.reach_m;
    if (wake.peak_mps > 0 && frame->span_m > 0 &&
        (width > 2.75f * frame->span_m || width < 0.3f * frame->span_m)) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "its vortices reach %.4g m from the origin's line of flight, and the "
                       "carrier's span is %.4g m: check --length-unit, --origin and carrier.span_m",
                       wake.reach_m, frame->span_m);
    }
    const int axis = downwash_axis(&wake);
    if (frame->axes) {
        return axis < 0 || (axis == 1 && wake.inner_mps[1] < 0)
                   ? AD_OK
                   : AD_FAIL(error, AD_BAD_INPUT,
                             "with --axes %s, the air between the vortices does not move down",
                             frame->axes);
    }
    if (axis < 0) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "no plain downwash behind the origin shows which way is up: " STATE_AXES
                       ", and give --origin if the wing's centre is not at 0,0,0");
    }
    ad_axes roll = {{{1, 0, 0}}};
    roll.rows[2][axis + 1] = wake.inner_mps[axis] > 0 ? -1 : 1;
    cross3(roll.rows[2], roll.rows[0], roll.rows[1]);
    turn_field(&roll, field);
    for (int k = 0; k < 3; k++) {
        float column[3] = {axes->rows[0][k], axes->rows[1][k], axes->rows[2][k]};
        ad_turn(&roll, column);
        axes->rows[1][k] = column[1];
        axes->rows[2][k] = column[2];
    }
    return AD_OK;
}

// A half model lacks one side, and a box cut off-centre lacks part of it. Where the source has no
// velocity at all on that side, as when a half model is resampled on a whole box, its points go.
static ad_status complete_by_symmetry(ad_flow_field *field, ad_error *error) {
    const ad_flow_box box = ad_flow_bounds(field);
    const float side = box.high[1] > -box.low[1] ? 1 : -1;
    const float longer = fmaxf(box.high[1], -box.low[1]);
    float shorter = fminf(box.high[1], -box.low[1]);
    // On a side that has some velocities, points without one are gaps, and stay so.
    for (size_t i = 0; i < field->count && shorter > 0.05f * longer; i++) {
        shorter = fmaxf(shorter, -side * field->points[i].position_m[1]);
    }
    if (shorter > 0.75f * longer) {
        return AD_OK;
    }
    if (shorter < -0.15f * longer) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "it begins %.4g m to one side of the carrier: export the air behind the "
                       "fuselage too, or give --origin",
                       -shorter);
    }
    ad_flow_point *points = reallocarray(field->points, 2 * field->count, sizeof *points);
    if (!points) {
        return AD_OUT_OF_MEMORY(error);
    }
    const float edge = fmaxf(shorter, 0) + 1e-5f * longer;
    size_t kept = 0;
    for (size_t i = 0; i < field->count; i++) {
        points[kept] = points[i];
        kept += side * points[i].position_m[1] >= -edge;
    }
    field->points = points;
    field->count = kept;
    field->mirrored = true;
    for (size_t i = 0; i < kept; i++) {
        if (side * points[i].position_m[1] > edge) {
            ad_flow_point *image = &points[field->count++];
            *image = points[i];
            image->position_m[1] *= -1;
            image->velocity_mps[1] *= -1;
        }
    }
    return AD_OK;
}

// Models are often drawn from the nose, which would put the hazard and the cable in different
// places.
static ad_status check_wing(const ad_flow_field *field, float span_m, ad_error *error) {
    float wing_x_m[2];
    AD_TRY(ad_survey_wing(field, span_m, wing_x_m, error));
    const bool covered = ad_flow_bounds(field).high[0] > wing_x_m[1] + 0.15f * span_m;
    if (covered && (wing_x_m[0] > 0.25f * span_m || wing_x_m[1] < -0.2f * span_m)) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "the wing seems to be %.3g m %s the origin: give the wing's centre (the "
                       "root's quarter chord) with --origin X,Y,Z",
                       fabsf(wing_x_m[0]), wing_x_m[0] > 0 ? "ahead of" : "behind");
    }
    return AD_OK;
}

ad_status ad_flow_to_carrier_frame(ad_flow_field *field, const ad_flow_frame *frame,
                                   ad_error *error) {
    ad_axes axes = {};
    if (frame->axes) {
        AD_TRY(ad_parse_axes(frame->axes, &axes, error));
    }
    AD_TRY(face_the_stream(field, frame, &axes, error));
    AD_TRY(stand_upright(field, frame, &axes, error));
    ad_name_axes(&axes, field->axes, sizeof field->axes);
    AD_TRY(complete_by_symmetry(field, error));
    field->unknown_count = 0;
    for (size_t i = 0; i < field->count; i++) {
        field->unknown_count += !ad_flow_is_known(&field->points[i]);
    }
    const bool shows_wing = frame->span_m > 0 && field->unknown_count < field->count / 10;
    return shows_wing && !frame->origin_stated ? check_wing(field, frame->span_m, error) : AD_OK;
}
