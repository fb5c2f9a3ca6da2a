#include "report/unfinished.h"

#include "campaign/fingerprint.h"
#include "core/error.h"
#include "files/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX "unfinished-"
#define CHECKPOINT "checkpoint"

// The ranks of a killed launcher take a moment to notice, and hold the lock until then.
enum { LOCK_TRIES = 100, LOCK_PAUSE_US = 100000 };

// Gives -1 while another run has the file. A file system without locks is taken on trust.
static ad_status try_lock(const char *folder, int *file, ad_error *error) {
    char path[PATH_MAX];
    AD_TRY(ad_join_path(path, folder, CHECKPOINT, error));
    AD_TRY(ad_make_folders_above(path, error));
    *file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (*file < 0) {
        return AD_FAIL(error, AD_FAILED, "cannot write %s: %m", path);
    }
    struct stat state;
    const bool is_held = flock(*file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (is_held || fstat(*file, &state) != 0 || state.st_nlink == 0) {
        close(*file);
        *file = -1;
    }
    return AD_OK;
}

static ad_status lock(const char *folder, int *file, ad_error *error) {
    for (int i = 0; i < LOCK_TRIES; i++) {
        AD_TRY(try_lock(folder, file, error));
        if (*file >= 0) {
            return AD_OK;
        }
        usleep(LOCK_PAUSE_US);
    }
    return AD_FAIL(error, AD_BAD_INPUT,
                   "another run is flying this campaign in %s; let it finish, or choose another "
                   "--out",
                   folder);
}

static void remove_files(const char *folder, const char *pattern) {
    DIR *listing = opendir(folder);
    if (!listing) {
        return;
    }
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        char path[PATH_MAX];
        if (fnmatch(pattern, entry->d_name, FNM_PERIOD) == 0 &&
            ad_join_path(path, folder, entry->d_name, &(ad_error){}) == AD_OK) {
            unlink(path);
        }
    }
    closedir(listing);
}

static void note_others(const char *results, const char *own, ad_notes *notes) {
    DIR *listing = opendir(results);
    if (!listing) {
        return;
    }
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        if (fnmatch(PREFIX "*", entry->d_name, 0) == 0 && strcmp(entry->d_name, own) != 0) {
            AD_NOTE(notes,
                    "not resuming %s in %s: it has other settings, input files or another build "
                    "of aerodock. It stays until you finish or delete it",
                    entry->d_name, results);
        }
    }
    closedir(listing);
}

ad_status ad_open_unfinished(const char *results, const ad_scenario *scenario,
                             ad_unfinished *unfinished, ad_notes *notes, ad_error *error) {
    uint64_t fingerprint = 0;
    AD_TRY(ad_fingerprint(scenario, &fingerprint, error));
    char name[AD_KEY_SIZE];
    snprintf(name, sizeof name, PREFIX "%016" PRIx64, fingerprint);
    AD_TRY(ad_join_path(unfinished->folder, results, name, error));
    int file = -1;
    AD_TRY(lock(unfinished->folder, &file, error));
    remove_files(unfinished->folder, "*.partial");
    const ad_status status = ad_start_checkpoint(&unfinished->checkpoint, file, fingerprint, error);
    if (status != AD_OK) {
        close(file);
        return status;
    }
    note_others(results, name, notes);
    if (unfinished->checkpoint.resumed > 0) {
        AD_NOTE(notes, "resuming after %" PRIu64 " episodes, from %s",
                unfinished->checkpoint.resumed, unfinished->folder);
    }
    return AD_OK;
}

bool ad_close_unfinished(ad_unfinished *unfinished, bool is_finished) {
    const ad_checkpoint *checkpoint = &unfinished->checkpoint;
    const bool stays = !is_finished && (checkpoint->resumed > 0 || checkpoint->passed > 0);
    if (!stays) {
        remove_files(unfinished->folder, "*");
    }
    close(checkpoint->file); // before rmdir, since NFS keeps an open file under another name
    if (!stays) {
        rmdir(unfinished->folder);
    }
    return stays;
}
