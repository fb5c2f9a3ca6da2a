#include "nn/map_lanes.h"
#include "vision/pixel_lanes.h"
#include "vision/resize.h"

// Vectors run past a row's end: into the next row, or the image's slack.
static void blend_rows(const ad_image *from, const ad_taps *down, int y, float *row) {
    const size_t length = (size_t)from->width * from->channels;
    const uint8_t *first = from->pixels + down->first[y] * length;
    for (size_t at = 0; at < length; at += AD_LANES) {
        real sum = splat(0);
        for (int tap = 0; tap < down->taps; tap++) {
            sum += down->weights[tap * down->count + y] *
                   load_bytes(first + tap * length + at, AD_LANES);
        }
        store(row + at, sum);
    }
}

static void blend_columns(const float *row, const ad_taps *across, int length, uint8_t *to) {
    for (int at = 0; at < length; at += AD_LANES) {
        word first;
        memcpy(&first, across->first + at, sizeof first);
        real sum = splat(0);
        for (int tap = 0; tap < across->taps; tap++) {
            const word values = gather_words((const uint32_t *)row + tap * across->step, first);
            sum += load(across->weights + (size_t)tap * across->count + at) * from_bits(values);
        }
        store_bytes(to + at, nearest_word(sum));
    }
}

static void resize(const ad_image *from, const ad_taps *down, const ad_taps *across, float *row,
                   const ad_image *to) {
    const size_t length = (size_t)to->width * to->channels;
    for (int y = 0; y < to->height; y++) {
        blend_rows(from, down, y, row);
        blend_columns(row, across, length, to->pixels + y * length);
    }
}

const ad_resize_kernel AD_WIDE(ad_resizer) = {resize};
