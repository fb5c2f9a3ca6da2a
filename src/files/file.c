#include "files/file.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

static ad_status too_large(const char *path, size_t limit, ad_error *error) {
    return AD_FAIL(error, AD_BAD_INPUT, "%s is larger than the limit of %zu bytes", path, limit);
}

// A pipe has no size, and a file may grow, so the size is only a first guess.
static ad_status read_stream(FILE *stream, const char *path, size_t limit, ad_bytes *bytes,
                             ad_error *error) {
    struct stat file = {};
    fstat(fileno(stream), &file);
    const size_t guess = S_ISREG(file.st_mode) ? (size_t)file.st_size : 0;
    if (guess > limit) {
        return too_large(path, limit, error);
    }
    for (size_t room = guess + 1; !feof(stream); room = MIN(2 * room + BUFSIZ, limit + 1)) {
        char *grown = room < SIZE_MAX / 8 ? realloc(bytes->data, room + 1) : nullptr;
        if (!grown) {
            return AD_OUT_OF_MEMORY(error);
        }
        bytes->data = grown;
        bytes->size += fread(grown + bytes->size, 1, room - bytes->size, stream);
        grown[bytes->size] = '\0';
        if (ferror(stream)) {
            return AD_FAIL(error, AD_BAD_INPUT, "cannot read %s: %m", path);
        }
        if (bytes->size > limit) {
            return too_large(path, limit, error);
        }
    }
    return AD_OK;
}

ad_status ad_read_file(const char *path, size_t limit, ad_bytes *bytes, ad_error *error) {
    *bytes = (ad_bytes){};
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        return AD_FAIL(error, AD_BAD_INPUT, "cannot read %s: %m", path);
    }
    const ad_status status = read_stream(stream, path, limit, bytes, error);
    fclose(stream);
    if (status != AD_OK) {
        free(bytes->data);
        *bytes = (ad_bytes){};
    }
    return status;
}

bool ad_file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

static bool is_empty_folder(const char *path) {
    DIR *listing = opendir(path);
    if (!listing) {
        return false;
    }
    const struct dirent *entry;
    do {
        entry = readdir(listing);
    } while (entry && (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0));
    closedir(listing);
    return !entry;
}

// An empty file or folder, such as mktemp makes, has nothing to lose.
static bool holds_anything(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 &&
           !(S_ISREG(file.st_mode) ? file.st_size == 0 : is_empty_folder(path));
}

ad_status ad_check_replace(const char *path, bool replaces, ad_error *error) {
    return replaces || !holds_anything(path)
               ? AD_OK
               : AD_FAIL(error, AD_BAD_INPUT,
                         "%s already exists; add --force to replace it, or choose another --out",
                         path);
}

ad_status ad_move_file(const char *from, const char *to, ad_error *error) {
    return rename(from, to) == 0 ? AD_OK
                                 : AD_FAIL(error, AD_FAILED, "cannot move %s to %s: %m", from, to);
}

ad_status ad_remove_file(const char *path, ad_error *error) {
    return unlink(path) == 0 || errno == ENOENT
               ? AD_OK
               : AD_FAIL(error, AD_FAILED, "cannot remove %s: %m", path);
}

ad_status ad_name_for_earlier(char name[PATH_MAX], const char *prefix, ad_error *error) {
    for (int number = 1; snprintf(name, PATH_MAX, "%searlier-%d", prefix, number) < PATH_MAX;
         number++) {
        if (!ad_file_exists(name)) {
            return AD_OK;
        }
    }
    return AD_FAIL(error, AD_BAD_INPUT, "the output's path is too long");
}

ad_status ad_keep_earlier(const char *path, char kept[PATH_MAX], ad_error *error) {
    *kept = '\0';
    if (!holds_anything(path)) {
        return AD_OK;
    }
    char prefix[PATH_MAX + 1];
    snprintf(prefix, sizeof prefix, "%s.", path);
    AD_TRY(ad_name_for_earlier(kept, prefix, error));
    return ad_move_file(path, kept, error);
}

ad_status ad_join_path(char joined[PATH_MAX], const char *folder, const char *name,
                       ad_error *error) {
    const char *separator = *folder && folder[strlen(folder) - 1] != '/' ? "/" : "";
    if (snprintf(joined, PATH_MAX, "%s%s%s", folder, separator, name) >= PATH_MAX) {
        return AD_FAIL(error, AD_BAD_INPUT, "the path of %s is too long", name);
    }
    return AD_OK;
}

void ad_folder_of(char folder[PATH_MAX], const char *path) {
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    snprintf(folder, PATH_MAX, "%s", dirname(copy));
}

ad_status ad_make_folders_above(char *path, ad_error *error) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST) {
            return AD_FAIL(error, AD_FAILED, "cannot make the folder %s: %m", path);
        }
        *slash = '/';
    }
    return AD_OK;
}

static ad_status name_output(ad_output *output, const char *path, ad_error *error) {
    struct stat existing;
    // Renaming would replace a device such as /dev/null, rather than write to it.
    if (!*path || path[strlen(path) - 1] == '/' ||
        (stat(path, &existing) == 0 && !S_ISREG(existing.st_mode))) {
        return AD_FAIL(error, AD_BAD_INPUT, "cannot write '%s': it is not an ordinary file", path);
    }
    if (access(path, F_OK) != 0 && errno == ENOTDIR) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "cannot write '%s': a file stands where its folder should be", path);
    }
    if (snprintf(output->temporary, PATH_MAX, "%s.%d.partial", path, getpid()) >= PATH_MAX) {
        return AD_FAIL(error, AD_BAD_INPUT, "the output's path is too long");
    }
    snprintf(output->path, PATH_MAX, "%s", path);
    return AD_OK;
}

ad_status ad_check_writable(const char *path, ad_error *error) {
    ad_output trial;
    AD_TRY(name_output(&trial, path, error));
    // The trial's file stands in for the first folder that is missing.
    char folder[PATH_MAX];
    for (ad_folder_of(folder, path); !ad_file_exists(folder) && errno == ENOENT;) {
        AD_TRY(name_output(&trial, folder, error));
        ad_folder_of(folder, trial.path);
    }
    trial.stream = fopen(trial.temporary, "wbe");
    const bool worked = trial.stream && fputc(0, trial.stream) != EOF && fflush(trial.stream) == 0;
    const ad_status status =
        worked ? AD_OK : AD_FAIL(error, AD_FAILED, "cannot write %s: %m", path);
    ad_output_discard(&trial);
    return status;
}

ad_status ad_check_writable_in(const char *folder, const char *name, ad_error *error) {
    struct stat existing;
    if (!*folder ||
        (stat(folder, &existing) == 0 ? !S_ISDIR(existing.st_mode) : errno == ENOTDIR)) {
        return AD_FAIL(error, AD_BAD_INPUT, "'%s' is not a folder", folder);
    }
    char path[PATH_MAX];
    AD_TRY(ad_join_path(path, folder, name, error));
    return ad_check_writable(path, error);
}

ad_status ad_output_open(ad_output *output, const char *path, ad_error *error) {
    output->stream = nullptr;
    AD_TRY(name_output(output, path, error));
    AD_TRY(ad_make_folders_above(output->path, error));
    output->stream = fopen(output->temporary, "wbe");
    return output->stream ? AD_OK : AD_FAIL(error, AD_FAILED, "cannot write %s: %m", path);
}

ad_status ad_output_flush(ad_output *output, ad_error *error) {
    if (fflush(output->stream) != 0 || fsync(fileno(output->stream)) != 0) {
        return AD_FAIL(error, AD_FAILED, "cannot write %s: %m", output->path);
    }
    if (ferror(output->stream)) {
        return AD_FAIL(error, AD_FAILED, "cannot write %s: is the disk full?", output->path);
    }
    return AD_OK;
}

ad_status ad_output_place(ad_output *output, ad_error *error) {
    return ad_move_file(output->temporary, output->path, error);
}

ad_status ad_output_finish(ad_output *output, ad_status status, ad_error *error) {
    status = status == AD_OK ? ad_output_flush(output, error) : status;
    status = status == AD_OK ? ad_output_place(output, error) : status;
    ad_output_discard(output);
    return status;
}

ad_status ad_output_commit(ad_output *output, ad_error *error) {
    return ad_output_finish(output, AD_OK, error);
}

void ad_output_discard(ad_output *output) {
    if (output->stream) {
        fclose(output->stream);
        unlink(output->temporary);
        output->stream = nullptr;
    }
}

ad_status ad_write_file(const char *path, const void *data, size_t size, ad_error *error) {
    ad_output output;
    AD_TRY(ad_output_open(&output, path, error));
    fwrite(data, 1, size, output.stream);
    return ad_output_commit(&output, error);
}
