#include "link/link_url.h"

#include "core/error.h"
#include "core/number.h"

#include <stdio.h>
#include <string.h>

enum { DEFAULT_BAUD = 921600 };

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

static ad_status parse_serial(const char *text, ad_link_url *url, ad_error *error) {
    snprintf(url->name, sizeof url->name, "%s", text);
    char *colon = strrchr(url->name, ':');
    int64_t baud = DEFAULT_BAUD;
    if (colon && ad_parse_whole(colon + 1, 0, INT_MAX, &baud)) { // by-path names hold colons too
        *colon = '\0';
    }
    url->speed = speed_of(baud);
    return url->speed != B0 ? AD_OK
                            : AD_FAIL(error, AD_BAD_INPUT,
                                      "expected a standard baud rate from 57600 to 3000000");
}

static ad_status parse_address(const char *text, ad_link_url *url, ad_error *error) {
    const char *colon = strrchr(text, ':');
    if (colon && colon > text) {
        snprintf(url->name, sizeof url->name, "%.*s", (int)(colon - text), text);
    }
    int64_t number = 0;
    if (!ad_parse_whole(colon ? colon + 1 : text, 1, UINT16_MAX, &number)) {
        return AD_FAIL(error, AD_BAD_INPUT, "expected a port from 1 to 65535 at its end");
    }
    url->port = (uint16_t)number;
    return AD_OK;
}

ad_status ad_parse_link_url(const char *text, ad_link_url *url, ad_error *error) {
    static const struct {
        const char *prefix;
        ad_port_kind kind;
    } schemes[] = {{"udp:", AD_UDP_IN},   {"udpin:", AD_UDP_IN}, {"udpout:", AD_UDP_OUT},
                   {"tcpin:", AD_TCP_IN}, {"tcp:", AD_TCP_OUT},  {"tcpout:", AD_TCP_OUT},
                   {"serial:", AD_SERIAL}};
    *url = (ad_link_url){.kind = AD_SERIAL, .name = "127.0.0.1"};
    for (size_t i = 0; i < sizeof schemes / sizeof *schemes; i++) {
        const size_t length = strlen(schemes[i].prefix);
        if (strncasecmp(text, schemes[i].prefix, length) == 0) {
            const char *rest = text + length + (strncmp(text + length, "//", 2) == 0 ? 2 : 0);
            url->kind = schemes[i].kind;
            return url->kind == AD_SERIAL ? parse_serial(rest, url, error)
                                          : parse_address(rest, url, error);
        }
    }
    return *text == '/' ? parse_serial(text, url, error)
                        : AD_FAIL(error, AD_BAD_INPUT,
                                  "expected udp:PORT, udpout:HOST:PORT, tcp:HOST:PORT, tcpin:PORT "
                                  "or serial:DEVICE:BAUD");
}
