// The textures that scenes are made of. They are constant, and threads may share them.
#ifndef AD_VISION_SCENERY_H
#define AD_VISION_SCENERY_H

#include "vision/texture.h"

enum { AD_TERRAIN_COUNT = 4, AD_DECOY_COUNT = 64 };

typedef struct ad_scenery {
    ad_texture pad;
    ad_texture terrains[AD_TERRAIN_COUNT]; // from open country to a cluttered town
    ad_texture decoys[AD_DECOY_COUNT];     // other markings: rings, letters, other people's tags
} ad_scenery;

// Takes about a tenth of a second. Free it even after a failure.
ad_status ad_make_scenery(uint64_t seed, ad_scenery *scenery, ad_error *error);
void ad_free_scenery(ad_scenery *scenery);

#endif
