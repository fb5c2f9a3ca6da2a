#include "link/port.h"

#include "core/error.h"
#include "core/number.h"

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

enum { DEFAULT_BAUD = 921600, RETRY_US = 200000 };

int64_t ad_now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000) + now.tv_nsec / 1000;
}

static speed_t speed_of(int64_t baud) {
    static const int speeds[][2] = {{57600, B57600},     {115200, B115200},   {230400, B230400},
                                    {460800, B460800},   {500000, B500000},   {921600, B921600},
                                    {1000000, B1000000}, {1500000, B1500000}, {2000000, B2000000},
                                    {3000000, B3000000}};
    for (size_t i = 0; i < sizeof speeds / sizeof *speeds; i++) {
        if (speeds[i][0] == baud) {
            return speeds[i][1];
        }
    }
    return B0;
}

static ad_status parse_serial(const char *text, ad_port *port, ad_error *error) {
    snprintf(port->device, sizeof port->device, "%s", text);
    char *colon = strrchr(port->device, ':');
    int64_t baud = DEFAULT_BAUD;
    if (colon && ad_parse_whole(colon + 1, 0, INT_MAX, &baud)) { // by-path names hold colons too
        *colon = '\0';
    }
    port->baud = (int)baud;
    return speed_of(baud) != B0 ? AD_OK
                                : AD_FAIL(error, AD_BAD_INPUT,
                                          "expected a standard baud rate from 57600 to 3000000");
}

static ad_status parse_address(const char *text, ad_port *port, ad_error *error) {
    const char *colon = strrchr(text, ':');
    char host[NI_MAXHOST] = "127.0.0.1";
    if (colon && colon > text) {
        snprintf(host, sizeof host, "%.*s", (int)(colon - text), text);
    }
    int64_t number = 0;
    if (!ad_parse_whole(colon ? colon + 1 : text, 1, UINT16_MAX, &number)) {
        return AD_FAIL(error, AD_BAD_INPUT, "expected a port from 1 to 65535 at its end");
    }
    struct addrinfo *found = nullptr;
    const int code = getaddrinfo(host, nullptr, &(struct addrinfo){.ai_family = AF_INET}, &found);
    if (code != 0) {
        return AD_FAIL(error, AD_BAD_INPUT, "%s: %s", host, gai_strerror(code));
    }
    memcpy(&port->address, found->ai_addr, sizeof port->address);
    port->address.sin_port = htons((uint16_t)number);
    freeaddrinfo(found);
    return AD_OK;
}

static ad_status parse_url(const char *url, ad_port *port, ad_error *error) {
    static const struct {
        const char *prefix;
        ad_port_kind kind;
    } schemes[] = {{"udp:", AD_UDP_IN},   {"udpin:", AD_UDP_IN}, {"udpout:", AD_UDP_OUT},
                   {"tcpin:", AD_TCP_IN}, {"tcp:", AD_TCP_OUT},  {"tcpout:", AD_TCP_OUT},
                   {"serial:", AD_SERIAL}};
    for (size_t i = 0; i < sizeof schemes / sizeof *schemes; i++) {
        const size_t length = strlen(schemes[i].prefix);
        if (strncasecmp(url, schemes[i].prefix, length) == 0) {
            const char *rest = url + length + (strncmp(url + length, "//", 2) == 0 ? 2 : 0);
            port->kind = schemes[i].kind;
            return port->kind == AD_SERIAL ? parse_serial(rest, port, error)
                                           : parse_address(rest, port, error);
        }
    }
    port->kind = AD_SERIAL;
    return *url == '/' ? parse_serial(url, port, error)
                       : AD_FAIL(error, AD_BAD_INPUT,
                                 "expected udp:PORT, udpout:HOST:PORT, tcp:HOST:PORT, tcpin:PORT "
                                 "or serial:DEVICE:BAUD");
}

static void drop(int *fd) {
    if (*fd >= 0) {
        close(*fd);
    }
    *fd = -1;
}

static bool open_serial(ad_port *port) {
    port->fd = open(port->device, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    struct termios line;
    if (port->fd < 0 || tcgetattr(port->fd, &line) != 0) {
        return false;
    }
    cfmakeraw(&line);
    line.c_cflag = (line.c_cflag | CLOCAL | CREAD) & ~(CRTSCTS | CSTOPB);
    line.c_iflag &= ~IXOFF;
    return cfsetspeed(&line, speed_of(port->baud)) == 0 &&
           tcsetattr(port->fd, TCSAFLUSH, &line) == 0;
}

static bool open_socket(ad_port *port) {
    const bool is_tcp = port->kind == AD_TCP_IN || port->kind == AD_TCP_OUT;
    const int fd =
        socket(AF_INET, (is_tcp ? SOCK_STREAM : SOCK_DGRAM) | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    const int yes = 1;
    *(port->kind == AD_TCP_IN ? &port->listener : &port->fd) = fd;
    if (fd < 0) {
        return false;
    }
    if (is_tcp) { // accepted connections inherit these
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
        setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    }
    const struct sockaddr *address = (const struct sockaddr *)&port->address;
    if (port->kind == AD_UDP_OUT || port->kind == AD_TCP_OUT) {
        return connect(fd, address, sizeof port->address) == 0 || errno == EINPROGRESS;
    }
    return bind(fd, address, sizeof port->address) == 0 && (!is_tcp || listen(fd, 1) == 0);
}

static bool open_device(ad_port *port) {
    return port->kind == AD_SERIAL ? open_serial(port) : open_socket(port);
}

ad_status ad_open_port(const char *url, ad_port *port, ad_error *error) {
    *port = (ad_port){.opened = true, .fd = -1, .listener = -1};
    ad_status status = parse_url(url, port, error);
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
    if (port->kind == AD_TCP_IN) {
        port->fd = accept4(port->listener, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
    } else if (ad_now_us() >= port->retry_us) {
        port->retry_us = ad_now_us() + RETRY_US;
        if (!open_device(port)) {
            drop(&port->fd);
        }
    }
}

size_t ad_read_port(ad_port *port, void *bytes, size_t size) {
    if (port->kind == AD_UDP_IN || port->kind == AD_UDP_OUT) {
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
    if (port->kind == AD_SERIAL) {
        [[maybe_unused]] const ssize_t written = write(port->fd, bytes, size);
    } else if (port->kind != AD_UDP_IN) {
        send(port->fd, bytes, size, MSG_NOSIGNAL);
    } else if (to->sin_port != 0) {
        sendto(port->fd, bytes, size, 0, (const struct sockaddr *)to, sizeof *to);
    }
}

bool ad_await_port(const ad_port *port, int timeout_ms) {
    struct pollfd watched = {port->fd >= 0 ? port->fd : port->listener, POLLIN, 0};
    return poll(&watched, 1, timeout_ms) > 0;
}
