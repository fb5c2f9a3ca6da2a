// Reading a whole file, and writing one so that a kill or a full disk leaves either the old file
// or the new one.
#ifndef AD_FILES_FILE_H
#define AD_FILES_FILE_H

#include "core/error.h"

#include <limits.h>
#include <stdio.h>

// A file's content, followed by a zero byte that `size` does not count.
typedef struct ad_bytes {
    char *data;
    size_t size;
} ad_bytes;

// Refuses a file of more than `limit` bytes. Release `bytes->data` with free().
ad_status ad_read_file(const char *path, size_t limit, ad_bytes *bytes, ad_error *error);

// Passes on `status`, and puts `path` in front of a failure's message.
static inline ad_status ad_in_file(const char *path, ad_status status, ad_error *error) {
    return status == AD_OK ? AD_OK : AD_FAIL(error, status, "%s: %s", path, error->message);
}

// A file being written under a temporary name. Writes to `stream` need no checks of their own:
// ad_output_commit() finds any that failed.
typedef struct ad_output {
    FILE *stream;
    char path[PATH_MAX], temporary[PATH_MAX];
} ad_output;

// Makes the missing folders above `path`.
ad_status ad_output_open(ad_output *output, const char *path, ad_error *error);

// Gets everything onto the disk, without yet replacing the file. Outputs that belong together are
// all flushed before the first is committed.
ad_status ad_output_flush(ad_output *output, ad_error *error);

// Replaces the file with an output that has been flushed, which takes no more room on the disk.
// Close it afterwards with ad_output_discard().
ad_status ad_output_place(ad_output *output, ad_error *error);

// Flushes, and replaces the file. The output is closed whether or not this succeeds.
ad_status ad_output_commit(ad_output *output, ad_error *error);

// Commits if `status`, that of writing, is AD_OK, and otherwise discards. Gives the first failure.
ad_status ad_output_finish(ad_output *output, ad_status status, ad_error *error);

// Closes the output and leaves the file as it was. Does nothing to a closed or zeroed output.
void ad_output_discard(ad_output *output);

// Open, write and commit in one call.
ad_status ad_write_file(const char *path, const void *data, size_t size, ad_error *error);

// Finds out before long work whether `path` could be written. Leaves nothing, not even a folder.
ad_status ad_check_writable(const char *path, ad_error *error);

// The same for a file in a folder that the user named.
ad_status ad_check_writable_in(const char *folder, const char *name, ad_error *error);

// Renames, in one step. A file at `to` is replaced.
ad_status ad_move_file(const char *from, const char *to, ad_error *error);

// Succeeds if there is no such file.
ad_status ad_remove_file(const char *path, ad_error *error);

// Makes those that are missing. `path` is changed meanwhile.
ad_status ad_make_folders_above(char *path, ad_error *error);

bool ad_file_exists(const char *path);

// Refuses to go on if `path` holds anything and the user has not said that it may be replaced.
ad_status ad_check_replace(const char *path, bool replaces, ad_error *error);

// The first of PREFIXearlier-1, PREFIXearlier-2, ... that does not exist.
ad_status ad_name_for_earlier(char name[PATH_MAX], const char *prefix, ad_error *error);

// Makes way for a new file: if `path` holds anything, moves it to PATH.earlier-N, and gives that
// name in `kept`. Otherwise `kept` is empty.
ad_status ad_keep_earlier(const char *path, char kept[PATH_MAX], ad_error *error);

// Writes "folder/name".
ad_status ad_join_path(char joined[PATH_MAX], const char *folder, const char *name,
                       ad_error *error);

// The folder that holds `path`: "." for a bare name.
void ad_folder_of(char folder[PATH_MAX], const char *path);

#endif
