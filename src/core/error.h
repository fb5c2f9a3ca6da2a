// Filling and passing on the caller's error.
#ifndef AD_CORE_ERROR_H
#define AD_CORE_ERROR_H

#include "aerodock/status.h"

// Formats the message. An argument may be `error->message` itself, to add context to it.
__attribute__((format(printf, 2, 3))) void ad_set_error(ad_error *error, const char *format, ...);

// Sets the message and gives `status`. A macro, so that static analysis sees which status it is.
#define AD_FAIL(error, status, ...) (ad_set_error(error, __VA_ARGS__), (status))

#define AD_OUT_OF_MEMORY(error) AD_FAIL(error, AD_FAILED, "out of memory")

// Returns from the calling function if `call` fails.
#define AD_TRY(call)                                                                               \
    do {                                                                                           \
        const ad_status tried_ = (call);                                                           \
        if (tried_ != AD_OK) {                                                                     \
            return tried_;                                                                         \
        }                                                                                          \
    } while (0)

#endif
