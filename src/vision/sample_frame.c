#include "vision/sample_frame.h"

#include "math/vec3.h"
#include "vision/dice.h"
#include "vision/pad.h"

#include <string.h>

static ad_lens draw_lens(dice *d, int width, int height) {
    ad_lens lens = ideal_lens(width, height, roll(d, 55, 85) * AD_RAD_PER_DEG);
    lens.centre_x += width * roll(d, -0.02f, 0.02f);
    lens.centre_y += height * roll(d, -0.02f, 0.02f);
    bend_lens(&lens, roll(d, -0.25f, 0.08f));
    lens.p1 = roll(d, -0.002f, 0.002f);
    lens.p2 = roll(d, -0.002f, 0.002f);
    return lens;
}

// As a share of the frame's width. Most pads are far: those are the hard ones to find.
static float draw_span(dice *d) {
    return roll_chance(d, 0.75f) ? roll_scale(d, 1.0f / 45, 0.4f) : roll_scale(d, 0.4f, 5);
}

// The deck's up, within 40 degrees of the camera's axis and 55 of the line of sight.
static vec3 draw_up(dice *d, vec2 ray) {
    const vec3 sight = {ray.x, ray.y, 1};
    for (;;) {
        const turn tilt = turn_of(40 * AD_RAD_PER_DEG * square(roll(d, 0, 1)));
        const vec3 up = turn_about_z((vec3){tilt.sin, 0, -tilt.cos}, turn_of(roll_angle(d)));
        if (-dot(up, sight) > 0.574f * norm(sight)) {
            return up;
        }
    }
}

static ad_placement draw_deck(dice *d, const ad_lens *lens) {
    const float x = roll(d, 0.01f, 0.99f), y = roll(d, 0.01f, 0.99f);
    const vec2 ray = ray_of_pixel(lens, (vec2){x * lens->width, y * lens->height});
    const float depth = lens->focal_x * AD_DEFAULT_PAD_SIZE_M / (draw_span(d) * lens->width);
    const vec3 up = draw_up(d, ray);
    const vec3 left = cross(up, turn_about_z((vec3){1, 0, 0}, turn_of(roll_angle(d))));
    ad_placement deck;
    ad_store_vec3(deck.origin_m, (vec3){ray.x * depth, ray.y * depth, depth});
    ad_store_vec3(deck.axes[2], up);
    ad_store_vec3(deck.axes[1], scale(left, 1 / norm(left)));
    ad_store_vec3(deck.axes[0], cross(vec3_splat(deck.axes[1]), up));
    return deck;
}

static ad_deck_shape draw_shape(dice *d, bool with_pad) {
    ad_deck_shape shape = {.pad_size_m = with_pad ? AD_DEFAULT_PAD_SIZE_M : 0};
    if (roll_chance(d, 0.7f)) {
        shape.deck_radius_m = roll(d, 0.36f, 0.9f);
        shape.rotor_count = 4 + 2 * roll_index(d, 3);
        const float first_rad = roll_angle(d), arm = shape.deck_radius_m + roll(d, 0.3f, 0.6f);
        for (int i = 0; i < shape.rotor_count; i++) {
            const turn bearing = turn_of(first_rad + i * 2 * AD_PI / shape.rotor_count);
            shape.hubs_m[i][0] = arm * bearing.cos;
            shape.hubs_m[i][1] = arm * bearing.sin;
        }
        shape.rotor_radius_m = roll(d, 0.25f, 0.4f);
        shape.rotor_drop_m = 0.25f;
    }
    return shape;
}

// The camera turns at up to 0.8 rad/s, and mostly far slower.
static ad_shot draw_shot(dice *d, const ad_lens *lens) {
    ad_shot shot = {.deck = draw_deck(d, lens)};
    shot.ground = shot.deck;
    ad_store_vec3(shot.ground.origin_m,
                  add_scaled(vec3_splat(shot.deck.origin_m), vec3_splat(shot.deck.axes[2]),
                             -roll_scale(d, 3, 50)));
    const turn direction = turn_of(roll_angle(d));
    const float rate = 0.8f * square(roll(d, 0, 1));
    shot.flow_radps[0] = rate * direction.cos;
    shot.flow_radps[1] = rate * direction.sin;
    shot.number = (uint32_t)roll_index(d, 1024);
    return shot;
}

static void lay_decoy(const ad_scenery *scenery, dice *d, const ad_placement *place, float light,
                      ad_scene *scene, ad_sample_label *label) {
    const float half = 0.5f * AD_DEFAULT_PAD_SIZE_M;
    const ad_homography to_rays = ad_level_square(place, (float[3]){}, 0, half, half);
    ad_surface decoy = {.opacity = 1, .light = 0.04f * light, .texture_light = light};
    decoy.outline = roll_chance(d, 0.6f) ? AD_DISC : AD_SQUARE;
    decoy.texture = &scenery->decoys[roll_index(d, AD_DECOY_COUNT)];
    ad_add_surface(scene, &to_rays, decoy);
    label->decoys_px[label->decoy_count++] = ad_disc_bounds(&scene->lens, &to_rays, 1, 0);
}

// Scatters decoys behind the platform, and in half of the frames without a pad puts one on it.
static void lay_decoys(const ad_scenery *scenery, dice *d, const ad_sample_request *request,
                       const ad_shot *shot, float light, ad_scene *scene, ad_sample_label *label) {
    const int behind = scene->surface_count;
    if (!request->with_pad && roll_chance(d, 0.5f)) {
        lay_decoy(scenery, d, &shot->deck, light, scene, label);
    }
    if (scene->surface_count > behind) { // it goes in front of the deck, and so of the shadows too
        const ad_surface decoy = scene->surfaces[behind];
        memmove(scene->surfaces + 1, scene->surfaces, behind * sizeof decoy);
        scene->surfaces[0] = decoy;
    }
    for (int i = roll_index(d, 5); i > 0; i--) {
        const ad_placement place = draw_deck(d, &scene->lens);
        if (place.origin_m[2] > 1.5f) {
            lay_decoy(scenery, d, &place, light * roll(d, 0.4f, 1), scene, label);
        }
    }
}

static ad_backdrop draw_backdrop(dice *d, const ad_image *photo, const ad_lens *lens, float light) {
    const float most =
        lesser((float)photo->width / lens->width, (float)photo->height / lens->height);
    const float step = most * roll(d, 0.6f, 1);
    ad_backdrop backdrop = {.photo = photo, .step_x = step, .step_y = step, .light = light};
    backdrop.left = roll(d, 0, photo->width - step * lens->width);
    backdrop.top = roll(d, 0, photo->height - step * lens->height);
    if (roll_chance(d, 0.5f)) {
        backdrop.left += step * lens->width;
        backdrop.step_x = -step;
    }
    return backdrop;
}

static void label_pad(const ad_lens *lens, const ad_placement *deck, ad_sample_label *label) {
    const float half = 0.5f * AD_DEFAULT_PAD_SIZE_M;
    const ad_homography to_rays = ad_level_square(deck, (float[3]){}, 0, half, half);
    const vec2 centre = pixel_of_ray(lens, map_point(&to_rays, (vec2){0, 0}));
    label->box_px = ad_disc_bounds(lens, &to_rays, 1, 0);
    label->centre_px[0] = centre.x;
    label->centre_px[1] = centre.y;
    label->diameter_px = lens->focal_x * AD_DEFAULT_PAD_SIZE_M / deck->origin_m[2];
    ad_store_vec3(label->position_m, vec3_splat(deck->origin_m));
    ad_store_vec3(label->forward, vec3_splat(deck->axes[0]));
}

ad_status ad_render_sample(const ad_scenery *scenery, ad_renderer *renderer,
                           const ad_sample_request *request, ad_image *frame,
                           ad_sample_label *label, ad_error *error) {
    dice d = dice_for(request->seed, request->index, DICE_SAMPLE);
    const ad_lens lens = draw_lens(&d, request->width, request->height);
    const ad_deck_shape shape = draw_shape(&d, request->with_pad);
    const ad_shot shot = draw_shot(&d, &lens);
    ad_look look = ad_draw_look(request->seed, request->index, request->night);
    const float shrunk = clamp(request->width / 640.0f, 0.5f, 1);
    look.sensor.shot_noise *= shrunk;
    look.sensor.read_noise *= shrunk;

    ad_scene scene;
    ad_compose_deck(scenery, &lens, &shape, &look, &shot, &scene);
    *label = (ad_sample_label){.lens = lens};
    lay_decoys(scenery, &d, request, &shot, look.exposure, &scene, label);
    if (request->background) {
        scene.backdrop = draw_backdrop(&d, request->background, &lens, look.exposure);
    } else {
        ad_compose_ground(scenery, &look, &shot, &scene);
    }
    if (request->with_pad) {
        label_pad(&lens, &shot.deck, label);
    }
    return ad_render(renderer, &scene, nullptr, frame, error);
}
