#include "files/stand_log.h"

#include "core/error.h"
#include "files/text_lines.h"
#include "files/units.h"
#include "files/vehicle_units.h"
#include "math/airframe.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LOG_BYTES = 1 << 28, MAX_CANDIDATES = 32 };

const char *const ad_quantity_names[AD_QUANTITIES] = {"thrust", "torque", "throttle", "speed"};

// What a heading holds, and what shows it to be something else.
static const char *const signs[AD_QUANTITIES][8] = {
    [AD_THRUST] = {"thrust", "forcefz", "forcez"},
    [AD_TORQUE] = {"torque"},
    [AD_THROTTLE] = {"throttle", "escsignal", "pwm", "dshot", "pulse"},
    [AD_SPEED] = {"speed", "rpm", "omega", "angularvelocity", "rotation"},
};
static const char *const other_signs[] = {"effici", "coef",    "ratio", "airspeed", "wind",
                                          "target", "perwatt", "const", "stddev",   nullptr};

// A column that may hold a quantity. Stands write one for each sensor that they could have.
typedef struct candidate {
    int column;
    ad_quantity quantity;
    bool has_data, has_percent_sign;
} candidate;

typedef struct reader {
    const char *path;
    const ad_stand_options *options;
    ad_table *table;
    candidate candidates[MAX_CANDIDATES];
    int count;
    float *cells; // `count` for each row
    size_t rows, room;
    char propeller[64]; // as a maker's table first names it
} reader;

static bool holds_any(const char *name, const char *const *words) {
    for (; *words; words++) {
        if (strstr(name, *words)) {
            return true;
        }
    }
    return false;
}

static bool may_hold(const reader *log, const ad_table_column *column, ad_quantity quantity) {
    if (log->options->columns[quantity]) {
        return strcasecmp(log->options->columns[quantity], column->title) == 0;
    }
    const ad_unit_name unit = ad_plain_unit(column->unit);
    if (holds_any(column->name, other_signs) || strstr(unit.text, "/w")) {
        return false;
    }
    return holds_any(column->name, signs[quantity]) ||
           (quantity == AD_SPEED && strstr(unit.text, "rpm") && !strchr(unit.text, '/')) ||
           (quantity == AD_THRUST && strcmp(column->name, "force") == 0) ||
           (quantity == AD_THROTTLE && !strncmp(column->name, "esc", 3) &&
            strlen(column->name) < 5);
}

static bool accept_header(const ad_table *table, void *context) {
    reader *log = context;
    bool found[AD_QUANTITIES] = {};
    log->count = 0;
    for (int i = 0; i < ad_table_column_count(table) && log->count < MAX_CANDIDATES; i++) {
        for (ad_quantity quantity = 0; quantity < AD_QUANTITIES; quantity++) {
            if (may_hold(log, ad_table_column_at(table, i), quantity)) {
                log->candidates[log->count++] = (candidate){.column = i, .quantity = quantity};
                found[quantity] = true;
                break;
            }
        }
    }
    return found[AD_THRUST] && found[AD_SPEED];
}

static ad_status read_cell(reader *log, candidate *from, float *cell, ad_error *error) {
    const char *text = ad_table_text(log->table, from->column);
    const bool is_percent = text && from->quantity == AD_THROTTLE && strchr(text, '%');
    double value = 0;
    AD_TRY(is_percent ? ad_table_number_in(log->table, from->column, "%", &value, error)
                      : ad_table_number(log->table, from->column, &value, error));
    from->has_percent_sign |= is_percent;
    *cell = fabs(value) < 1e12 ? (float)value : NAN;
    from->has_data |= fabsf(*cell) > 0;
    return AD_OK;
}

// A maker's table often goes on with another propeller, and one fit would average them.
static ad_status check_propeller(reader *log, int column, ad_error *error) {
    const char *text = column == AD_NO_COLUMN ? nullptr : ad_table_text(log->table, column);
    const bool has_name = text && fnmatch("*[[:alnum:]]*", text, 0) == 0; // not a ditto mark
    if (!has_name || isnan(log->cells[log->rows * log->count])) {
        return AD_OK;
    }
    if (*log->propeller && strncasecmp(log->propeller, text, sizeof log->propeller - 1) != 0) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "%s:%ld: the propeller changes from '%s' to '%.60s'; keep the rows of one",
                       log->path, ad_table_line(log->table), log->propeller, text);
    }
    snprintf(log->propeller, sizeof log->propeller, "%s", text);
    return AD_OK;
}

// "Propeller (RPM)" is not it.
static int propeller_column(const ad_table *table) {
    for (int i = 0; i < ad_table_column_count(table); i++) {
        const ad_table_column *column = ad_table_column_at(table, i);
        if (ad_is_among(column->name, "propeller prop") &&
            (!*column->unit || ad_metres_in(column->unit) > 0)) {
            return i;
        }
    }
    return AD_NO_COLUMN;
}

static ad_status read_rows(reader *log, ad_error *error) {
    const int propeller = propeller_column(log->table);
    for (bool found = false;; log->rows++) {
        AD_TRY(ad_table_next(log->table, &found, error));
        if (!found) {
            return AD_OK;
        }
        if (log->rows == log->room) {
            log->room = 2 * log->room + 1024;
            float *grown = reallocarray(log->cells, log->room, log->count * sizeof *grown);
            if (!grown) {
                return AD_OUT_OF_MEMORY(error);
            }
            log->cells = grown;
        }
        for (int i = 0; i < log->count; i++) {
            AD_TRY(read_cell(log, &log->candidates[i], &log->cells[log->rows * log->count + i],
                             error));
        }
        AD_TRY(check_propeller(log, propeller, error));
    }
}

static const ad_table_column *heading(const reader *log, int index) {
    return ad_table_column_at(log->table, log->candidates[index].column);
}

// The ratio of two columns' sums, over the rows where both have a value.
static double ratio_of(const reader *log, int above, int below) {
    double sums[2] = {};
    for (size_t row = 0; row < log->rows; row++) {
        const float *cells = &log->cells[row * log->count];
        if (fabsf(cells[above]) > 0 && fabsf(cells[below]) > 0) {
            sums[0] += fabsf(cells[above]);
            sums[1] += fabsf(cells[below]);
        }
    }
    return sums[0] / sums[1];
}

// Two columns with data are ambiguous, unless one is a copy, or they are one motor's optical and
// electrical speeds and agree. Gives -1 for none.
static ad_status choose(const reader *log, ad_quantity quantity, int *chosen, ad_error *error) {
    *chosen = -1;
    for (int i = 0; i < log->count; i++) {
        if (log->candidates[i].quantity != quantity || !log->candidates[i].has_data) {
            continue;
        }
        if (*chosen < 0) {
            *chosen = i;
            continue;
        }
        const ad_table_column *first = heading(log, *chosen), *second = heading(log, i);
        const bool is_optical = strstr(second->name, "optical");
        const bool is_pair = is_optical != (strstr(first->name, "optical") != nullptr);
        if (strcmp(first->title, second->title) != 0 &&
            !(is_pair && fabs(ratio_of(log, i, *chosen) - 1) < 0.05)) {
            return AD_FAIL(error, AD_BAD_INPUT,
                           "%s: both '%s' and '%s' may be the %s; choose with --column '%s=%s'",
                           log->path, first->title, second->title, ad_quantity_names[quantity],
                           ad_quantity_names[quantity], second->title);
        }
        *chosen = is_optical ? i : *chosen;
    }
    return AD_OK;
}

// RCbenchmark's "Motor Electrical Speed (RPM)" is not: it is already the shaft's.
static bool is_electrical(const char *title) {
    return strstr(title, "eRPM") || fnmatch("?(*[!a-z])e?(lectric?(al))?([-_ ])rpm*", title,
                                            FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

// "RPM" is its own unit, but not in "RPM x1000" or "RPM/100".
static const char *unit_of(const ad_table_column *column) {
    if (*column->unit || !strstr(column->name, "rpm") || strstr(column->name, "10")) {
        return column->unit;
    }
    return strncmp(column->name, "krpm", 4) == 0 ? "krpm" : "rpm";
}

static ad_status scale_of(const reader *log, int index, double *scale, ad_error *error) {
    static const char *const examples[AD_QUANTITIES] = {
        "N, gf, kgf, lbf or ozf", "N.m, N.mm, kgf.cm or ozf.in", "", "rpm, rad/s or Hz"};
    const ad_stand_options *options = log->options;
    const ad_quantity quantity = log->candidates[index].quantity;
    const ad_table_column *column = heading(log, index);
    const ad_unit_name unit =
        ad_plain_unit(options->units[quantity] ? options->units[quantity] : unit_of(column));
    if (quantity == AD_SPEED) {
        if (!options->poles && (!strcmp(unit.text, "erpm") || is_electrical(column->title))) {
            return AD_FAIL(error, AD_BAD_INPUT,
                           "%s: '%s' is an electrical speed; give the motor's magnets with --poles",
                           log->path, column->title);
        }
        *scale = ad_radians_per_second_in(unit.text) / (options->poles ? options->poles / 2 : 1);
    } else {
        *scale = quantity == AD_THRUST ? ad_newtons_in(unit.text) : ad_newton_metres_in(unit.text);
        *scale *= options->air_density_kgpm3 > 0
                      ? AD_SEA_LEVEL_DENSITY_KGPM3 / options->air_density_kgpm3
                      : 1;
    }
    if (*scale == 0) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "%s: '%s' has no unit that is known, such as %s; give one in brackets in "
                       "the heading, or with --unit %s=UNIT",
                       log->path, column->title, examples[quantity], ad_quantity_names[quantity]);
    }
    return AD_OK;
}

static ad_status throttle_range(const reader *log, int index, double range[2], ad_notes *notes,
                                ad_error *error) {
    const ad_table_column *column = heading(log, index);
    double most = 0;
    for (size_t row = 0; row < log->rows; row++) {
        most = fmax(most, log->cells[row * log->count + index]);
    }
    const ad_unit_name unit = ad_plain_unit(column->unit);
    const bool is_percent = log->candidates[index].has_percent_sign || strchr(column->title, '%') ||
                            !strcmp(unit.text, "%");
    const bool is_pulse = !strcmp(unit.text, "s") || !strcmp(unit.text, "us") ||
                          (!*unit.text && strstr(column->name, "pwm"));
    range[0] = log->options->throttle_range[0];
    range[1] = log->options->throttle_range[1];
    if (range[1] > range[0]) {
        return AD_OK;
    }
    if (is_pulse && most > 1000 && most <= 2200) {
        range[0] = 1000;
        range[1] = 2000;
    } else if (is_percent ? most <= 105 : !*unit.text && most <= 100) {
        range[1] = is_percent || most > 1 ? 100 : 1;
    } else {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "%s: '%s' reaches %g; give its values at no throttle and at full with "
                       "--throttle-range, as in 1000,2000",
                       log->path, column->title, most);
    }
    if (!is_percent) {
        AD_NOTE(notes, "took '%s' to run from %g to %g; --throttle-range changes that",
                column->title, range[0], range[1]);
    }
    return AD_OK;
}

static ad_status take_quantity(const reader *log, ad_quantity quantity, ad_stand_log *out,
                               ad_notes *notes, ad_error *error) {
    int index = 0;
    AD_TRY(choose(log, quantity, &index, error));
    double scale = 1, range[2] = {0, 1};
    if (index >= 0) {
        out->columns[quantity] = *heading(log, index);
        AD_TRY(quantity == AD_THROTTLE ? throttle_range(log, index, range, notes, error)
                                       : scale_of(log, index, &scale, error));
    } else if (quantity == AD_THRUST || quantity == AD_SPEED || log->options->columns[quantity]) {
        return AD_FAIL(error, AD_BAD_INPUT, "%s: no column holds a %s other than zero", log->path,
                       ad_quantity_names[quantity]);
    }
    for (size_t row = 0; row < log->rows; row++) {
        const double cell = index < 0 ? NAN : log->cells[row * log->count + index];
        const float value = (float)(scale * (cell - range[0]) / (range[1] - range[0]));
        out->readings.items[row].value[quantity] = quantity == AD_SPEED      ? fabsf(value)
                                                   : quantity != AD_THROTTLE ? value
                                                   : value > 1               ? 1
                                                                             : value;
    }
    return AD_OK;
}

static ad_status read_log(reader *log, ad_stand_log *out, ad_notes *notes, ad_error *error) {
    AD_TRY(read_rows(log, error));
    out->readings = (ad_readings){calloc(log->rows + 1, sizeof(ad_reading)), log->rows};
    if (!out->readings.items) {
        return AD_OUT_OF_MEMORY(error);
    }
    for (ad_quantity quantity = 0; quantity < AD_QUANTITIES; quantity++) {
        AD_TRY(take_quantity(log, quantity, out, notes, error));
    }
    return AD_OK;
}

ad_status ad_read_stand_log(const char *path, const ad_stand_options *options, ad_stand_log *log,
                            ad_notes *notes, ad_error *error) {
    *log = (ad_stand_log){};
    ad_bytes bytes;
    AD_TRY(ad_read_file(path, MAX_LOG_BYTES, &bytes, error));
    reader state = {.path = path, .options = options};
    const ad_table_header header = {accept_header, &state,
                                    "a thrust and a rotor speed (--column names other headings)"};
    AD_TRY(ad_table_open(path, bytes, &header, &state.table, error));
    const ad_status status = read_log(&state, log, notes, error);
    ad_table_close(state.table);
    free(state.cells);
    return status;
}
