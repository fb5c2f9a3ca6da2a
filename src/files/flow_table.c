#include "core/error.h"
#include "files/flow_source.h"
#include "files/table.h"
#include "files/units.h"

#include <stdlib.h>

const char *const ad_velocity_names[] = {
    "u", "velocity", "vel",          "v",    "uvw", "velocities", "velocityvector",
    "",  "umean",    "meanvelocity", nullptr};

typedef struct layout {
    int columns[6]; // position, then velocity
    int mask;       // ParaView's mark for points that it could not sample
    double scales[6];
} layout;

// Finds three columns named by `stem` and, before or after it, one of `letters` each.
static bool find_components(const ad_table *table, const char *stem, const char *letters,
                            int columns[3]) {
    for (int after = 0; after < 2; after++) {
        int found = 0;
        for (int k = 0; k < 3; k++) {
            char name[64];
            snprintf(name, sizeof name, "%s%c%s", after ? stem : "", letters[k], after ? "" : stem);
            columns[k] = ad_table_find(table, name);
            found += columns[k] != AD_NO_COLUMN;
        }
        if (found == 3) {
            return true;
        }
    }
    return false;
}

static bool find_vector(const ad_table *table, const char *const *stems, const char *bare,
                        int columns[3]) {
    static const char *const letters[] = {"xyz", "012", "123", "ijk", "uvw", nullptr};
    for (; *stems; stems++) {
        for (const char *const *set = letters; *set; set++) {
            if (find_components(table, *stems, **stems ? *set : bare, columns)) {
                return true;
            }
        }
    }
    return false;
}

// As in x, Points:0, x-coordinate and Position[X]; u, U_0, x-velocity, Velocity u and Velocity[i].
static bool accept_header(const ad_table *table, void *context) {
    static const char *const positions[] = {
        "",         "points", "point", "coordinate", "coordinates", "coord",    "coords",
        "position", "pos",    "c",     "cc",         "cellcenters", "centroid", nullptr};
    layout *found = context;
    found->mask = ad_table_find(table, "vtkvalidpointmask");
    return find_vector(table, positions, "xyz", found->columns) &&
           find_vector(table, ad_velocity_names, "uvw", found->columns + 3);
}

// A column without a unit has that of its vector's others.
static ad_status read_units(const char *path, const ad_table *table, layout *found,
                            ad_flow_source *source, ad_error *error) {
    double stated[2] = {0, 0};
    for (int k = 0; k < 6; k++) {
        const ad_table_column *column = ad_table_column_at(table, found->columns[k]);
        found->scales[k] =
            k < 3 ? ad_metres_in(column->unit) : ad_metres_per_second_in(column->unit);
        if (*column->unit && found->scales[k] == 0) {
            return AD_FAIL(error, AD_BAD_INPUT, "%s: the unit '%s' of column '%s' is none of %s",
                           path, column->unit, column->title,
                           k < 3 ? AD_LENGTH_UNITS : "m/s, cm/s, mm/s, km/h, ft/s, kt or mph");
        }
        stated[k / 3] = stated[k / 3] > 0 ? stated[k / 3] : found->scales[k];
    }
    source->metres = stated[0];
    for (int k = 0; k < 6; k++) {
        const double usual = stated[k / 3] > 0 ? stated[k / 3] : 1;
        found->scales[k] = (found->scales[k] > 0 ? found->scales[k] : usual) / (k < 3 ? usual : 1);
    }
    return AD_OK;
}

static ad_status read_point(const char *path, ad_table *table, const layout *found,
                            ad_flow_point *point, ad_error *error) {
    double sampled = 1;
    if (found->mask != AD_NO_COLUMN) {
        AD_TRY(ad_table_number(table, found->mask, &sampled, error));
    }
    for (int k = 0; k < 6; k++) {
        const char *text = ad_table_text(table, found->columns[k]);
        const char *title = ad_table_column_at(table, found->columns[k])->title;
        if (!text) {
            return AD_FAIL(error, AD_BAD_INPUT,
                           "%s:%ld: the row ends before column '%s'. Is the file cut short?", path,
                           ad_table_line(table), title);
        }
        double value = 0;
        AD_TRY(ad_table_number(table, found->columns[k], &value, error));
        value *= found->scales[k];
        if (k >= 3) {
            point->velocity_mps[k - 3] = sampled > 0 && fabs(value) < 1e9 ? (float)value : NAN;
        } else if (fabs(value) < 1e9) {
            point->position_m[k] = (float)value;
        } else {
            return AD_FAIL(error, AD_BAD_INPUT, "%s:%ld: '%.60s' under '%s' is not a position",
                           path, ad_table_line(table), text, title);
        }
    }
    return AD_OK;
}

static ad_status read_points(const char *path, ad_table *table, const layout *found,
                             ad_flow_field *field, ad_error *error) {
    for (size_t room = 0;; field->count++) {
        bool more = false;
        AD_TRY(ad_table_next(table, &more, error));
        if (!more) {
            return AD_OK;
        }
        if (field->count == AD_FLOW_MAX_POINTS) {
            return AD_FAIL(error, AD_BAD_INPUT, "%s has more than the limit of %d points", path,
                           AD_FLOW_MAX_POINTS);
        }
        if (field->count == room) {
            room = 2 * room + 4096;
            ad_flow_point *grown = realloc(field->points, room * sizeof *grown);
            if (!grown) {
                return AD_OUT_OF_MEMORY(error);
            }
            field->points = grown;
        }
        AD_TRY(read_point(path, table, found, &field->points[field->count], error));
    }
}

ad_status ad_read_flow_table(const char *path, ad_bytes bytes, ad_flow_source *source,
                             ad_error *error) {
    layout found = {};
    const ad_table_header header = {
        accept_header, &found,
        "three columns of position and three of velocity, such as x,y,z,u,v,w, ParaView's "
        "Points:0 and U:0, or Fluent's x-coordinate and x-velocity"};
    ad_table *table = nullptr;
    AD_TRY(ad_table_open(path, bytes, &header, &table, error));
    ad_status status = read_units(path, table, &found, source, error);
    if (status == AD_OK) {
        status = read_points(path, table, &found, &source->field, error);
    }
    ad_table_close(table);
    return status;
}
