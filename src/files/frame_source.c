#include "files/frame_source.h"

#include "core/error.h"
#include "files/file.h"
#include "files/image_file.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// Hidden files include the "._name.jpg" that macOS leaves beside each image.
static int is_image(const struct dirent *entry) {
    return entry->d_name[0] != '.' && entry->d_type != DT_DIR && ad_is_image_name(entry->d_name);
}

static ad_status open_folder(ad_frame_source *source, ad_error *error) {
    source->kind = AD_FOLDER;
    source->name_count = scandir(source->input, &source->names, is_image, versionsort);
    if (source->name_count < 0) {
        return AD_FAIL(error, AD_BAD_INPUT, "%m");
    }
    return source->name_count > 0
               ? AD_OK
               : AD_FAIL(error, AD_BAD_INPUT, "no PNG or JPEG images in this folder");
}

static ad_status open_source(ad_frame_source *source, ad_error *error) {
    struct stat about;
    if (strcmp(source->input, "-") == 0) {
        source->kind = AD_RAW_FRAMES;
        return source->raw.width > 0
                   ? AD_OK
                   : AD_FAIL(
                         error, AD_BAD_INPUT,
                         "raw frames do not state their size; give --size, such as --size 640x480");
    }
    if (stat(source->input, &about) != 0) {
        return AD_FAIL(error, AD_BAD_INPUT, "%m");
    }
    if (S_ISDIR(about.st_mode)) {
        return open_folder(source, error);
    }
    if (ad_is_image_name(source->input)) {
        source->kind = AD_IMAGE;
        return AD_OK;
    }
    source->kind = AD_VIDEO;
    return ad_open_video(source->input, S_ISCHR(about.st_mode), source->raw.width,
                         source->raw.height, &source->video, error);
}

static ad_status named(const ad_frame_source *source, ad_status status, ad_error *error) {
    const char *name = source->kind == AD_RAW_FRAMES ? "standard input" : source->input;
    return ad_in_file(name, status, error);
}

ad_status ad_open_frames(ad_frame_source *source, ad_error *error) {
    source->number = -1;
    snprintf(source->path, sizeof source->path, "%s", source->input);
    return named(source, open_source(source, error), error);
}

void ad_close_frames(ad_frame_source *source) {
    for (int i = 0; i < source->name_count; i++) {
        free(source->names[i]);
    }
    free(source->names);
    ad_close_video(source->video);
    ad_free_image(&source->frame);
    ad_free_image(&source->stored);
}

static ad_status next_of_stream(ad_frame_source *source, ad_error *error) {
    AD_TRY(source->video ? ad_read_video(source->video, source->channels, &source->frame,
                                         &source->ended, error)
                         : ad_read_raw_frame(stdin, &source->raw, &source->stored, &source->frame,
                                             &source->ended, error));
    source->captured_us = source->video ? ad_capture_time_us(source->video) : 0;
    if (source->ended && source->number == 0) {
        source->ended = false;
        return AD_FAIL(error, AD_BAD_INPUT, "it holds no frames");
    }
    return AD_OK;
}

int ad_still_count(const ad_frame_source *source) {
    return source->kind == AD_FOLDER ? source->name_count : 1;
}

ad_status ad_still_path(const ad_frame_source *source, int number, char path[PATH_MAX],
                        ad_error *error) {
    if (source->kind == AD_FOLDER) {
        return ad_join_path(path, source->input, source->names[number]->d_name, error);
    }
    snprintf(path, PATH_MAX, "%s", source->input);
    return AD_OK;
}

ad_status ad_next_frame(ad_frame_source *source, ad_error *error) {
    source->number++;
    source->ended =
        ad_is_stream(source) ? source->broken : source->number >= ad_still_count(source);
    if (source->ended) {
        return AD_OK;
    }
    if (ad_is_stream(source)) {
        const ad_status status = next_of_stream(source, error);
        source->broken = status != AD_OK;
        return named(source, status, error);
    }
    AD_TRY(ad_still_path(source, (int)source->number, source->path, error));
    return ad_read_image(source->path, source->channels, &source->frame, error);
}
