#include "files/text_lines.h"

#include "core/error.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

static ad_status from_utf16(const char *path, ad_bytes *file, ad_error *error) {
    size_t room = 2 * file->size;
    char *converted = calloc(room + 1, 1);
    if (!converted) {
        return AD_OUT_OF_MEMORY(error);
    }
    char *from = file->data, *to = converted;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    const bool worked = iconv(converter, &from, &file->size, &to, &room) != (size_t)-1;
    iconv_close(converter);
    free(file->data);
    *file = (ad_bytes){converted, to - converted};
    return worked ? AD_OK : AD_FAIL(error, AD_BAD_INPUT, "%s is damaged UTF-16 text", path);
}

ad_status ad_decode_text(const char *path, ad_bytes *file, ad_error *error) {
    if (!strncmp(file->data, "\xff\xfe", 2) || !strncmp(file->data, "\xfe\xff", 2)) {
        AD_TRY(from_utf16(path, file, error));
    }
    if (strlen(file->data) != file->size) {
        return AD_FAIL(error, AD_BAD_INPUT, "%s is not UTF-8 text: it holds zero bytes", path);
    }
    if (!strncmp(file->data, "\xef\xbb\xbf", 3)) {
        file->size -= 3;
        memmove(file->data, file->data + 3, file->size + 1);
    }
    return AD_OK;
}

ad_status ad_read_text_file(const char *path, size_t limit, char **text, ad_error *error) {
    ad_bytes file;
    AD_TRY(ad_read_file(path, limit, &file, error));
    const ad_status status = ad_decode_text(path, &file, error);
    if (status == AD_OK) {
        *text = file.data;
    } else {
        free(file.data);
    }
    return status;
}

char *ad_trimmed(char *text) {
    static const char no_break[] = "\u00a0";
    for (text += strspn(text, " \t"); !strncmp(text, no_break, 2);) {
        text += 2 + strspn(text + 2, " \t");
    }
    for (char *end = text + strlen(text); end > text; *end = '\0') {
        if (end - text > 1 && !strcmp(end - 2, no_break)) {
            end -= 2;
        } else if (strchr(" \t\x1a", end[-1])) { // DOS ends a file with the last of these
            end--;
        } else {
            break;
        }
    }
    return text;
}

char *ad_next_line(ad_lines *lines) {
    while (*lines->rest) {
        char *line = lines->rest;
        char *end = line + strcspn(line, "\r\n");
        lines->rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
        lines->number++;
        *end = '\0';
        line = ad_trimmed(line);
        if (*line) {
            return line;
        }
    }
    return nullptr;
}

bool ad_is_among(const char *word, const char *words) {
    for (const char *at = words; *at; at += strspn(at, " ")) {
        const size_t length = strcspn(at, " ");
        if (strncasecmp(at, word, length) == 0 && !word[length]) {
            return true;
        }
        at += length;
    }
    return false;
}
