#include "files/mavlink_files.h"

#include "core/error.h"
#include "files/file.h"

#include <stdlib.h>
#include <string.h>

enum { VERSION_1 = 0xfe, VERSION_2 = 0xfd };

bool ad_read_tlog_entry(FILE *stream, ad_tlog_entry *entry) {
    const uint64_t year_2000_us = 946684800000000, year_2100_us = 4102444800000000;
    uint64_t time_us = 0;
    int byte = 0;
    while ((byte = getc(stream)) != EOF) {
        if ((byte == VERSION_1 || byte == VERSION_2) && time_us > year_2000_us &&
            time_us < year_2100_us) {
            break;
        }
        time_us = time_us << 8 | (uint64_t)byte;
    }
    uint8_t *packet = entry->packet;
    packet[0] = (uint8_t)byte;
    if (byte == EOF || fread(packet + 1, 2, 1, stream) != 1) {
        return false;
    }
    const size_t signature = packet[2] & 1 ? 13 : 0;
    entry->unix_us = (int64_t)time_us;
    entry->size = packet[1] + (byte == VERSION_1 ? 8 : 12 + signature);
    return fread(packet + 3, entry->size - 3, 1, stream) == 1;
}

ad_status ad_read_signing_key(const char *path, uint8_t key[32], ad_error *error) {
    enum { DIGITS = 64, LONGEST = 4096 };
    ad_bytes bytes;
    AD_TRY(ad_read_file(path, LONGEST, &bytes, error));
    const char *text = bytes.data + strspn(bytes.data, "\xef\xbb\xbf \t\r\n");
    const bool is_key =
        strspn(text, "0123456789abcdefABCDEF") == DIGITS && strcspn(text, " \t\r\n") == DIGITS;
    for (int i = 0; is_key && i < DIGITS / 2; i++) {
        key[i] = (uint8_t)strtoul((char[]){text[2 * i], text[2 * i + 1], '\0'}, nullptr, 16);
    }
    free(bytes.data);
    return is_key ? AD_OK
                  : AD_FAIL(error, AD_BAD_INPUT,
                            "%s: expected a key of 64 hexadecimal digits. For a ground station's "
                            "passphrase, run: printf %%s PASSPHRASE | sha256sum > FILE",
                            path);
}
