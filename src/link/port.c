#include "link/port.h"

#include "core/error.h"

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <string.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

enum { RETRY_US = 200000 };

int64_t ad_now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000) + now.tv_nsec / 1000;
}

static ad_status find_address(const ad_link_url *url, struct sockaddr_in *address,
                              ad_error *error) {
    struct addrinfo *found = nullptr;
    const int code =
        getaddrinfo(url->name, nullptr, &(struct addrinfo){.ai_family = AF_INET}, &found);
    if (code != 0) {
        return AD_FAIL(error, AD_BAD_INPUT, "%s: %s", url->name, gai_strerror(code));
    }
    memcpy(address, found->ai_addr, sizeof *address);
    address->sin_port = htons(url->port);
    freeaddrinfo(found);
    return AD_OK;
}

static void drop(int *fd) {
    if (*fd >= 0) {
        close(*fd);
    }
    *fd = -1;
}

static bool open_serial(ad_port *port) {
    port->fd = open(port->url.name, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    struct termios line;
    if (port->fd < 0 || tcgetattr(port->fd, &line) != 0) {
        return false;
    }
    cfmakeraw(&line);
    line.c_cflag = (line.c_cflag | CLOCAL | CREAD) & ~(CRTSCTS | CSTOPB);
    line.c_iflag &= ~IXOFF;
    return cfsetspeed(&line, port->url.speed) == 0 && tcsetattr(port->fd, TCSAFLUSH, &line) == 0;
}

static bool open_socket(ad_port *port) {
    const bool is_tcp = port->url.kind == AD_TCP_IN || port->url.kind == AD_TCP_OUT;
    const int fd =
        socket(AF_INET, (is_tcp ? SOCK_STREAM : SOCK_DGRAM) | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    const int yes = 1;
    *(port->url.kind == AD_TCP_IN ? &port->listener : &port->fd) = fd;
    if (fd < 0) {
        return false;
    }
    if (is_tcp) { // accepted connections inherit these
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
        setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    }
    const struct sockaddr *address = (const struct sockaddr *)&port->address;
    if (port->url.kind == AD_UDP_OUT || port->url.kind == AD_TCP_OUT) {
        return connect(fd, address, sizeof port->address) == 0 || errno == EINPROGRESS;
    }
    return bind(fd, address, sizeof port->address) == 0 && (!is_tcp || listen(fd, 1) == 0);
}

static bool open_device(ad_port *port) {
    return port->url.kind == AD_SERIAL ? open_serial(port) : open_socket(port);
}

ad_status ad_open_port(const char *url, ad_port *port, ad_error *error) {
    *port = (ad_port){.opened = true, .fd = -1, .listener = -1};
    ad_status status = ad_parse_link_url(url, &port->url, error);
    if (status == AD_OK && port->url.kind != AD_SERIAL) {
        status = find_address(&port->url, &port->address, error);
    }
    if (status == AD_OK && !open_device(port)) {
        status = AD_FAIL(error, AD_BAD_INPUT, "cannot open it: %m");
    }
    if (status != AD_OK) {
        ad_close_port(port);
        ad_set_error(error, "%s: %s", url, error->message);
    }
    return status;
}

void ad_close_port(ad_port *port) {
    if (port->opened) {
        drop(&port->fd);
        drop(&port->listener);
    }
    port->opened = false;
}

static void reopen(ad_port *port) {
    if (port->url.kind == AD_TCP_IN) {
        port->fd = accept4(port->listener, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
    } else if (ad_now_us() >= port->retry_us) {
        port->retry_us = ad_now_us() + RETRY_US;
        if (!open_device(port)) {
            drop(&port->fd);
        }
    }
}

size_t ad_read_port(ad_port *port, void *bytes, size_t size) {
    if (port->url.kind == AD_UDP_IN || port->url.kind == AD_UDP_OUT) {
        socklen_t length = sizeof port->sender;
        const ssize_t got =
            recvfrom(port->fd, bytes, size, 0, (struct sockaddr *)&port->sender, &length);
        return got > 0 ? (size_t)got : 0;
    }
    if (port->fd < 0) {
        reopen(port);
    }
    const ssize_t got = port->fd < 0 ? 0 : read(port->fd, bytes, size);
    if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR)) {
        drop(&port->fd);
    }
    return got > 0 ? (size_t)got : 0;
}

void ad_write_port(ad_port *port, const void *bytes, size_t size, const struct sockaddr_in *to) {
    if (port->url.kind == AD_SERIAL) {
        [[maybe_unused]] const ssize_t written = write(port->fd, bytes, size);
    } else if (port->url.kind != AD_UDP_IN) {
        send(port->fd, bytes, size, MSG_NOSIGNAL);
    } else if (to->sin_port != 0) {
        sendto(port->fd, bytes, size, 0, (const struct sockaddr *)to, sizeof *to);
    }
}

bool ad_await_port(const ad_port *port, int timeout_ms) {
    struct pollfd watched = {port->fd >= 0 ? port->fd : port->listener, POLLIN, 0};
    return poll(&watched, 1, timeout_ms) > 0;
}
