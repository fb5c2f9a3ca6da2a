#include "check.h"

#include "vision/pad.h"
#include "vision/sample_frame.h"
#include "vision/tag_reader.h"

#include <string.h>

static ad_error error;
static ad_scenery scenery;
static ad_renderer renderer;
static ad_image frame, other;

static int set_up([[maybe_unused]] void **state) {
    return ad_make_scenery(3, &scenery, &error);
}

static int tear_down([[maybe_unused]] void **state) {
    ad_free_scenery(&scenery);
    ad_free_renderer(&renderer);
    ad_free_image(&frame);
    ad_free_image(&other);
    return 0;
}

// The pixel is cv2.projectPoints's, plus a half.
TEST(the_lens_is_opencvs) {
    const ad_lens lens = {640,   480,    500,     510,    330.5f, 245.5f, -0.2f,
                          0.08f, 0.002f, -0.003f, -0.01f, 0.01f,  0.02f,  0.003f};
    const vec2 pixel = pixel_of_ray(&lens, (vec2){0.6f, -0.4f});
    assert_near(pixel.x, 600.0291, 1e-3);
    assert_near(pixel.y, 62.2202, 1e-3);
    const vec2 ray = ray_of_pixel(&lens, pixel);
    assert_near(ray.x, 0.6, 1e-5);
    assert_near(ray.y, -0.4, 1e-5);
}

TEST(a_frame_depends_on_its_request_alone) {
    ad_sample_label label;
    ad_sample_request request = {1, 4, 333, 251, .with_pad = true};
    assert_int_equal(ad_render_sample(&scenery, &renderer, &request, &frame, &label, &error),
                     AD_OK);
    request.index = 5;
    assert_int_equal(ad_render_sample(&scenery, &renderer, &request, &other, &label, &error),
                     AD_OK);
    assert_memory_not_equal(frame.pixels, other.pixels, ad_image_bytes(&frame));
    request.index = 4;
    assert_int_equal(ad_render_sample(&scenery, &renderer, &request, &other, &label, &error),
                     AD_OK);
    assert_memory_equal(frame.pixels, other.pixels, ad_image_bytes(&frame));
}

// Rendered landings draw only what the finder reads.
TEST(a_window_has_the_whole_frames_pixels) {
    const ad_lens lens = ideal_lens(320, 240, 1.2f);
    const ad_look look = ad_draw_look(1, 2, true);
    const ad_shot shot = {{{0, 0, 1.5f}, {{0, -1, 0}, {-1, 0, 0}, {0, 0, -1}}},
                          {{0, 0, 30}, {{0, -1, 0}, {-1, 0, 0}, {0, 0, -1}}},
                          {0.9f, -0.5f},
                          7};
    ad_scene scene;
    ad_compose_deck(&scenery, &lens, &(ad_deck_shape){.pad_size_m = 0.64f, .deck_radius_m = 0.55f},
                    &look, &shot, &scene);
    ad_compose_ground(&scenery, &look, &shot, &scene);
    assert_int_equal(ad_render(&renderer, &scene, nullptr, &frame, &error), AD_OK);
    assert_int_equal(ad_render(&renderer, &scene, &(ad_window){101, 57, 214, 170}, &other, &error),
                     AD_OK);
    for (int y = 57; y < 170; y++) {
        assert_memory_equal(frame.pixels + y * 320 + 101, other.pixels + y * 320 + 101, 113);
    }
}

// libapriltag shares no code with the renderer, so this checks the drawing and the labels.
TEST(libapriltag_finds_the_pad_where_its_label_says) {
    ad_tag_reader *reader = nullptr;
    assert_int_equal(ad_tag_reader_create(&reader, &error), AD_OK);
    int read = 0, agreeing = 0;
    for (int i = 0; i < 60; i++) {
        const ad_sample_request request = {1, i, 640, 480, .with_pad = true};
        ad_sample_label label;
        ad_homography to_rays;
        assert_int_equal(ad_render_sample(&scenery, &renderer, &request, &frame, &label, &error),
                         AD_OK);
        if (label.diameter_px < 300 &&
            ad_read_pad_tags(reader, &frame, &label.lens, (ad_box){0, 0, 640, 480}, &to_rays)) {
            const vec2 middle = map_point(&to_rays, (vec2){0, 0});
            const vec2 centre = pixel_of_ray(&label.lens, middle);
            const vec2 front = map_point(&to_rays, (vec2){0, -0.5f});
            const vec3 truth =
                add_scaled(vec3_splat(label.position_m), vec3_splat(label.forward), 0.16f);
            agreeing +=
                hypotf(centre.x - label.centre_px[0], centre.y - label.centre_px[1]) < 0.5f &&
                hypotf(front.x - truth.x / truth.z, front.y - truth.y / truth.z) < 0.003f;
            read++;
        }
    }
    assert_between(read, 10, 60);
    assert_between(agreeing, 0.7 * read, read);
    ad_tag_reader_destroy(reader);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lens_is_opencvs),
        cmocka_unit_test(a_frame_depends_on_its_request_alone),
        cmocka_unit_test(a_window_has_the_whole_frames_pixels),
        cmocka_unit_test(libapriltag_finds_the_pad_where_its_label_says),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
