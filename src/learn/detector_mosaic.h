// Training images, tiled from pieces of labelled ones. A frame shows one pad, usually small, so a
// mosaic teaches several times as much for the same work.
#ifndef AD_LEARN_DETECTOR_MOSAIC_H
#define AD_LEARN_DETECTOR_MOSAIC_H

#include "vision/dice.h"
#include "vision/labelled_image.h"

// Channels of the dice that training rolls.
enum { DICE_MOSAIC = 0x20000, DICE_WEIGHTS, DICE_FRAME };

// Either may be empty. Renders, which have the mosaic's size, are only mirrored and turned by
// quarters. Photos are few, so they are also zoomed, turned freely and recoloured.
typedef struct ad_mosaic_sources {
    ad_labelled_images renders, photos;
} ad_mosaic_sources;

// `mosaic` has its image shaped, and room for AD_MAX_OBJECTS.
void ad_draw_mosaic(const ad_mosaic_sources *sources, dice *d, ad_labelled_image *mosaic);

#endif
