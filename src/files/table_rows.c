#include "files/table_rows.h"

#include "files/text_lines.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PARSED_SIZE = 1 << 20 };

ad_rows *ad_new_rows(ad_cursor start, char separator) {
    ad_rows *rows = calloc(1, sizeof *rows);
    if (rows) {
        rows->next = start;
        rows->separator = separator;
        csv_init(&rows->parser, CSV_REPALL_NL);
        csv_set_blk_size(&rows->parser, AD_MAX_ROW_SIZE);
    }
    return rows;
}

void ad_free_rows(ad_rows *rows) {
    if (rows) {
        csv_free(&rows->parser);
        free(rows);
    }
}

static void keep_cell(ad_rows *rows, const char *text, size_t size) {
    if (rows->cell_count == AD_TABLE_MAX_COLUMNS || rows->row_size + size >= AD_MAX_ROW_SIZE) {
        rows->is_too_long |= size > 0;
        return;
    }
    char *cell = rows->row + rows->row_size;
    memcpy(cell, text, size);
    cell[size] = '\0';
    rows->row_size += size + 1;
    // The parser leaves the space inside quotes, and no-break spaces.
    if (size > 0 && !(isgraph((unsigned char)cell[0]) && isgraph((unsigned char)cell[size - 1]))) {
        cell = ad_trimmed(cell);
    }
    rows->cells[rows->cell_count++] = cell;
    rows->filled_count = *cell ? rows->cell_count : rows->filled_count;
}

static void on_cell(void *data, size_t size, void *context) {
    ad_rows *rows = context;
    const char *text = data ? data : "";
    if (rows->separator != ' ') {
        keep_cell(rows, text, size);
        return;
    }
    for (const char *at = text, *end = text + size; at < end;) {
        const char *tab = memchr(at, '\t', end - at), *stop = tab ? tab : end;
        if (stop > at) {
            keep_cell(rows, at, stop - at);
        }
        at = stop + 1;
    }
}

static void on_row_end([[maybe_unused]] int terminator, void *context) {
    ((ad_rows *)context)->has_ended = true;
}

size_t ad_pass_line(ad_cursor *place) {
    const size_t size = strcspn(place->at, "\r\n");
    place->at += size;
    place->at += *place->at == '\r';
    place->at += *place->at == '\n';
    place->line++;
    return size;
}

bool ad_split_row(ad_rows *rows, int max_lines) {
    rows->cell_count = rows->filled_count = 0;
    rows->row_size = 0;
    rows->has_ended = rows->is_too_long = false;
    rows->line = rows->next.line + 1;
    csv_set_delim(&rows->parser, rows->separator);
    const char *start = rows->next.at;
    for (int i = 0; i < max_lines && *rows->next.at && !rows->has_ended; i++) {
        const char *line = rows->next.at;
        const size_t size = ad_pass_line(&rows->next);
        if (rows->next.at - start > MAX_PARSED_SIZE) { // the parser would keep a copy of it
            rows->is_too_long = true;
            break;
        }
        csv_parse(&rows->parser, line, size, on_cell, on_row_end, rows);
        csv_parse(&rows->parser, "\n", 1, on_cell, on_row_end, rows);
    }
    if (!rows->has_ended) {
        csv_fini(&rows->parser, nullptr, nullptr, nullptr);
    }
    return rows->has_ended;
}
