#include "check.h"

#include "files/detector_file.h"
#include "vision/pad.h"
#include "vision/pad_finder.h"
#include "vision/pad_locator.h"
#include "vision/sample_frame.h"

#include <stdlib.h>

static ad_error error;
static ad_scenery scenery;
static ad_renderer renderer;
static ad_image frame;
static ad_detector_model *model;
static ad_pad_finder *finder;
static ad_pad_locator locator;

static int set_up([[maybe_unused]] void **state) {
    return ad_make_scenery(1000005, &scenery, &error) ||
           ad_load_detector(&(ad_detector_paths){}, &model, &error) ||
           ad_pad_finder_create(model, &finder, &error) || ad_make_pad_locator(&locator, &error);
}

static int tear_down([[maybe_unused]] void **state) {
    ad_free_pad_locator(&locator);
    ad_pad_finder_destroy(finder);
    ad_detector_model_free(model);
    ad_free_scenery(&scenery);
    ad_free_renderer(&renderer);
    ad_free_image(&frame);
    return 0;
}

static ad_sample_label sample(const ad_scenery *from, int index, bool with_pad) {
    const ad_sample_request request = {1000005, index, 640, 480, index % 2, with_pad, nullptr};
    ad_sample_label label;
    assert_int_equal(ad_render_sample(from, &renderer, &request, &frame, &label, &error), AD_OK);
    return label;
}

static ad_found_pads find(ad_lens lens, bool follow) {
    const ad_finder_settings settings = {.lens = lens, .size_m = 0.64f, .follow = follow};
    ad_found_pads found;
    assert_int_equal(ad_find_pads(finder, &frame, &settings, &found, &error), AD_OK);
    return found;
}

TEST(poses_are_exact_and_their_covariance_is_honest) {
    int pads = 0, poses = 0, exact = 0, within_two_sigmas = 0, within_a_fifth = 0;
    for (int i = 0; i < 200; i++) {
        const ad_sample_label label = sample(&scenery, i, true);
        const ad_found_pads found = find(label.lens, false);
        assert_between(found.count, 0, 1);
        pads += label.diameter_px >= 24;
        if (label.diameter_px >= 24 && found.count) {
            const ad_pad_pose *pose = &found.items[0].pose;
            const float miss = fabsf(pose->position_m[2] - label.position_m[2]);
            poses++;
            exact += miss < 0.03f * label.position_m[2] &&
                     hypotf(pose->centre_px[0] - label.centre_px[0],
                            pose->centre_px[1] - label.centre_px[1]) < 1;
            within_two_sigmas += miss < 2 * sqrtf(pose->covariance_m2[2][2]);
            within_a_fifth += miss < 0.2f * sqrtf(pose->covariance_m2[2][2]);
        }
    }
    assert_between(poses, 0.9 * pads, pads);
    assert_between(exact, 0.95 * poses, poses);
    assert_between(within_two_sigmas, 0.88 * poses, poses);
    assert_between(within_a_fifth, 0, 0.5 * poses);
}

TEST(frames_without_a_pad_give_nothing) {
    for (int i = 0; i < 100; i++) {
        assert_int_equal(find(sample(&scenery, i, false).lens, false).count, 0);
    }
}

// Every frame is a cut: what was followed must not be seen in the next scene.
TEST(following_finds_no_pad_that_is_not_there) {
    for (int i = 0; i < 150; i++) {
        const ad_sample_label label = sample(&scenery, i, i % 3 != 0);
        const ad_found_pads found = find(label.lens, i > 0);
        assert_between(found.count, 0, i % 3 != 0);
        if (found.count) {
            assert_near(found.items[0].pose.position_m[2], label.position_m[2],
                        0.1 * label.position_m[2]);
        }
    }
}

// Each is given the perfect box, as if the network were sure of it.
static void check_refused(const ad_scenery *impostor) {
    for (int i = 0; i < 60; i++) {
        const ad_sample_label label = sample(impostor, i, true);
        ad_alignment fit;
        locator.frame = &frame;
        locator.lens = label.lens;
        assert_false(label.diameter_px >= 40 &&
                     ad_locate_in_box(&locator, label.box_px, true, &fit));
    }
}

TEST(other_markings_and_the_pads_mirror_image_are_refused) {
    ad_scenery impostor = scenery;
    for (int i = 0; i < 3; i++) {
        impostor.pad = scenery.decoys[i];
        check_refused(&impostor);
    }
    ad_image canvas = {};
    assert_int_equal(ad_paint_pad(512, AD_PAD_TAG_COUNT, 0, &canvas, &error), AD_OK);
    for (int i = 0; i < 512 * 256; i++) {
        uint8_t *row = canvas.pixels + i / 256 * 512;
        const uint8_t left = row[i % 256];
        row[i % 256] = row[511 - i % 256];
        row[511 - i % 256] = left;
    }
    assert_int_equal(ad_make_texture(&canvas, &impostor.pad, &error), AD_OK);
    check_refused(&impostor);
    free(impostor.pad.corners);
    ad_free_image(&canvas);
}

// A level deck, with its forward `heading` clockwise from the top of the image.
static ad_lens shoot(const ad_look *look, vec3 at, float heading, float pad_size_m) {
    const ad_lens lens = ideal_lens(640, 480, 70 * AD_RAD_PER_DEG);
    const turn h = turn_of(heading);
    ad_shot shot = {
        .deck = {{at.x, at.y, at.z}, {{h.sin, -h.cos, 0}, {-h.cos, -h.sin, 0}, {0, 0, -1}}}};
    shot.ground = shot.deck;
    shot.ground.origin_m[2] += 30;
    ad_scene scene;
    ad_compose_deck(&scenery, &lens,
                    &(ad_deck_shape){.pad_size_m = pad_size_m, .deck_radius_m = 0.55f}, look, &shot,
                    &scene);
    ad_compose_ground(&scenery, look, &shot, &scene);
    assert_int_equal(ad_render(&renderer, &scene, nullptr, &frame, &error), AD_OK);
    return lens;
}

TEST(a_pad_is_followed_from_ten_metres_to_touchdown_under_a_hard_shadow) {
    ad_look look = ad_draw_look(1, 1, false);
    look.sheet[0] = 0;
    look.edge_offset = 0.1f;
    look.edge_softness = 0.02f;
    look.shade = 0.85f;
    int followed = 0;
    for (int i = 0; i <= 100; i++) {
        const float height = 10 * powf(0.01f, i / 100.0f), heading = 0.02f * i - 1;
        const vec3 at = {0.2f * height * sinf(0.04f * i), 0.1f * height, height};
        const ad_found_pads found = find(shoot(&look, at, heading, 0.64f), i > 0);
        assert_int_equal(found.count, 1);
        const ad_pad_pose *pose = &found.items[0].pose;
        assert_near(norm(sub(vec3_splat(pose->position_m), at)), 0, 0.02 * height);
        assert_near(pose->heading_rad, heading, 0.04);
        assert_between(pose->up[2], -1, height < 2 ? -0.995 : -0.8);
        followed += found.items[0].followed;
    }
    assert_between(followed, 90, 100);
    assert_int_equal(find(shoot(&look, (vec3){0, 0, 0.1f}, 1, 0), true).count, 0);
}

TEST(a_box_alone_gives_bearing_and_range) {
    const ad_lens lens = ideal_lens(640, 480, AD_PI / 2);
    const ad_pad_pose pose = ad_pose_of_box((ad_box){448, 180, 64, 56}, &lens, 0.5f);
    assert_near(pose.position_m[0], 1.25, 1e-4);
    assert_near(pose.position_m[1], -0.25, 1e-4);
    assert_near(pose.position_m[2], 2.5, 1e-4);
    assert_false(pose.oriented);
}

TEST(frames_of_any_shape_are_safe) {
    static const int sizes[][2] = {{1, 1}, {9, 9}, {3000, 10}, {10, 3000}};
    for (int i = 0; i < 4; i++) {
        assert_int_equal(ad_shape_image(&frame, sizes[i][0], sizes[i][1], 1, &error), AD_OK);
        for (size_t k = 0; k < ad_image_bytes(&frame); k++) {
            frame.pixels[k] = (uint8_t)(k * k / 97);
        }
        ad_alignment fit;
        locator.frame = &frame;
        locator.lens = ideal_lens(frame.width, frame.height, 1);
        assert_int_equal(find(locator.lens, false).count, 0);
        assert_false(ad_locate_in_box(&locator, (ad_box){-5, -5, 4000, 4000}, true, &fit));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(poses_are_exact_and_their_covariance_is_honest),
        cmocka_unit_test(frames_without_a_pad_give_nothing),
        cmocka_unit_test(following_finds_no_pad_that_is_not_there),
        cmocka_unit_test(other_markings_and_the_pads_mirror_image_are_refused),
        cmocka_unit_test(a_pad_is_followed_from_ten_metres_to_touchdown_under_a_hard_shadow),
        cmocka_unit_test(a_box_alone_gives_bearing_and_range),
        cmocka_unit_test(frames_of_any_shape_are_safe),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
