// Reads the pad's AprilTags with libapriltag. It copes with a near pad at any slant, which the
// search by correlation does not.
#ifndef AD_VISION_TAG_READER_H
#define AD_VISION_TAG_READER_H

#include "vision/plane.h"

typedef struct ad_tag_reader ad_tag_reader;

ad_status ad_tag_reader_create(ad_tag_reader **reader, ad_error *error);
void ad_tag_reader_destroy(ad_tag_reader *reader);

// Gives the pad's homography from its tags within a box of a grey frame, if there are any.
bool ad_read_pad_tags(ad_tag_reader *reader, const ad_image *frame, const ad_lens *lens, ad_box box,
                      ad_homography *to_rays);

#endif
