#include "vision/deck_scene.h"

#include "math/vec3.h"
#include "vision/dice.h"

#include <math.h>

// A lens of 1 mm aperture that is focused far away blurs what is near by this much.
#define DEFOCUS_M 0.0003f
// The sun's width in radians, which softens a shadow's edge.
#define SUN_RAD 0.01f

static void draw_surfaces(dice *d, ad_look *look) {
    look->terrain = roll_index(d, AD_TERRAIN_COUNT);
    look->terrain_half_m = roll_scale(d, 12, 80);
    look->terrain_rad = roll_angle(d);
    look->terrain_at[0] = roll(d, -100, 100);
    look->terrain_at[1] = roll(d, -100, 100);
    look->ground_tone = roll_scale(d, 0.08f, 0.5f);
    look->ground_contrast = roll(d, 0.4f, 1);
    look->deck_tone = roll_scale(d, 0.04f, 0.8f);
    look->deck_wear = roll(d, 0, 0.6f);
    look->frame_tone = roll_scale(d, 0.02f, 0.5f);
    look->blade_tone = roll_scale(d, 0.02f, 0.6f);
    look->paper_tone = roll(d, 0.65f, 0.9f);
}

static void draw_day(dice *d, ad_look *look) {
    const turn sun = turn_of(roll_angle(d));
    const float slant = square(roll(d, 0.1f, 1.3f)); // often high, so that the shadow is on the pad
    look->sun_slant[0] = slant * sun.cos;
    look->sun_slant[1] = slant * sun.sin;
    look->shade = roll(d, 0.45f, 0.88f);
    look->edge_rad = roll_angle(d);
    look->edge_offset = roll_chance(d, 0.35f) ? roll(d, -0.5f, 0.5f) : INFINITY;
    look->edge_softness = roll_scale(d, 0.02f, 0.4f);
    look->ink_tone = roll(d, 0.03f, 0.1f);
    look->exposure = roll_scale(d, 0.3f, 1.6f);
    look->exposure_s = roll_scale(d, 0.001f, 0.008f);
    look->sigma_rad = roll(d, 0.0008f, 0.002f);
    look->sensor.vignette = roll(d, 0.1f, 0.8f);
    look->sensor.flare = roll_scale(d, 0.002f, 0.04f);
    look->sensor.shot_noise = roll(d, 0.008f, 0.03f);
    look->sensor.read_noise = roll(d, 0.001f, 0.004f);
}

// Inks are paler in the infrared, a lens made for daylight is softer, and the lamp's beam fades
// towards the corners. The little light there is needs a long exposure and a high gain.
static void draw_night(dice *d, ad_look *look) {
    look->edge_offset = INFINITY;
    look->ink_tone = roll(d, 0.08f, 0.25f);
    look->exposure = roll_scale(d, 0.12f, 0.9f);
    look->exposure_s = roll(d, 0.012f, 0.03f);
    look->sigma_rad = roll(d, 0.0015f, 0.003f);
    look->sensor.vignette = roll(d, 0.8f, 3);
    look->sensor.flare = roll(d, 0.01f, 0.04f);
    look->sensor.shot_noise = roll(d, 0.04f, 0.09f);
    look->sensor.read_noise = roll(d, 0.005f, 0.015f);
    look->ground_tone *= roll_scale(d, 0.1f, 1); // it has only the sky's light
}

ad_look ad_draw_look(uint64_t seed, uint64_t index, bool night) {
    dice d = dice_for(seed, index, DICE_LOOK);
    ad_look look = {.night = night};
    draw_surfaces(&d, &look);
    (night ? draw_night : draw_day)(&d, &look);
    look.sensor.linearity = greater(0, roll(&d, -0.5f, 0.7f));
    if (roll_chance(&d, 0.45f)) {
        look.sheet[0] = 1 + roll_scale(&d, 0.02f, 0.2f);
        look.sheet[1] = look.sheet[0] * (roll_chance(&d, 0.7f) ? 1 : roll(&d, 1, 1.45f));
    }
    look.sensor.noise_seed = d.key.first;
    return look;
}

static vec3 to_camera(const ad_placement *frame, vec3 v) {
    return add_scaled(
        add_scaled(scale(vec3_splat(frame->axes[0]), v.x), vec3_splat(frame->axes[1]), v.y),
        vec3_splat(frame->axes[2]), v.z);
}

static vec3 from_camera(const ad_placement *frame, vec3 v) {
    return (vec3){dot(vec3_splat(frame->axes[0]), v), dot(vec3_splat(frame->axes[1]), v),
                  dot(vec3_splat(frame->axes[2]), v)};
}

ad_homography ad_level_square(const ad_placement *frame, const float centre_m[3], float heading_rad,
                              float half_u_m, float half_v_m) {
    const turn top = turn_of(heading_rad);
    const vec3 o = add(vec3_splat(frame->origin_m), to_camera(frame, vec3_splat(centre_m)));
    const vec3 u = to_camera(frame, (vec3){half_u_m * top.sin, -half_u_m * top.cos, 0});
    const vec3 v = to_camera(frame, (vec3){-half_v_m * top.cos, -half_v_m * top.sin, 0});
    return (ad_homography){{{u.x, v.x, o.x}, {u.y, v.y, o.y}, {u.z, v.z, o.z}}};
}

typedef struct composer {
    const ad_look *look;
    const ad_shot *shot;
    ad_scene *scene;
    float light; // that a reflectance of 1 sends from the deck
} composer;

static void lay(const composer *c, vec3 centre, float heading_rad, float half_u, float half_v,
                ad_surface surface) {
    const ad_homography to_rays = ad_level_square(
        &c->shot->deck, (float[]){centre.x, centre.y, centre.z}, heading_rad, half_u, half_v);
    ad_add_surface(c->scene, &to_rays, surface);
}

// The shadow of the quad that carries the camera: its body, arms and blurred rotors.
static void lay_own_shadow(const composer *c, float deck_radius_m) {
    const ad_placement *deck = &c->shot->deck;
    const vec3 camera = scale(from_camera(deck, vec3_splat(deck->origin_m)), -1);
    const vec3 sunbeam =
        from_camera(deck, to_camera(&c->shot->ground,
                                    (vec3){c->look->sun_slant[0], c->look->sun_slant[1], -1}));
    const float height = camera.z + 0.05f, blur = SUN_RAD * height;
    const vec3 at = {camera.x + height * sunbeam.x, camera.y + height * sunbeam.y, 0};
    if (c->look->night || height < 0 || norm(at) > deck_radius_m + 0.2f) {
        return;
    }
    const float heading = atan2f(deck->axes[1][0], deck->axes[0][0]) + AD_PI / 4;
    const float shade = c->look->shade;
    lay(c, at, heading + AD_PI / 4, 0.045f, 0.07f,
        (ad_surface){.outline = AD_SQUARE, .softness = blur / 0.05f, .opacity = shade});
    for (int i = 0; i < 4; i++) {
        const float bearing = heading + i * (AD_PI / 2);
        const vec3 outward = turn_about_z((vec3){1, 0, 0}, turn_of(bearing));
        lay(c, add_scaled(at, outward, 0.15f), bearing, 0.01f + blur, 0.09f,
            (ad_surface){
                .outline = AD_SQUARE, .softness = 0.2f, .opacity = shade / (1 + 100 * blur)});
        lay(c, add_scaled(at, outward, 0.222f), bearing, 0.127f, 0.127f,
            (ad_surface){.outline = AD_DISC, .softness = blur / 0.127f, .opacity = 0.2f * shade});
    }
}

// The edge of a large round shadow, such as a cloud's or another aircraft's.
static void lay_shadow_edge(const composer *c, float pad_radius_m) {
    const float radii = 6;
    const ad_look *look = c->look;
    if (isfinite(look->edge_offset)) {
        const vec3 centre = {(radii + look->edge_offset) * pad_radius_m, 0, 0};
        lay(c, turn_about_z(centre, turn_of(look->edge_rad)), 0, radii * pad_radius_m,
            radii * pad_radius_m,
            (ad_surface){.outline = AD_DISC,
                         .softness = look->edge_softness / radii,
                         .opacity = look->shade});
    }
}

// A rotor is a faint disc, with the blades showing in it as far as the exposure is short.
static void lay_rotors(const composer *c, const ad_deck_shape *shape) {
    const float frame = c->light * c->look->frame_tone, blade = c->light * c->look->blade_tone;
    const float radius = shape->rotor_radius_m;
    const float frozen = clamp(0.0015f / c->look->exposure_s, 0, 0.8f);
    for (int i = 0; i < shape->rotor_count; i++) {
        const vec3 hub = {shape->hubs_m[i][0], shape->hubs_m[i][1], -shape->rotor_drop_m};
        const float bearing = atan2f(hub.y, hub.x), arm = hypotf(hub.x, hub.y);
        const float spin = 2.4f * (float)(c->shot->number % 1024 * (i + 1));
        lay(c, hub, 0, 0.13f * radius, 0.13f * radius,
            (ad_surface){.outline = AD_DISC, .opacity = 1, .light = frame});
        lay(c, hub, spin, 0.12f * radius, 0.85f * radius,
            (ad_surface){
                .outline = AD_SQUARE, .softness = 0.4f, .opacity = frozen, .light = blade});
        lay(c, hub, 0, radius, radius,
            (ad_surface){.outline = AD_DISC, .softness = 0.05f, .opacity = 0.2f, .light = blade});
        lay(c, (vec3){0.6f * hub.x, 0.6f * hub.y, hub.z - 0.05f}, bearing, 0.02f, 0.4f * arm,
            (ad_surface){.outline = AD_SQUARE, .opacity = 1, .light = frame});
    }
}

// The gain follows the lamp's light on the deck, so at night the noise grows with range.
static void set_camera(const ad_look *look, const ad_shot *shot, ad_scene *scene) {
    const float focal = scene->lens.focal_x;
    const float range = greater(0.05f, norm(vec3_splat(shot->deck.origin_m)));
    scene->blur = (ad_blur){focal * hypotf(look->sigma_rad, DEFOCUS_M / range),
                            focal * look->exposure_s * shot->flow_radps[0],
                            focal * look->exposure_s * shot->flow_radps[1]};
    scene->sensor = look->sensor;
    scene->sensor.noise_seed += shot->number * 0x632be5abU;
    if (look->night) {
        const float gain = clamp(0.5f + range / 12, 0, 1.3f);
        scene->sensor.shot_noise *= gain;
        scene->sensor.read_noise *= gain;
    }
}

void ad_compose_deck(const ad_scenery *scenery, const ad_lens *lens, const ad_deck_shape *shape,
                     const ad_look *look, const ad_shot *shot, ad_scene *scene) {
    const composer c = {look, shot, scene, look->exposure / look->paper_tone};
    const float pad = 0.5f * shape->pad_size_m, deck = shape->deck_radius_m;
    scene->lens = *lens;
    scene->surface_count = 0;
    scene->backdrop = (ad_backdrop){.light = look->night ? 0 : look->exposure};
    set_camera(look, shot, scene);
    lay_own_shadow(&c, greater(deck, pad));
    lay_shadow_edge(&c, pad > 0 ? pad : 0.5f * deck + 0.01f);
    if (pad > 0) {
        lay(&c, vec3_zero(), 0, pad, pad,
            (ad_surface){.outline = AD_DISC,
                         .opacity = 1,
                         .light = c.light * look->ink_tone,
                         .texture_light = c.light * (look->paper_tone - look->ink_tone),
                         .texture = &scenery->pad});
    }
    if (pad > 0 && look->sheet[0] > 0) {
        lay(&c, vec3_zero(), 0, pad * look->sheet[0], pad * look->sheet[1],
            (ad_surface){.outline = AD_SQUARE, .opacity = 1, .light = look->exposure});
    }
    if (deck > 0) {
        lay(&c, vec3_zero(), look->terrain_rad, deck, deck,
            (ad_surface){.outline = AD_DISC,
                         .opacity = 1,
                         .light = c.light * look->deck_tone * (1 - look->deck_wear),
                         .texture_light = c.light * look->deck_tone * look->deck_wear * 2,
                         .texture = &scenery->terrains[0]});
        lay_rotors(&c, shape);
    }
}

void ad_compose_ground(const ad_scenery *scenery, const ad_look *look, const ad_shot *shot,
                       ad_scene *scene) {
    const float mean = look->exposure / look->paper_tone * look->ground_tone;
    const ad_homography to_rays =
        ad_level_square(&shot->ground, (float[]){look->terrain_at[0], look->terrain_at[1], 0},
                        look->terrain_rad, look->terrain_half_m, look->terrain_half_m);
    ad_add_surface(scene, &to_rays,
                   (ad_surface){.opacity = 1,
                                .light = mean * (1 - look->ground_contrast),
                                .texture_light = 3 * mean * look->ground_contrast,
                                .texture = &scenery->terrains[look->terrain]});
}
