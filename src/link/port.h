// A serial line, UDP socket or TCP connection that never makes its caller wait.
#ifndef AD_LINK_PORT_H
#define AD_LINK_PORT_H

#include "link/link_url.h"

#include <netinet/in.h>

typedef struct ad_port {
    bool opened;
    ad_link_url url;
    int fd, listener; // -1 while there is none
    struct sockaddr_in address;
    struct sockaddr_in sender; // of the last datagram
    int64_t retry_us;
} ad_port;

ad_status ad_open_port(const char *url, ad_port *port, ad_error *error);

// Also takes a zeroed port.
void ad_close_port(ad_port *port);

// Returns 0 when nothing is waiting. A line or connection that broke is opened again.
size_t ad_read_port(ad_port *port, void *bytes, size_t size);

// Drops what cannot go at once. `to` is for a port that listens for datagrams.
void ad_write_port(ad_port *port, const void *bytes, size_t size, const struct sockaddr_in *to);

// Sleeps until there may be something to read, for at most this long. False if there is not.
bool ad_await_port(const ad_port *port, int timeout_ms);

// Microseconds on the monotonic clock.
int64_t ad_now_us(void);

#endif
