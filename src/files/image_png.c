#include "files/image_codecs.h"

#include "core/error.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { BEST_DEFLATION = 1032 }; // 258 bytes in two bits

// Outside the function that calls setjmp(), so that its values survive the jump.
typedef struct reading {
    const ad_bytes *file;
    size_t done;
    png_structp png;
    png_infop info;
    uint8_t *samples; // as stored: 8 or 16 bits, with any alpha
    ad_error *error;
} reading;

static void on_error(png_structp png, png_const_charp message) {
    ad_set_error(png_get_error_ptr(png), "damaged PNG image: %s", message);
    png_longjmp(png, 1);
}

// Warnings are about metadata, such as a colour profile, and never about pixels.
static void on_warning([[maybe_unused]] png_structp png, [[maybe_unused]] png_const_charp message) {
}

static void read_bytes(png_structp png, png_bytep to, size_t count) {
    reading *r = png_get_io_ptr(png);
    if (count > r->file->size - r->done) {
        png_error(png, "the file ends too early");
    }
    memcpy(to, r->file->data + r->done, count);
    r->done += count;
}

// Cameras store 10, 12 or 14 bits in the low end of 16. Returns the shift that leaves 8.
static int deep_shift(const uint8_t *samples, size_t pixels, int stored, int channels) {
    unsigned high = 0;
    for (size_t i = 0; i < pixels; i++) {
        for (int c = 0; c < channels; c++) {
            high |= samples[2 * (i * stored + c)];
        }
    }
    return high >= 64 ? 8 : high >= 16 ? 6 : high >= 4 ? 4 : high >= 1 ? 2 : 0;
}

static void flatten(const uint8_t *samples, int stored, bool deep, ad_image *image) {
    const size_t pixels = (size_t)image->width * image->height;
    const int channels = image->channels, bytes = deep ? 2 : 1;
    const int shift = deep ? deep_shift(samples, pixels, stored, channels) : 0;
    for (size_t i = 0; i < pixels; i++, samples += stored * bytes) {
        const int alpha = stored > channels ? samples[channels * bytes] : 255;
        for (int c = 0; c < channels; c++) {
            const int value =
                deep ? (samples[2 * c] << 8 | samples[2 * c + 1]) >> shift : samples[c];
            image->pixels[i * channels + c] = 255 - ((255 - value) * alpha + 127) / 255;
        }
    }
}

static ad_status read_png(reading *r, ad_image *image, int *orientation) {
    if (setjmp(png_jmpbuf(r->png))) {
        return AD_BAD_INPUT;
    }
    png_set_read_fn(r->png, r, read_bytes);
    png_read_info(r->png, r->info);
    // Before memory is taken on the header's word.
    if (png_get_rowbytes(r->png, r->info) * png_get_image_height(r->png, r->info) >
        BEST_DEFLATION * r->file->size) {
        png_error(r->png, "the file is too short for the size that it states");
    }
    png_set_expand(r->png);
    const int passes = png_set_interlace_handling(r->png);
    png_read_update_info(r->png, r->info);
    const int stored = png_get_channels(r->png, r->info);
    const bool deep = png_get_bit_depth(r->png, r->info) == 16;
    AD_TRY(ad_shape_image(image, (int)png_get_image_width(r->png, r->info),
                          (int)png_get_image_height(r->png, r->info), stored < 3 ? 1 : 3,
                          r->error));
    const size_t row_bytes = png_get_rowbytes(r->png, r->info);
    const bool direct = stored == image->channels && !deep;
    r->samples = direct ? nullptr : calloc(image->height, row_bytes);
    if (!direct && !r->samples) {
        return AD_OUT_OF_MEMORY(r->error);
    }
    for (int i = 0; i < passes * image->height; i++) {
        uint8_t *rows = direct ? image->pixels : r->samples;
        png_read_row(r->png, rows + i % image->height * row_bytes, nullptr);
    }
    png_read_end(r->png, r->info);
    if (!direct) {
        flatten(r->samples, stored, deep, image);
    }
    png_bytep exif;
    png_uint_32 exif_size;
    if (png_get_eXIf_1(r->png, r->info, &exif_size, &exif)) {
        *orientation = ad_exif_orientation(exif, exif_size);
    }
    return AD_OK;
}

ad_status ad_decode_png(const ad_bytes *file, ad_image *image, int *orientation, ad_error *error) {
    reading r = {.file = file, .error = error};
    r.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
    r.info = png_create_info_struct(r.png);
    const ad_status status = r.info ? read_png(&r, image, orientation) : AD_OUT_OF_MEMORY(error);
    png_destroy_read_struct(&r.png, &r.info, nullptr);
    free(r.samples);
    return status;
}

static bool write_png(png_structp png, png_infop info, const ad_image *image,
                      uint32_t pixels_per_m) {
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    png_set_IHDR(png, info, image->width, image->height, 8,
                 image->channels == 1 ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (pixels_per_m) {
        png_set_pHYs(png, info, pixels_per_m, pixels_per_m, PNG_RESOLUTION_METER);
    }
    png_set_filter(png, 0, PNG_FILTER_UP); // speed matters more than size
    png_set_compression_level(png, 1);
    png_write_info(png, info);
    for (int y = 0; y < image->height; y++) {
        png_write_row(png, image->pixels + (size_t)y * image->width * image->channels);
    }
    png_write_end(png, info);
    return true;
}

ad_status ad_encode_png(const ad_image *image, uint32_t pixels_per_m, FILE *stream,
                        ad_error *error) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    const bool written = info && write_png(png, info, image, pixels_per_m);
    png_destroy_write_struct(&png, &info);
    return written ? AD_OK : AD_FAIL(error, AD_FAILED, "cannot write the image: %m");
}
