#include "files/parts_table.h"

#include "core/error.h"
#include "core/setting.h"
#include "files/table.h"
#include "files/table_heading.h"
#include "files/units.h"
#include "files/vehicle_units.h"

#include <ctype.h>
#include <fnmatch.h>
#include <math.h>
#include <string.h>

enum { MAX_TABLE_BYTES = 1 << 20 };

typedef struct reader {
    const char *path;
    ad_table *table;
    int name, mass, quantity;                     // columns
    const ad_param *fields[AD_TABLE_MAX_COLUMNS]; // nullptr for a column that is not read
    double scales[AD_TABLE_MAX_COLUMNS];
} reader;

static int find_any(const ad_table *table, const char *const *names) {
    int column = AD_NO_COLUMN;
    for (; *names && column == AD_NO_COLUMN; names++) {
        column = ad_table_find(table, *names);
    }
    return column;
}

static bool accept_header(const ad_table *table, void *context) {
    reader *list = context;
    list->name = find_any(table, (const char *[]){"name", "part", "partname", "component", "item",
                                                  "description", nullptr});
    list->mass = find_any(table, (const char *[]){"mass", "weight", nullptr});
    list->quantity = find_any(table, (const char *[]){"quantity", "qty", "count", nullptr});
    return list->name != AD_NO_COLUMN && list->mass != AD_NO_COLUMN &&
           ad_table_find(table, "x") != AD_NO_COLUMN && ad_table_find(table, "y") != AD_NO_COLUMN;
}

static ad_status take_column(reader *list, int column, const ad_param *field, ad_error *error) {
    const ad_table_column *found = ad_table_column_at(list->table, column);
    const ad_table_column key = ad_read_heading(field->key);
    const ad_unit_name unit = ad_plain_unit(found->unit);
    const bool is_mass = !strcmp(key.unit, "kg"), is_length = !strcmp(key.unit, "m");
    list->fields[column] = field;
    list->scales[column] = is_mass     ? ad_kilograms_in(unit.text)
                           : is_length ? ad_metres_in(unit.text)
                           : *key.unit ? ad_degrees_in(unit.text)
                                       : 1;
    if (list->scales[column] == 0) {
        return AD_FAIL(error, AD_BAD_INPUT, "%s: '%s' needs its unit in brackets: %s", list->path,
                       found->title,
                       is_mass     ? "kg, g, lb or oz"
                       : is_length ? AD_LENGTH_UNITS
                                   : "deg or rad");
    }
    return AD_OK;
}

static ad_status match_columns(reader *list, ad_notes *notes, ad_error *error) {
    for (const ad_param *field = ad_part_params; field->key; field++) {
        const int column = field->offset == offsetof(ad_part, mass_kg)
                               ? list->mass
                               : ad_table_find(list->table, ad_read_heading(field->key).name);
        if (column != AD_NO_COLUMN && field->type != AD_PARAM_NUMBERS) {
            AD_TRY(take_column(list, column, field, error));
        }
    }
    char unread[512] = "";
    for (int i = 0; i < ad_table_column_count(list->table); i++) {
        const char *title = ad_table_column_at(list->table, i)->title;
        if (*title && !list->fields[i] && i != list->name && i != list->quantity) {
            ad_append_item(unread, sizeof unread, title);
        }
    }
    if (*unread) {
        AD_NOTE(notes, "these columns of the parts are not read: %s", unread);
    }
    return AD_OK;
}

static const char *text_at(const reader *list, int column) {
    const char *text = ad_table_text(list->table, column);
    return text ? text : "";
}

static bool read_choice(const char *text, const ad_param *field, int *index) {
    for (*index = 0; field->choices[*index]; ++*index) {
        if (!*text || !strcmp(text, "-") || strcasecmp(text, field->choices[*index]) == 0) {
            return true;
        }
    }
    return false;
}

// A blank is zero, except for the mass and the place, where it is more likely an oversight.
static ad_status read_field(const reader *list, int column, ad_part *part, ad_error *error) {
    const ad_param *field = list->fields[column];
    const char *cell = text_at(list, column);
    void *target = (char *)part + field->offset;
    bool is_valid = false;
    if (field->type == AD_PARAM_CHOICE) {
        is_valid = read_choice(cell, field, target);
    } else {
        double value = 0;
        AD_TRY(ad_table_number(list->table, column, &value, error));
        const bool may_be_blank = field->offset >= offsetof(ad_part, travel_m) && *cell != '#';
        value = isnan(value) && may_be_blank ? 0 : value * list->scales[column];
        is_valid = value >= field->min && value <= field->max;
        if (field->type == AD_PARAM_NUMBER) {
            *(float *)target = is_valid ? (float)value : 0;
        } else {
            is_valid &= value == floor(value);
            *(int *)target = is_valid ? (int)value : 0;
        }
    }
    if (!is_valid) {
        return AD_FAIL(error, AD_BAD_INPUT, "%s:%ld: found '%.60s' under '%s'; %s takes %s",
                       list->path, ad_table_line(list->table), cell,
                       ad_table_column_at(list->table, column)->title, field->key,
                       ad_describe_values(field).text);
    }
    return AD_OK;
}

// Whether the row has a label at most, or sums those above it.
static bool is_no_part(const reader *list) {
    // "Take-off" alone may be a group of parts, as "Cruise" is.
    static const char sums[] = "@(@(?(sub|grand)total?(s|e)|sum?(me)|gesamt|somme|allup|auw)"
                               "?(mass|weight|masse|gewicht)|takeoff@(mass|weight))";
    bool has_figure = false;
    for (int i = 0; i < ad_table_column_count(list->table); i++) {
        const char *cell = text_at(list, i);
        // A label may stand in the first column, whatever its heading.
        has_figure |= list->fields[i] && *cell && (i > 0 || isdigit((unsigned char)*cell));
        if ((i == 0 || i == list->name) &&
            fnmatch(sums, ad_read_heading(cell).name, FNM_EXTMATCH) == 0) {
            return true;
        }
    }
    return !has_figure;
}

static ad_status read_part(const reader *list, ad_parts *parts, ad_error *error) {
    ad_part part = {};
    snprintf(part.name, sizeof part.name, "%s", text_at(list, list->name));
    for (int i = 0; i < ad_table_column_count(list->table); i++) {
        if (list->fields[i]) {
            AD_TRY(read_field(list, i, &part, error));
        }
    }
    double quantity = NAN;
    if (list->quantity != AD_NO_COLUMN) {
        AD_TRY(ad_table_number(list->table, list->quantity, &quantity, error));
    }
    ad_status status = AD_BAD_INPUT;
    if (!*part.name) {
        ad_set_error(error, "the part has no name; call a row of sums 'total'");
    } else if (!isnan(quantity) && quantity != fmax(1, part.ring)) {
        ad_set_error(error,
                     "%s: a quantity of %g does not say where each one is; give each a row, or "
                     "put the number in a column 'ring' to space them about the origin",
                     part.name, quantity);
    } else {
        status = ad_add_part(parts, part, error);
    }
    return status == AD_OK ? AD_OK
                           : AD_FAIL(error, status, "%s:%ld: %s", list->path,
                                     ad_table_line(list->table), error->message);
}

// A row of sums under a name that is not known as one would double the mass.
static void note_likely_sum(const ad_parts *parts, ad_notes *notes) {
    const ad_part *last = &parts->items[parts->count - 1];
    double above_kg = 0;
    for (const ad_part *part = parts->items; part < last; part++) {
        above_kg += part->mass_kg * fmax(1, part->ring);
    }
    if (parts->count > 2 && fabs(last->mass_kg - above_kg) < 1e-3 * above_kg) {
        AD_NOTE(notes,
                "'%s' weighs as much as all the parts above it, and is counted; if it is their "
                "sum, call it 'total'",
                last->name);
    }
}

static ad_status read_rows(reader *list, ad_parts *parts, ad_notes *notes, ad_error *error) {
    AD_TRY(match_columns(list, notes, error));
    for (bool found = false;;) {
        AD_TRY(ad_table_next(list->table, &found, error));
        if (!found && parts->count == 0) {
            return AD_FAIL(error, AD_BAD_INPUT, "%s lists no parts", list->path);
        }
        if (!found) {
            note_likely_sum(parts, notes);
            return AD_OK;
        }
        if (is_no_part(list)) {
            AD_NOTE(notes,
                    "line %ld of the parts ('%.60s') is a label or a sum, and is not counted",
                    ad_table_line(list->table), text_at(list, list->name));
        } else {
            AD_TRY(read_part(list, parts, error));
        }
    }
}

ad_status ad_read_parts_table(const char *path, ad_parts *parts, ad_notes *notes, ad_error *error) {
    ad_bytes bytes;
    AD_TRY(ad_read_file(path, MAX_TABLE_BYTES, &bytes, error));
    reader list = {.path = path};
    const ad_table_header header = {accept_header, &list,
                                    "name, mass, x and y (a list in YAML must be named .yaml)"};
    AD_TRY(ad_table_open(path, bytes, &header, &list.table, error));
    const ad_status status = read_rows(&list, parts, notes, error);
    ad_table_close(list.table);
    return status;
}
