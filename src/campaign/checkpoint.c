#include "campaign/checkpoint.h"

#include "core/error.h"

#include <unistd.h>
#include <zlib.h>

enum { FORMAT = 1 };

// Stands before each batch's results.
typedef struct heading {
    uint32_t format, crc;
    uint64_t fingerprint, from, count;
} heading;

static heading heading_of(const ad_checkpoint *checkpoint, const ad_batch *batch) {
    const uint32_t crc =
        crc32_z(0, (const Bytef *)batch->results, batch->count * sizeof(ad_result));
    return (heading){FORMAT, crc, checkpoint->fingerprint, checkpoint->passed, batch->count};
}

// Leaves `batch` as nullptr at the file's end, or where it is damaged.
static ad_status read_batch(ad_checkpoint *checkpoint, ad_batch **batch, ad_error *error) {
    *batch = nullptr;
    heading stored;
    ssize_t got = read(checkpoint->file, &stored, sizeof stored);
    if (got == sizeof stored && stored.format == FORMAT &&
        stored.fingerprint == checkpoint->fingerprint && stored.from == checkpoint->passed &&
        stored.count >= 1 && stored.count <= AD_LARGEST_BATCH) {
        AD_TRY(ad_new_batch(stored.count, batch, error));
        const ssize_t size = stored.count * sizeof(ad_result);
        got = read(checkpoint->file, (*batch)->results, size);
        if (got == size && heading_of(checkpoint, *batch).crc == stored.crc) {
            (*batch)->is_flown = (*batch)->is_recorded = true;
            checkpoint->passed += stored.count;
            return AD_OK;
        }
        ad_free_batch(*batch);
        *batch = nullptr;
    }
    return got < 0 ? AD_FAIL(error, AD_FAILED, "cannot read the checkpoint: %m") : AD_OK;
}

ad_status ad_start_checkpoint(ad_checkpoint *checkpoint, int file, uint64_t fingerprint,
                              ad_error *error) {
    *checkpoint = (ad_checkpoint){.file = file, .fingerprint = fingerprint};
    off_t whole = 0;
    while (true) {
        ad_batch *batch = nullptr;
        AD_TRY(read_batch(checkpoint, &batch, error));
        if (!batch) {
            break;
        }
        whole += sizeof(heading) + batch->count * sizeof(ad_result);
        ad_free_batch(batch);
    }
    checkpoint->resumed = checkpoint->passed;
    checkpoint->passed = 0;
    return ftruncate(file, whole) == 0 && lseek(file, 0, SEEK_SET) == 0
               ? AD_OK
               : AD_FAIL(error, AD_FAILED, "cannot write the checkpoint: %m");
}

ad_status ad_read_checkpoint(ad_checkpoint *checkpoint, ad_batch **batch, ad_error *error) {
    AD_TRY(read_batch(checkpoint, batch, error));
    return *batch ? AD_OK : AD_FAIL(error, AD_FAILED, "the checkpoint changed while it was read");
}

// The write after a short one gives the reason.
static bool write_all(int file, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t wrote = write(file, (const char *)data + done, size - done);
        if (wrote < 0) {
            return false;
        }
        done += wrote;
    }
    return true;
}

ad_status ad_add_to_checkpoint(ad_checkpoint *checkpoint, const ad_batch *batch, ad_error *error) {
    const heading start = heading_of(checkpoint, batch);
    if (!write_all(checkpoint->file, &start, sizeof start) ||
        !write_all(checkpoint->file, batch->results, batch->count * sizeof(ad_result))) {
        return AD_FAIL(error, AD_FAILED, "cannot write the checkpoint: %m");
    }
    checkpoint->passed += batch->count;
    return AD_OK;
}
