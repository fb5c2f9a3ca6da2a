#include "files/yolo_folder.h"

#include "core/error.h"
#include "files/class_names.h"
#include "files/file.h"
#include "files/image_file.h"
#include "files/yolo_labels.h"
#include "vision/resize.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// Times the network's input. Training zooms in a little; scoring should see what `detect` will.
static const float TRAINING_AREA = 1.5f, HELD_OUT_AREA = 4;

typedef struct photo_file {
    char *image, *labels;
    dev_t device;
    ino_t inode;
    bool held_out;
} photo_file;

typedef struct listing {
    int count, held_out, unlabelled;
    char names[PATH_MAX];
    photo_file files[AD_MAX_PHOTOS];
} listing;

static bool matches(const char *pattern, const char *text) {
    return fnmatch(pattern, text, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

// Labels lie beside the image, or where "labels" stands for the last "images" in its path.
static bool find_labels(const char *image, char path[PATH_MAX]) {
    const char *const endings[] = {"txt", "TXT"};
    const char *stem_end = strrchr(image, '.'), *folder = nullptr;
    for (const char *at = image; (at = strcasestr(at, "/images/")); at++) {
        folder = at;
    }
    for (int i = 0; i < 2; i++) {
        snprintf(path, PATH_MAX, "%.*s.%s", (int)(stem_end - image), image, endings[i]);
        if (ad_file_exists(path)) {
            return true;
        }
        if (folder) {
            const char *rest = folder + strlen("/images");
            snprintf(path, PATH_MAX, "%.*s/%cabels%.*s.%s", (int)(folder - image), image,
                     folder[1] == 'I' ? 'L' : 'l', (int)(stem_end - rest), rest, endings[i]);
            if (ad_file_exists(path)) {
                return true;
            }
        }
    }
    return false;
}

static ad_status add_image(listing *list, const FTSENT *entry, bool held_out, ad_error *error) {
    for (int i = 0; i < list->count; i++) {
        const photo_file *file = &list->files[i];
        if (file->inode == entry->fts_statp->st_ino && file->device == entry->fts_statp->st_dev) {
            list->files[i].held_out |= held_out;
            return AD_OK;
        }
    }
    char labels[PATH_MAX];
    if (!find_labels(entry->fts_path, labels)) {
        list->unlabelled++;
        return AD_OK;
    }
    if (list->count == AD_MAX_PHOTOS) {
        return AD_FAIL(error, AD_BAD_INPUT, "there are more than the limit of %d labelled images",
                       AD_MAX_PHOTOS);
    }
    photo_file *file = &list->files[list->count++];
    *file = (photo_file){strdup(entry->fts_path), strdup(labels), entry->fts_statp->st_dev,
                         entry->fts_statp->st_ino, held_out};
    return file->image && file->labels ? AD_OK : AD_OUT_OF_MEMORY(error);
}

static ad_status visit(listing *list, const FTSENT *entry, const char *within, bool held_out,
                       ad_error *error) {
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR) {
        return AD_FAIL(error, AD_BAD_INPUT, "cannot read %s: %s", entry->fts_path,
                       strerror(entry->fts_errno));
    }
    if (entry->fts_info != FTS_F || strstr(within, "/.")) {
        return AD_OK;
    }
    if (!*list->names && matches("@(classes.txt|*.names|data?(set).y?(a)ml)", entry->fts_name)) {
        snprintf(list->names, sizeof list->names, "%s", entry->fts_path);
    }
    held_out |= matches("*/@(val|valid|validation|test)/*", within);
    return ad_is_image_name(entry->fts_name) ? add_image(list, entry, held_out, error) : AD_OK;
}

static int in_natural_order(const FTSENT **a, const FTSENT **b) {
    return strverscmp((*a)->fts_name, (*b)->fts_name);
}

static ad_status list_folder(listing *list, const char *folder, bool held_out, ad_error *error) {
    char root[PATH_MAX];
    FTS *walk = realpath(folder, root)
                    ? fts_open((char *[]){root, nullptr}, FTS_LOGICAL, in_natural_order)
                    : nullptr;
    if (!walk) {
        return AD_FAIL(error, AD_BAD_INPUT, "cannot read %s: %m", folder);
    }
    ad_status status = AD_OK;
    for (const FTSENT *entry; status == AD_OK && (entry = fts_read(walk));) {
        status = visit(list, entry, entry->fts_path + strlen(root), held_out, error);
    }
    fts_close(walk);
    list->held_out = 0;
    for (int i = 0; i < list->count; i++) {
        list->held_out += list->files[i].held_out;
    }
    if (status == AD_OK && (held_out ? list->held_out : list->count) == 0) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "%s holds no PNG or JPEG image with a .txt file of labels, beside it or in "
                       "a folder 'labels' beside 'images'",
                       folder);
    }
    return status;
}

// The frames of one clip have names that differ only in a number at their end.
static size_t clip_length(const char *path) {
    const char *end = strrchr(path, '.');
    while (end[-1] >= '0' && end[-1] <= '9') {
        end--;
    }
    return end - path;
}

// Neighbouring frames are nearly the same, so a random split would flatter the detector. The cut is
// the one between two clips that comes nearest to leaving a fifth, or else leaves just that.
static const char *hold_out_the_end(listing *list) {
    const int wanted = list->count * 4 / 5;
    int cut = 0;
    for (int i = (list->count * 2 + 4) / 5; i <= list->count * 9 / 10; i++) {
        const char *before = list->files[i - 1].image, *after = list->files[i].image;
        const size_t length = clip_length(after);
        const bool between = length != clip_length(before) || strncmp(before, after, length) != 0;
        cut = between && abs(i - wanted) < abs(cut - wanted) ? i : cut;
    }
    for (int i = cut ? cut : wanted; i < list->count; i++) {
        list->files[i].held_out = true;
        list->held_out++;
    }
    return cut ? "the last clips by name" : "the last fifth by name";
}

static ad_status read_shrunk(const char *path, float most_pixels, ad_image *image,
                             ad_error *error) {
    AD_TRY(ad_read_image(path, 0, image, error));
    const float scale = sqrtf(most_pixels / image->width / image->height);
    if (scale >= 1) {
        return AD_OK;
    }
    ad_image whole = *image;
    *image = (ad_image){};
    const ad_status status =
        ad_resize_image(&whole, ceilf(scale * whole.width), ceilf(scale * whole.height),
                        AD_RESIZE_AVERAGE, image, error);
    ad_free_image(&whole);
    return status;
}

static ad_status read_photos(const listing *list, int network_pixels, ad_photo_set *set,
                             ad_error *error) {
    const int classes = set->classes.count ? set->classes.count : AD_MAX_CLASSES;
    set->training.items = calloc(list->count, sizeof(ad_labelled_image));
    set->held_out.items = calloc(list->count, sizeof(ad_labelled_image));
    if (!set->training.items || !set->held_out.items) {
        return AD_OUT_OF_MEMORY(error);
    }
    int highest = 0, objects[2] = {};
    for (const photo_file *file = list->files; file < list->files + list->count; file++) {
        ad_labelled_images *part = file->held_out ? &set->held_out : &set->training;
        ad_labelled_image *photo = &part->items[part->count++];
        const float area = file->held_out ? HELD_OUT_AREA : TRAINING_AREA;
        AD_TRY(read_shrunk(file->image, area * network_pixels, &photo->image, error));
        AD_TRY(ad_read_yolo_labels(file->labels, classes, photo, error));
        set->colour = set->colour || ad_has_colour(&photo->image);
        objects[file->held_out] += photo->object_count;
        for (int i = 0; i < photo->object_count; i++) {
            highest = fmax(highest, photo->objects[i].class_index);
        }
    }
    if (!objects[0] || !objects[1]) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "the %d images to train on have %d labels, and the %d held out (%s) have "
                       "%d; both need some",
                       set->training.count, objects[0], set->held_out.count, set->split,
                       objects[1]);
    }
    while (set->classes.count <= highest) {
        AD_TRY(ad_add_class_name(&set->classes, highest ? nullptr : "pad", error));
    }
    return AD_OK;
}

static ad_status load(const ad_photo_request *request, listing *list, ad_photo_set *set,
                      ad_error *error) {
    AD_TRY(list_folder(list, request->folder, false, error));
    set->split = "the val, valid and test folders";
    if (request->held_out) {
        AD_TRY(list_folder(list, request->held_out, true, error));
        set->split = "the folder given";
    } else if (list->held_out == 0) {
        set->split = hold_out_the_end(list);
    }
    set->unlabelled = list->unlabelled;
    const char *names = request->names ? request->names : list->names;
    AD_TRY(*names ? ad_read_class_names(names, &set->classes, error) : AD_OK);
    return read_photos(list, request->network_pixels, set, error);
}

ad_status ad_load_photos(const ad_photo_request *request, ad_photo_set *set, ad_error *error) {
    *set = (ad_photo_set){};
    listing *list = calloc(1, sizeof *list);
    if (!list) {
        return AD_OUT_OF_MEMORY(error);
    }
    const ad_status status = load(request, list, set, error);
    for (int i = 0; i < list->count; i++) {
        free(list->files[i].image);
        free(list->files[i].labels);
    }
    free(list);
    return status;
}

static void free_part(ad_labelled_images *part) {
    for (int i = 0; i < part->count; i++) {
        ad_free_image(&part->items[i].image);
        free(part->items[i].objects);
    }
    free(part->items);
}

void ad_free_photos(ad_photo_set *set) {
    free_part(&set->training);
    free_part(&set->held_out);
    ad_free_class_names(&set->classes);
    *set = (ad_photo_set){};
}
