#include "check.h"

#include "files/detector_file.h"
#include "learn/detector_mosaic.h"
#include "learn/detector_score.h"
#include "nn/muon.h"
#include "vision/detector_model.h"
#include "vision/sample_frame.h"
#include "vision/yolo.h"

#include <stdlib.h>
#include <string.h>

static ad_error error;

TEST(average_precision_matches_a_worked_example) {
    const ad_object objects[] = {
        {0, {0, 0, 10, 10}, false},  {0, {20, 0, 10, 10}, false}, {0, {40, 0, 10, 10}, false},
        {0, {60, 0, 10, 10}, false}, {0, {80, 0, 10, 10}, true},  {1, {0, 20, 10, 10}, false},
    };
    const ad_detection found[] = {
        {0, 0.9f, {0, 0, 10, 10}},    // right
        {0, 0.8f, {0, 0, 10, 9}},     // a second time
        {0, 0.7f, {80, 0, 10, 10}},   // optional
        {0, 0.6f, {20, 0, 10, 7.2f}}, // right up to an overlap of 0.7
        {1, 0.5f, {60, 0, 10, 10}},   // of the wrong class
        {0, 0.2f, {40, 0, 10, 10}},   // right
    };
    ad_box_tally tally = {};
    assert_int_equal(ad_tally_image(&tally, objects, 6, (ad_detections){found, 6}, &error), AD_OK);
    const ad_detector_score score = ad_settle_tally(&tally, 0.3f);
    const double loose = (1 + 0.75 + 0.75) / 4 / 2, strict = (1 + 0.5) / 4 / 2;
    assert_int_equal(score.objects, 5);
    assert_near(score.ap50, loose, 1e-9);
    assert_near(score.ap50_95, (loose + strict) / 2, 1e-9);
    assert_near(score.precision, 2.0 / 4, 1e-9);
    assert_near(score.recall, 2.0 / 5, 1e-9);
}

TEST(muon_moves_as_far_along_a_weak_direction_as_along_a_strong_one) {
    float gradient[2][4] = {{3, 0, 0, 0}, {0, 0, -0.1f, 0}}, weights[2][4] = {};
    ad_muon muon;
    assert_int_equal(ad_muon_init(&muon, 2, 4, &error), AD_OK);
    assert_int_equal(ad_muon_step(&muon, *weights, (float *[]){*gradient}, 1, 2.5f, 1, &error),
                     AD_OK);
    assert_between(-weights[0][0], 0.65, 1.25);
    assert_between(weights[1][2], 0.65, 1.25);
    assert_near(weights[0][2], 0, 1e-6);
    ad_muon_free(&muon);
}

static int level_at(const ad_image *image, ad_box box, float across, float down) {
    const int x = box.left + across * box.width, y = box.top + down * box.height;
    return image->pixels[y * image->width + x];
}

// The source is a white ellipse on black, off its centre.
static void check_mosaics(bool as_render) {
    enum { WIDTH = 320, HEIGHT = 256 };
    ad_object ellipse = {.box_px = {70, 140, 44, 28}};
    ad_labelled_image source = {.objects = &ellipse, .object_count = 1};
    ad_labelled_image mosaic = {.objects = calloc(AD_MAX_OBJECTS, sizeof(ad_object))};
    assert_int_equal(ad_shape_image(&source.image, WIDTH, HEIGHT, 1, &error), AD_OK);
    assert_int_equal(ad_shape_image(&mosaic.image, WIDTH, HEIGHT, 1, &error), AD_OK);
    for (int at = 0; at < WIDTH * HEIGHT; at++) {
        const int x = at % WIDTH, y = at / WIDTH;
        source.image.pixels[at] = hypot((x - 91.5) / 22, (y - 153.5) / 14) < 1 ? 255 : 0;
    }
    ad_mosaic_sources sources = {};
    *(as_render ? &sources.renders : &sources.photos) = (ad_labelled_images){&source, 1};
    int boxes = 0, fitting = 0;
    for (int i = 0; i < 60; i++) {
        dice d = dice_for(1, i, DICE_MOSAIC);
        ad_draw_mosaic(&sources, &d, &mosaic);
        for (const ad_object *o = mosaic.objects; o < mosaic.objects + mosaic.object_count; o++) {
            int lit = 0;
            for (int k = 0; k < 400; k++) {
                const int column = k % 20, row = k / 20;
                lit += level_at(&mosaic.image, o->box_px, (column + 0.5f) / 20, (row + 0.5f) / 20) >
                       90;
            }
            boxes += !o->optional;
            fitting += !o->optional && lit > 0.62 * 400 && lit < 0.9 * 400; // an ellipse has pi/4
        }
    }
    assert_true(boxes > 100);
    assert_between(fitting, 0.97 * boxes, boxes);
    ad_free_image(&source.image);
    ad_free_image(&mosaic.image);
    free(mosaic.objects);
}

TEST(labels_follow_their_objects_into_a_mosaic) {
    check_mosaics(true);
    check_mosaics(false);
}

TEST(the_shipped_detector_finds_pads_by_day_and_by_night) {
    ad_detector_model *model;
    assert_int_equal(ad_load_detector(&(ad_detector_paths){}, &model, &error), AD_OK);
    for (int night = 0; night < 2; night++) {
        const ad_render_trial trial = {.seed = 424242, .frames = 150, .night = night};
        ad_render_scores scores;
        assert_int_equal(ad_score_on_renders(model, &trial, &scores, &error), AD_OK);
        assert_between(scores.clear.ap50, 0.95, 1);
    }
    ad_detector_model_free(model);
}

TEST(one_detector_takes_frames_of_any_shape) {
    static const int sizes[][2] = {{1280, 720}, {480, 640}, {200, 150}, {1, 1}, {4000, 2}};
    ad_detector_model *model;
    ad_detector *detector;
    ad_scenery scenery;
    ad_renderer renderer = {};
    ad_image frame = {};
    ad_detections found;
    assert_int_equal(ad_load_detector(&(ad_detector_paths){}, &model, &error), AD_OK);
    assert_int_equal(ad_detector_create(model, &detector, &error), AD_OK);
    assert_int_equal(ad_make_scenery(5, &scenery, &error), AD_OK);
    int hits = 0;
    for (int i = 0; i < 24; i++) {
        const ad_sample_request request = {5, i, sizes[i / 8][0], sizes[i / 8][1],
                                           .with_pad = true};
        ad_sample_label label;
        assert_int_equal(ad_render_sample(&scenery, &renderer, &request, &frame, &label, &error),
                         AD_OK);
        assert_int_equal(ad_detector_run(detector, &frame, 0.1f, &found, &error), AD_OK);
        hits += found.count && ad_box_overlap(found.items[0].box_px, label.box_px) > 0.5f;
    }
    assert_between(hits, 19, 24);
    for (int i = 3; i < 5; i++) {
        assert_int_equal(ad_shape_image(&frame, sizes[i][0], sizes[i][1], 3, &error), AD_OK);
        memset(frame.pixels, 128, ad_image_bytes(&frame));
        assert_int_equal(ad_detector_run(detector, &frame, 0.3f, &found, &error), AD_OK);
        assert_int_equal(found.count, 0);
    }
    ad_free_image(&frame);
    ad_free_renderer(&renderer);
    ad_free_scenery(&scenery);
    ad_detector_destroy(detector);
    ad_detector_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(average_precision_matches_a_worked_example),
        cmocka_unit_test(muon_moves_as_far_along_a_weak_direction_as_along_a_strong_one),
        cmocka_unit_test(labels_follow_their_objects_into_a_mosaic),
        cmocka_unit_test(the_shipped_detector_finds_pads_by_day_and_by_night),
        cmocka_unit_test(one_detector_takes_frames_of_any_shape),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
