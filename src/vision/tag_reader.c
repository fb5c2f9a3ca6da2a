#include "vision/tag_reader.h"

#include "core/error.h"
#include "vision/pad.h"

#include <apriltag/apriltag.h>
#include <apriltag/tag36h11.h>
#include <math.h>

struct ad_tag_reader {
    apriltag_family_t *family;
    apriltag_detector_t *detector;
};

ad_status ad_tag_reader_create(ad_tag_reader **reader, ad_error *error) {
    *reader = malloc(sizeof **reader);
    if (!*reader) {
        return AD_OUT_OF_MEMORY(error);
    }
    **reader = (ad_tag_reader){tag36h11_create(), apriltag_detector_create()};
    // Correcting two bits would take a table of 37 MB.
    apriltag_detector_add_family_bits((*reader)->detector, (*reader)->family, 1);
    return AD_OK;
}

void ad_tag_reader_destroy(ad_tag_reader *reader) {
    if (reader) {
        apriltag_detector_destroy(reader->detector);
        tag36h11_destroy(reader->family);
        free(reader);
    }
}

static const ad_pad_tag *pad_tag_with(int id) {
    for (int i = 0; i < AD_PAD_TAG_COUNT; i++) {
        if (ad_pad_tags[i].id == id) {
            return &ad_pad_tags[i];
        }
    }
    return nullptr;
}

// The homography that takes (-1, 1), (1, 1), (1, -1) and (-1, -1), which is the order of
// libapriltag's corners, to these four points.
static ad_homography square_to(const vec2 corners[4]) {
    ad_homography from_basis = {{{corners[0].x, corners[1].x, corners[2].x},
                                 {corners[0].y, corners[1].y, corners[2].y},
                                 {1, 1, 1}}};
    static const ad_homography to_rows = {{{-1, 0, 1}, {1, 1, 0}, {0, -1, 1}}};
    const ad_homography inverse = ad_invert_homography(&from_basis);
    // `to_rows` takes the first three corners to the axes, and the fourth to (2, -2, 2).
    for (int k = 0; k < 3; k++) {
        const float weight = homography_row(&inverse, k, corners[3]) * (k == 1 ? -1 : 1);
        for (int row = 0; row < 3; row++) {
            from_basis.m[row][k] *= weight;
        }
    }
    return ad_chain_homographies(&to_rows, &from_basis);
}

static ad_homography pad_to_rays(const apriltag_detection_t *found, const ad_lens *lens, int left,
                                 int top) {
    const ad_pad_tag *tag = pad_tag_with(found->id);
    vec2 corners[4];
    for (int i = 0; i < 4; i++) {
        corners[i] = ray_of_pixel(lens, (vec2){left + found->p[i][0], top + found->p[i][1]});
    }
    const ad_homography to_tag = {{{1, 0, -tag->u}, {0, 1, -tag->v}, {0, 0, tag->half}}};
    const ad_homography tag_to_rays = square_to(corners);
    return ad_chain_homographies(&to_tag, &tag_to_rays);
}

bool ad_read_pad_tags(ad_tag_reader *reader, const ad_image *frame, const ad_lens *lens, ad_box box,
                      ad_homography *to_rays) {
    const int left = (int)box.left, top = (int)box.top;
    image_u8_t part = {(int)box.width, (int)box.height, frame->width,
                       frame->pixels + (size_t)top * frame->width + left};
    reader->detector->quad_decimate = 2 + floorf(box.width / 1000);
    zarray_t *tags = apriltag_detector_detect(reader->detector, &part);
    float largest = 0;
    for (int i = 0; i < zarray_size(tags); i++) {
        apriltag_detection_t *found;
        zarray_get(tags, i, &found);
        const ad_pad_tag *tag = pad_tag_with(found->id);
        if (tag && tag->half > largest) {
            largest = tag->half;
            *to_rays = pad_to_rays(found, lens, left, top);
        }
    }
    apriltag_detections_destroy(tags);
    return largest > 0;
}
