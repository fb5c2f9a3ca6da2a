// Mass, centre of mass and inertia of a vehicle, from its parts: the multirotor paper's eq. 2-9,
// for any number of parts in any places. Axes are forward, left and up.
#ifndef AD_DESIGN_MASS_PROPERTIES_H
#define AD_DESIGN_MASS_PROPERTIES_H

#include "core/param.h"
#include "design/multirotor_design.h"

enum { AD_MAX_PARTS = 256, AD_PART_NAME_SIZE = 64 };

typedef enum ad_part_shape {
    AD_SHAPE_AUTO,
    AD_SHAPE_BOX,
    AD_SHAPE_CYLINDER,
    AD_SHAPE_ROD,
    AD_SHAPE_TUBE,
    AD_SHAPE_SPHERE,
    AD_SHAPE_PROPELLER,
} ad_part_shape;

// ad_part_params describes each member. Zero is the default of all but the mass.
typedef struct ad_part {
    char name[AD_PART_NAME_SIZE];
    float mass_kg;
    float position_m[3], travel_m[3];
    ad_part_shape shape;
    float length_m, width_m, height_m, diameter_m;
    float inertia_kgm2[3];
    float yaw_deg, bearing_deg;
    int ring;
    int spin; // 0: none; odd: anticlockwise; even: clockwise
} ad_part;

extern const ad_param ad_part_params[];

typedef struct ad_parts {
    ad_part items[AD_MAX_PARTS];
    int count;
} ad_parts;

static inline bool ad_part_travels(const ad_part *part) {
    return part->travel_m[0] + part->travel_m[1] + part->travel_m[2] > 0;
}

// Settles the part's shape and adds it, unless its figures contradict each other.
ad_status ad_add_part(ad_parts *parts, ad_part part, ad_error *error);

// Half the size of the upright box around the part's first copy.
void ad_part_reach(const ad_part *part, double reach_m[3]);

typedef struct ad_mass_properties {
    double mass_kg, centre_m[3];
    double inertia_kgm2[3];  // about the centre of mass
    double products_kgm2[3]; // the integrals of yz, zx and xy
    int rotor_count;
    ad_rotor_place rotors[AD_MAX_ROTORS]; // the first ones, from the centre of mass
    double rotor_centre_m[3];             // their mean place; the origin if there are none
    double rotor_radius_m, rotor_inertia_kgm2;
} ad_mass_properties;

// Takes at least one part.
ad_mass_properties ad_sum_parts(const ad_parts *parts);

#endif
