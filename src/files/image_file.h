// PNG and JPEG files. The content decides how one is read, and the name how one is written.
#ifndef AD_FILES_IMAGE_FILE_H
#define AD_FILES_IMAGE_FILE_H

#include "core/image.h"

// Whether the name ends in .png, .jpg or .jpeg, in any letter case.
bool ad_is_image_name(const char *path);

// Reads into `image`, which is zeroed or holds an earlier image, with 1 or 3 `channels`, or 0 for
// the file's own. It comes upright, as its EXIF orientation says, and over white where it is
// transparent. 16-bit data that leaves its top bits unused is scaled to fill 8 bits.
ad_status ad_read_image(const char *path, int channels, ad_image *image, ad_error *error);

ad_status ad_write_image(const char *path, const ad_image *image, ad_error *error);

#endif
