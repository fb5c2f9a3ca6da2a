#include "files/image_codecs.h"

#include "core/error.h"

#include <jpeglib.h>

#include <jerror.h>
#include <setjmp.h>
#include <string.h>

// A progressive file with many scans takes a very long time, and no camera writes one.
enum { MAX_SCANS = 500 };

typedef struct failure {
    struct jpeg_error_mgr manager; // first, so that libjpeg's pointer to it points to this
    jmp_buf escape;
    char message[JMSG_LENGTH_MAX];
} failure;

static void on_error(j_common_ptr codec) {
    failure *f = (failure *)codec->err;
    f->manager.format_message(codec, f->message);
    longjmp(f->escape, 1);
}

// libjpeg only warns of missing or corrupt data, and makes up grey pixels for it. Webcams pad their
// frames with spare bytes, which does no harm.
static void on_message(j_common_ptr codec, int level) {
    const int code = codec->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR) {
        on_error(codec);
    }
}

static void limit_scans(j_common_ptr codec) {
    if (((j_decompress_ptr)codec)->input_scan_number > MAX_SCANS) {
        failure *f = (failure *)codec->err;
        snprintf(f->message, sizeof f->message, "more than %d scans", MAX_SCANS);
        longjmp(f->escape, 1);
    }
}

static struct jpeg_error_mgr *watch(failure *f) {
    jpeg_std_error(&f->manager);
    f->manager.error_exit = on_error;
    f->manager.emit_message = on_message;
    return &f->manager;
}

static ad_status read_jpeg(j_decompress_ptr codec, const ad_bytes *file, bool grey, ad_image *image,
                           int *orientation, ad_error *error) {
    jpeg_mem_src(codec, (const unsigned char *)file->data, file->size);
    jpeg_save_markers(codec, JPEG_APP0 + 1, UINT16_MAX);
    jpeg_read_header(codec, TRUE);
    for (jpeg_saved_marker_ptr marker = codec->marker_list; marker; marker = marker->next) {
        if (marker->data_length > 6 && memcmp(marker->data, "Exif\0", 6) == 0) {
            *orientation = ad_exif_orientation(marker->data + 6, marker->data_length - 6);
        }
    }
    if (codec->num_components == 4) {
        return AD_FAIL(error, AD_BAD_INPUT, "a CMYK image, for print; save it as RGB or grey");
    }
    // Before memory is taken on the header's word. A Huffman code spends a bit on 64 pixels at
    // least.
    if (!codec->arith_code && (size_t)codec->image_width * codec->image_height / 512 > file->size) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "damaged JPEG image: the file is too short for the size that it states");
    }
    const int channels = grey || codec->num_components == 1 ? 1 : 3;
    codec->out_color_space = channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    AD_TRY(ad_shape_image(image, codec->image_width, codec->image_height, channels, error));
    jpeg_start_decompress(codec);
    while (codec->output_scanline < codec->output_height) {
        JSAMPROW row = image->pixels + (size_t)codec->output_scanline * image->width * channels;
        jpeg_read_scanlines(codec, &row, 1);
    }
    jpeg_finish_decompress(codec);
    return AD_OK;
}

ad_status ad_decode_jpeg(const ad_bytes *file, bool grey, ad_image *image, int *orientation,
                         ad_error *error) {
    failure f;
    struct jpeg_progress_mgr progress = {.progress_monitor = limit_scans};
    struct jpeg_decompress_struct codec = {.err = watch(&f)};
    if (setjmp(f.escape)) {
        jpeg_destroy_decompress(&codec);
        return AD_FAIL(error, AD_BAD_INPUT, "damaged JPEG image: %s", f.message);
    }
    jpeg_create_decompress(&codec);
    codec.progress = &progress;
    const ad_status status = read_jpeg(&codec, file, grey, image, orientation, error);
    jpeg_destroy_decompress(&codec);
    return status;
}

ad_status ad_encode_jpeg(const ad_image *image, FILE *stream, ad_error *error) {
    failure f;
    struct jpeg_compress_struct codec = {.err = watch(&f)};
    if (setjmp(f.escape)) {
        jpeg_destroy_compress(&codec);
        return AD_FAIL(error, AD_FAILED, "%s", f.message);
    }
    jpeg_create_compress(&codec);
    jpeg_stdio_dest(&codec, stream);
    codec.image_width = image->width;
    codec.image_height = image->height;
    codec.input_components = image->channels;
    codec.in_color_space = image->channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&codec);
    jpeg_set_quality(&codec, 92, TRUE);
    jpeg_start_compress(&codec, TRUE);
    for (int y = 0; y < image->height; y++) {
        JSAMPROW row = image->pixels + (size_t)y * image->width * image->channels;
        jpeg_write_scanlines(&codec, &row, 1);
    }
    jpeg_finish_compress(&codec);
    jpeg_destroy_compress(&codec);
    return AD_OK;
}
