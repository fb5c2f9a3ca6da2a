// The text that names a link, taken apart. Nothing here looks up a host or opens a device.
#ifndef AD_LINK_LINK_URL_H
#define AD_LINK_LINK_URL_H

#include "aerodock/status.h"

#include <limits.h>
#include <stdint.h>
#include <termios.h>

typedef enum ad_port_kind { AD_UDP_IN, AD_UDP_OUT, AD_TCP_IN, AD_TCP_OUT, AD_SERIAL } ad_port_kind;

typedef struct ad_link_url {
    ad_port_kind kind;
    char name[PATH_MAX]; // of the host or the device
    uint16_t port;
    speed_t speed; // of a serial line
} ad_link_url;

// Takes udp:[HOST:]PORT (or udpin:) and tcpin:[HOST:]PORT, which listen; udpout:[HOST:]PORT and
// tcp:[HOST:]PORT, which connect; and [serial:]DEVICE[:BAUD]. HOST is loopback unless given.
ad_status ad_parse_link_url(const char *text, ad_link_url *url, ad_error *error);

#endif
