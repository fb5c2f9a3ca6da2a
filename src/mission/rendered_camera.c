#include "mission/rendered_camera.h"

#include "core/error.h"
#include "vision/deck_scene.h"
#include "vision/pad_finder.h"

#include <stdlib.h>

struct ad_rendered_camera {
    const ad_landing_model *model;
    ad_deck_shape shape;
    ad_look look;
    ad_scene scene;
    ad_renderer renderer;
    ad_image frame;
    ad_window drawn; // of this frame
    ad_pad_finder *finder;
    ad_finder_settings settings;
    ad_status status;
    ad_error error;
};

// The angle of view is the true one, distortion included.
ad_lens ad_camera_lens(const ad_camera_settings *camera) {
    ad_lens lens =
        ideal_lens(camera->width_px, camera->height_px, camera->view_deg * AD_RAD_PER_DEG);
    bend_lens(&lens, camera->distortion);
    lens.focal_x /= radial_stretch(&lens, square(lens.centre_x / lens.focal_x));
    lens.focal_y = lens.focal_x;
    return lens;
}

static ad_deck_shape shape_of(const ad_landing_model *model) {
    const ad_airframe *platform = &model->platform.pilot.frame;
    const ad_landing_deck *deck = &model->settings.deck;
    ad_deck_shape shape = {.pad_size_m = deck->pad_size_m * model->settings.faults.pad_scale,
                           .deck_radius_m = deck->radius_m,
                           .rotor_count = platform->rotor_count,
                           .rotor_radius_m = platform->rotor_radius_m,
                           .rotor_drop_m = deck->height_m};
    for (int i = 0; i < platform->rotor_count; i++) {
        shape.hubs_m[i][0] = platform->rotors[i].x_m;
        shape.hubs_m[i][1] = platform->rotors[i].y_m;
    }
    return shape;
}

// Following a pad reads only the pixels around it, and a pixel is the same in any window.
static void draw(void *context, ad_box box) {
    ad_rendered_camera *camera = context;
    const ad_window *drawn = &camera->drawn;
    const float width = (float)camera->frame.width, height = (float)camera->frame.height;
    const ad_window wanted = {(int)clamp(box.left, 0, width), (int)clamp(box.top, 0, height),
                              (int)clamp(box.left + box.width, 0, width),
                              (int)clamp(box.top + box.height, 0, height)};
    if (camera->status == AD_OK && (wanted.left < drawn->left || wanted.top < drawn->top ||
                                    wanted.right > drawn->right || wanted.bottom > drawn->bottom)) {
        camera->drawn = wanted;
        camera->status =
            ad_render(&camera->renderer, &camera->scene, &wanted, &camera->frame, &camera->error);
    }
}

ad_status ad_rendered_camera_create(const ad_landing_model *model, ad_rendered_camera **camera,
                                    ad_error *error) {
    ad_rendered_camera *made = calloc(1, sizeof *made);
    if (!made) {
        return AD_OUT_OF_MEMORY(error);
    }
    const ad_lens lens = ad_camera_lens(&model->settings.camera);
    made->model = model;
    made->shape = shape_of(model);
    made->settings = (ad_finder_settings){
        .lens = lens, .size_m = model->settings.deck.pad_size_m, .supplier = {draw, made}};
    made->status = ad_shape_image(&made->frame, lens.width, lens.height, 1, &made->error);
    if (made->status == AD_OK) {
        made->status = ad_pad_finder_create(model->assets.detector, &made->finder, &made->error);
    }
    if (made->status != AD_OK) {
        return ad_rendered_camera_destroy(made, error);
    }
    *camera = made;
    return AD_OK;
}

ad_status ad_rendered_camera_destroy(ad_rendered_camera *camera, ad_error *error) {
    const ad_status status = camera->status;
    if (status != AD_OK) {
        *error = camera->error;
    }
    ad_pad_finder_destroy(camera->finder);
    ad_free_renderer(&camera->renderer);
    ad_free_image(&camera->frame);
    free(camera);
    return status;
}

void ad_rendered_camera_reset(ad_rendered_camera *camera, uint64_t seed, uint64_t episode) {
    camera->look =
        ad_draw_look(seed, episode, camera->model->settings.camera.light == AD_LIGHT_NIGHT);
    camera->settings.follow = false;
}

// From the body's axes to the camera's, and back: the top of the image is forward.
static vec3 swap_axes(vec3 v) {
    return (vec3){-v.y, -v.x, -v.z};
}

// `body` is the UAV's axes in the frame that is being placed.
static ad_placement placement_of(vec3 origin_in_body, const axes *body) {
    ad_placement place;
    ad_store_vec3(place.origin_m, swap_axes(origin_in_body));
    ad_store_vec3(place.axes[0], swap_axes(to_body(body, (vec3){1, 0, 0})));
    ad_store_vec3(place.axes[1], swap_axes(to_body(body, (vec3){0, 1, 0})));
    ad_store_vec3(place.axes[2], swap_axes(to_body(body, (vec3){0, 0, 1})));
    return place;
}

static ad_shot shot_of(const ad_landing_model *model, const landing_state *state,
                       const deck_view *view) {
    const rigid_body *uav = &state->flyers[0].uav.craft.body;
    const vec3 pad = pad_from_camera(model, view, 0);
    const vec3 ground = to_body(&view->uav, scale(add(state->platform_place, uav->position), -1));
    const vec3 closing = sub(state->platform.craft.body.velocity, uav->velocity);
    const vec3 motion = swap_axes(sub(to_body(&view->uav, closing), cross(uav->rate, pad)));
    const float depth = greater(0.02f, -pad.z);
    // Where the pad's centre is out of view, the part of it that shows moves less.
    const vec2 ray = {clamp(-pad.y / depth, -1, 1), clamp(-pad.x / depth, -1, 1)};
    return (ad_shot){placement_of(pad, &view->attitude),
                     placement_of(ground, &view->uav),
                     {(motion.x - ray.x * motion.z) / depth, (motion.y - ray.y * motion.z) / depth},
                     (uint32_t)state->steps};
}

pad_sighting ad_sighting_of(const ad_pad_pose *pose) {
    const vec3 position = vec3_splat(pose->position_m);
    const float (*c)[3] = pose->covariance_m2;
    const vec3 stretched = {dot(vec3_splat(c[0]), position), dot(vec3_splat(c[1]), position),
                            dot(vec3_splat(c[2]), position)};
    const float range2 = dot(position, position), along = dot(stretched, position) / range2;
    const float across = greater(0, c[0][0] + c[1][1] + c[2][2] - along) / 2;
    return (pad_sighting){.valid = true,
                          .position = swap_axes(position),
                          .bearing_sigma_rad = root(across / range2),
                          .range_sigma_m = root(along)};
}

static void compose(ad_rendered_camera *camera, const landing_state *state, const deck_view *view) {
    const ad_scenery *scenery = camera->model->assets.scenery;
    const ad_shot shot = shot_of(camera->model, state, view);
    ad_compose_deck(scenery, &camera->settings.lens, &camera->shape, &camera->look, &shot,
                    &camera->scene);
    ad_compose_ground(scenery, &camera->look, &shot, &camera->scene);
    camera->drawn = (ad_window){};
}

ad_status ad_rendered_camera_draw(ad_rendered_camera *camera, const landing_state *state,
                                  const deck_view *view, const ad_image **frame, ad_error *error) {
    compose(camera, state, view);
    *frame = &camera->frame;
    return ad_render(&camera->renderer, &camera->scene, nullptr, &camera->frame, error);
}

pad_sighting ad_rendered_camera_look(void *context, const landing_state *state,
                                     const deck_view *view) {
    ad_rendered_camera *camera = context;
    compose(camera, state, view);
    ad_found_pads found = {};
    ad_error error;
    const ad_status status =
        ad_find_pads(camera->finder, &camera->frame, &camera->settings, &found, &error);
    if (status != AD_OK) {
        camera->status = AD_FAIL(&camera->error, status, "%s", error.message);
    }
    camera->settings.follow = true;
    return found.count > 0 ? ad_sighting_of(&found.items[0].pose) : (pad_sighting){};
}
