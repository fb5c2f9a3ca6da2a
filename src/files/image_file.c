#include "files/image_file.h"

#include "core/error.h"
#include "files/image_codecs.h"

#include <libexif/exif-data.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_FILE_BYTES = 1 << 29 };

bool ad_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool ad_is_image_name(const char *path) {
    return ad_has_extension(path, ".png") || ad_has_extension(path, ".jpg") ||
           ad_has_extension(path, ".jpeg");
}

int ad_exif_orientation(const uint8_t *tiff, size_t size) {
    uint8_t block[UINT16_MAX] = "Exif\0"; // libexif wants the header that a JPEG file has
    const size_t kept = size < sizeof block - 6 ? size : sizeof block - 6;
    memcpy(block + 6, tiff, kept);
    ExifData *data = exif_data_new_from_data(block, kept + 6);
    if (!data) {
        return 1;
    }
    const ExifEntry *entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    const int stated =
        entry && entry->size >= 2 ? exif_get_short(entry->data, exif_data_get_byte_order(data)) : 1;
    exif_data_unref(data);
    return stated >= 1 && stated <= 8 ? stated : 1;
}

static void swap_images(ad_image *a, ad_image *b) {
    const ad_image first = *a;
    *a = *b;
    *b = first;
}

ad_status ad_turn_upright(const ad_image *stored, int orientation, ad_image *upright,
                          ad_error *error) {
    const bool transposed = orientation >= 5;
    const bool flip_x = orientation == 2 || orientation == 3 || orientation >= 7;
    const bool flip_y =
        orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    const int channels = stored->channels;
    AD_TRY(ad_shape_image(upright, transposed ? stored->height : stored->width,
                          transposed ? stored->width : stored->height, channels, error));
    uint8_t *to = upright->pixels;
    for (int y = 0; y < upright->height; y++) {
        for (int x = 0; x < upright->width; x++, to += channels) {
            const int column = transposed ? y : x, row = transposed ? x : y;
            const size_t from = (size_t)(flip_y ? stored->height - 1 - row : row) * stored->width +
                                (flip_x ? stored->width - 1 - column : column);
            memcpy(to, stored->pixels + from * channels, channels);
        }
    }
    return AD_OK;
}

static ad_status decode(const ad_bytes *file, int channels, ad_image *image, ad_image *spare,
                        ad_error *error) {
    int orientation = 1;
    if (file->size >= 4 && memcmp(file->data, "\x89PNG", 4) == 0) {
        AD_TRY(ad_decode_png(file, image, &orientation, error));
    } else if (file->size >= 2 && memcmp(file->data, "\xff\xd8", 2) == 0) {
        AD_TRY(ad_decode_jpeg(file, channels == 1, image, &orientation, error));
    } else {
        return AD_FAIL(error, AD_BAD_INPUT, file->size ? "not a PNG or JPEG image" : "empty file");
    }
    if (channels && channels != image->channels) {
        AD_TRY(ad_convert_image(image, channels, spare, error));
        swap_images(image, spare);
    }
    if (orientation != 1) {
        AD_TRY(ad_turn_upright(image, orientation, spare, error));
        swap_images(image, spare);
    }
    return AD_OK;
}

ad_status ad_read_image(const char *path, int channels, ad_image *image, ad_error *error) {
    ad_bytes file;
    AD_TRY(ad_read_file(path, MAX_FILE_BYTES, &file, error));
    ad_image spare = {};
    const ad_status status = decode(&file, channels, image, &spare, error);
    ad_free_image(&spare);
    free(file.data);
    return ad_in_file(path, status, error);
}

ad_status ad_write_image(const char *path, const ad_image *image, ad_error *error) {
    if (!ad_is_image_name(path)) {
        return AD_FAIL(error, AD_BAD_INPUT, "%s: an image's name must end in .png or .jpg", path);
    }
    ad_output output;
    AD_TRY(ad_output_open(&output, path, error));
    const ad_status status = ad_has_extension(path, ".png")
                                 ? ad_encode_png(image, 0, output.stream, error)
                                 : ad_encode_jpeg(image, output.stream, error);
    return ad_output_finish(&output, ad_in_file(path, status, error), error);
}
