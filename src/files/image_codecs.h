// The formats behind image_file.h. Messages do not name the file.
#ifndef AD_FILES_IMAGE_CODECS_H
#define AD_FILES_IMAGE_CODECS_H

#include "core/image.h"
#include "files/file.h"

// Each gives the image as it is stored, and its EXIF orientation if it has one.
ad_status ad_decode_png(const ad_bytes *file, ad_image *image, int *orientation, ad_error *error);
ad_status ad_decode_jpeg(const ad_bytes *file, bool grey, ad_image *image, int *orientation,
                         ad_error *error);

// `pixels_per_m` sets its size in print; 0 leaves that out.
ad_status ad_encode_png(const ad_image *image, uint32_t pixels_per_m, FILE *stream,
                        ad_error *error);
ad_status ad_encode_jpeg(const ad_image *image, FILE *stream, ad_error *error);

// From 1 (upright) to 8, given EXIF data that starts at its TIFF header.
int ad_exif_orientation(const uint8_t *tiff, size_t size);

ad_status ad_turn_upright(const ad_image *stored, int orientation, ad_image *upright,
                          ad_error *error);

// In any letter case. `extension` has its dot.
bool ad_has_extension(const char *path, const char *extension);

#endif
