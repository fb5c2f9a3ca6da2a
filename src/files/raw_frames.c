#include "files/raw_frames.h"

#include "core/error.h"
#include "core/text.h"

#include <string.h>

typedef struct layout {
    const char *name;
    int bytes; // for each pixel, in the first plane
    int channels, offsets[3];
    bool chroma_follows; // at half the resolution each way
} layout;

static const layout layouts[] = {
    {"gray", 1, 1, {0}, false},        {"rgb24", 3, 3, {0, 1, 2}, false},
    {"bgr24", 3, 3, {2, 1, 0}, false}, {"yuyv422", 2, 1, {0}, false},
    {"yuv420p", 1, 1, {0}, true},      {"nv12", 1, 1, {0}, true},
};

static ad_status find_layout(const char *name, const layout **found, ad_error *error) {
    char names[AD_KEY_SIZE] = "";
    for (*found = layouts; *found < layouts + sizeof layouts / sizeof *layouts; (*found)++) {
        if (strcasecmp(name, (*found)->name) == 0) {
            return AD_OK;
        }
        ad_append_item(names, sizeof names, (*found)->name);
    }
    return AD_FAIL(error, AD_BAD_INPUT, "unknown pixel format '%s'; expected one of %s", name,
                   names);
}

static void unpack(const layout *l, const uint8_t *from, const ad_image *frame) {
    if (l->bytes == 1) {
        memcpy(frame->pixels, from, ad_image_bytes(frame));
        return;
    }
    const size_t count = (size_t)frame->width * frame->height;
    for (size_t i = 0; i < count; i++) {
        for (int c = 0; c < l->channels; c++) {
            frame->pixels[i * l->channels + c] = from[i * l->bytes + l->offsets[c]];
        }
    }
}

ad_status ad_read_raw_frame(FILE *stream, const ad_raw_format *format, ad_image *stored,
                            ad_image *frame, bool *ended, ad_error *error) {
    const layout *l = nullptr;
    AD_TRY(find_layout(format->pixels, &l, error));
    const int width = format->width, height = format->height;
    AD_TRY(ad_shape_image(stored, width, height, 3, error));
    AD_TRY(ad_shape_image(frame, width, height, l->channels, error));
    const size_t chroma =
        l->chroma_follows ? (size_t)2 * ((width + 1) / 2) * ((height + 1) / 2) : 0;
    const size_t size = (size_t)width * height * l->bytes + chroma;
    const size_t got = fread(stored->pixels, 1, size, stream);
    if (ferror(stream)) {
        return AD_FAIL(error, AD_FAILED, "cannot read it: %m");
    }
    *ended = got == 0;
    if (got > 0 && got < size) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "it ends %zu bytes into a frame of %zu; are its frames "
                       "%dx%d in %s?",
                       got, size, width, height, l->name);
    }
    if (got == size) {
        unpack(l, stored->pixels, frame);
    }
    return AD_OK;
}
