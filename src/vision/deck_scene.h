// What a camera sees of a flying platform: its pad, deck, arms and rotors, the shadows on them and
// the ground below, by day or in near-infrared.
#ifndef AD_VISION_DECK_SCENE_H
#define AD_VISION_DECK_SCENE_H

#include "math/airframe.h"
#include "vision/renderer.h"
#include "vision/scenery.h"

// The deck's frame has its origin at the deck's centre, with x forward, y left and z up.
typedef struct ad_deck_shape {
    float pad_size_m;    // 0: no pad
    float deck_radius_m; // 0: a pad that lies on the ground
    int rotor_count;
    float hubs_m[AD_MAX_ROTORS][2];
    float rotor_radius_m, rotor_drop_m;
} ad_deck_shape;

// What stays the same through a flight. Tones are reflectances.
typedef struct ad_look {
    bool night; // lit by an infrared lamp beside the camera
    int terrain;
    float terrain_half_m, terrain_rad, terrain_at[2], ground_tone, ground_contrast;
    float deck_tone, deck_wear, frame_tone, blade_tone, ink_tone, paper_tone;
    float sheet[2];     // half the paper's width and length, in pad radii; 0 if trimmed to the ring
    float sun_slant[2]; // how far a shadow falls in the ground's x and y, per metre of height
    float shade;        // the share of the light that a shadow takes
    float edge_rad, edge_offset, edge_softness; // of a shadow across the pad; offset in pad radii
    float exposure;                             // the light of a white pad in the open
    float exposure_s, sigma_rad;                // sigma_rad is the lens's blur
    ad_sensor sensor;
} ad_look;

ad_look ad_draw_look(uint64_t seed, uint64_t index, bool night);

// Where a frame of reference is, as the camera sees it.
typedef struct ad_placement {
    float origin_m[3];
    float axes[3][3]; // its x, y and z, each in the camera's frame
} ad_placement;

// One instant. The ground's frame has z up.
typedef struct ad_shot {
    ad_placement deck, ground;
    float flow_radps[2]; // how fast the pad's ray moves
    uint32_t number;     // seeds the noise, and the angles of the blades
} ad_shot;

// Maps a square on a frame's plane z = centre[2] to rays. The square's u and v are to the right and
// down, seen from above with the direction `heading_rad` at the top.
ad_homography ad_level_square(const ad_placement *frame, const float centre_m[3], float heading_rad,
                              float half_u_m, float half_v_m);

// Starts a scene with its lens, blur and sensor, the platform and the shadows on it.
void ad_compose_deck(const ad_scenery *scenery, const ad_lens *lens, const ad_deck_shape *shape,
                     const ad_look *look, const ad_shot *shot, ad_scene *scene);

// Ends a scene with the ground.
void ad_compose_ground(const ad_scenery *scenery, const ad_look *look, const ad_shot *shot,
                       ad_scene *scene);

#endif
