#include "link/feed.h"

#include "core/error.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static_assert(sizeof(ad_feed_record) == 48, "the record has no padding");

// A side that stays silent for this long counts as gone.
enum { PATIENCE_S = 120 };

static void make_patient(int fd) {
    const struct timeval limit = {.tv_sec = PATIENCE_S};
    fcntl(fd, F_SETFL, 0);
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
}

bool ad_accept_feed(ad_port *port, int timeout_ms) {
    ad_await_port(port, timeout_ms);
    port->fd = accept4(port->listener, nullptr, nullptr, SOCK_CLOEXEC);
    if (port->fd >= 0) {
        make_patient(port->fd);
    }
    return port->fd >= 0;
}

ad_status ad_connect_feed(const char *url, ad_port *port, ad_error *error) {
    enum { TRIES = 50, PAUSE_US = 100000 };
    for (int i = 0; i < TRIES; i++) {
        AD_TRY(ad_open_port(url, port, error));
        make_patient(port->fd);
        // Connecting again waits for the attempt that is under way.
        if (connect(port->fd, (struct sockaddr *)&port->address, sizeof port->address) == 0 ||
            errno == EISCONN) {
            return AD_OK;
        }
        ad_close_port(port);
        usleep(PAUSE_US);
    }
    return AD_FAIL(error, AD_FAILED, "%s: no simulator is serving frames there", url);
}

static bool transfer(int fd, void *bytes, size_t size, bool sends) {
    for (size_t done = 0; done < size;) {
        char *at = (char *)bytes + done;
        const ssize_t moved = sends ? send(fd, at, size - done, MSG_NOSIGNAL)
                                    : recv(fd, at, size - done, MSG_WAITALL);
        if (moved == 0 || (moved < 0 && errno != EINTR)) {
            return false;
        }
        done += moved > 0 ? (size_t)moved : 0;
    }
    return true;
}

bool ad_write_feed(ad_port *port, const ad_feed_record *record, const ad_image *frame) {
    ad_feed_record whole_record = *record;
    whole_record.magic = AD_FEED_MAGIC;
    whole_record.width = frame ? frame->width : 0;
    whole_record.height = frame ? frame->height : 0;
    return transfer(port->fd, &whole_record, sizeof whole_record, true) &&
           (!frame || transfer(port->fd, frame->pixels, ad_image_bytes(frame), true));
}

bool ad_write_feed_answer(ad_port *port) {
    return transfer(port->fd, &(char){}, 1, true);
}

bool ad_read_feed_answer(ad_port *port) {
    return transfer(port->fd, &(char){}, 1, false);
}

ad_status ad_read_feed(ad_port *port, ad_feed_record *record, ad_image *frame, bool *ended,
                       ad_error *error) {
    const int64_t latest_us = INT64_C(1) << 52;
    *ended = !transfer(port->fd, record, sizeof *record, false);
    if (*ended) {
        return AD_OK;
    }
    if (record->magic != AD_FEED_MAGIC || record->kind > AD_FEED_NO_PAD || record->exposed_us < 0 ||
        record->exposed_us > record->now_us || record->now_us > latest_us) {
        return AD_FAIL(error, AD_BAD_INPUT, "what arrives is not a simulator's feed of version 1");
    }
    if (record->kind == AD_FEED_FRAME) {
        AD_TRY(ad_shape_image(frame, record->width, record->height, 1, error));
        *ended = !transfer(port->fd, frame->pixels, ad_image_bytes(frame), false);
    }
    return AD_OK;
}
