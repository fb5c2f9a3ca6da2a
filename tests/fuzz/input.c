#include "input.h"

#include "core/error.h"

#include <string.h>

static const char separator[] = "\n====\n";
static const char *rest, *end;

void offer(const char *bytes, size_t size) {
    rest = bytes;
    end = bytes + size;
}

ad_bytes next_piece(void) {
    const char *stop = memmem(rest, end - rest, separator, strlen(separator));
    const size_t size = (stop ? stop : end) - rest;
    const ad_bytes piece = {calloc(size + 1, 1), size};
    REQUIRE(piece.data);
    memcpy(piece.data, rest, size);
    rest = stop ? stop + strlen(separator) : end;
    return piece;
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's name for a stand-in
ad_status __wrap_ad_read_file([[maybe_unused]] const char *path, [[maybe_unused]] size_t limit,
                              ad_bytes *bytes, [[maybe_unused]] ad_error *error) {
    *bytes = next_piece();
    return AD_OK;
}

ad_status read_input(const uint8_t *data, size_t size, ad_error *error) {
    for (const fuzz_reader *reader = fuzz_readers; reader->name; reader++) {
        const size_t length = strlen(reader->name);
        if (size > length && data[length] == '\n' && memcmp(data, reader->name, length) == 0) {
            offer((const char *)data + length + 1, size - length - 1);
            *error->message = '\0';
            const ad_status status = reader->read(error);
            // Whatever is wrong with an input is the input's fault, and is put into words.
            REQUIRE(status == AD_OK || (status == AD_BAD_INPUT && *error->message));
            return status;
        }
    }
    return AD_FAIL(error, AD_FAILED, "its first line names no reader");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ad_error error;
    return read_input(data, size, &error) == AD_FAILED ? -1 : 0;
}
