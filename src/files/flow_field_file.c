#include "files/flow_field_file.h"

#include "core/error.h"
#include "design/flow_frame.h"
#include "files/decimal.h"
#include "files/flow_source.h"
#include "files/units.h"

#include <stdlib.h>
#include <string.h>

static const size_t max_file_size = (size_t)4 << 30;

typedef struct statement {
    ad_flow_frame frame;
    float origin[3];
    double metres; // 0 if not stated
} statement;

static ad_status parse_statement(const ad_flow_field_options *options, statement *stated,
                                 ad_error *error) {
    *stated = (statement){.frame = {.axes = options->axes,
                                    .origin_stated = options->origin,
                                    .span_m = options->span_m,
                                    .speed_mps = options->speed_mps}};
    AD_TRY(ad_parse_origin(options->origin, stated->origin, error));
    if (options->freestream) {
        const int count = ad_scan_vector(options->freestream, stated->frame.freestream_mps);
        stated->frame.freestream_count = count;
        if (count != 1 && count != 3) {
            return AD_FAIL(error, AD_BAD_INPUT,
                           "--freestream '%s' is neither a speed in m/s nor a vector U,V,W",
                           options->freestream);
        }
    }
    return ad_parse_length_unit(options->unit, &stated->metres, error);
}

static ad_status read_source(const char *path, ad_bytes bytes, ad_flow_source *source,
                             ad_error *error) {
    char start[256];
    snprintf(start, sizeof start, "%.255s", bytes.data);
    if (strstr(start, "<VTKFile")) {
        free(bytes.data);
        return AD_FAIL(error, AD_BAD_INPUT,
                       "%s is XML VTK: save it as legacy VTK (foamToVTK -legacy) or as CSV", path);
    }
    return strcasestr(start, "vtk DataFile") ? ad_read_flow_vtk(path, bytes, source, error)
                                             : ad_read_flow_table(path, bytes, source, error);
}

static ad_status place(ad_flow_source *source, const statement *stated, ad_error *error) {
    if (source->field.count == 0) {
        return AD_FAIL(error, AD_BAD_INPUT, "it has no points");
    }
    if (source->metres > 0 && stated->metres > 0 && source->metres != stated->metres) {
        return AD_FAIL(error, AD_BAD_INPUT, "its header and --length-unit name different units");
    }
    const double unit = fmax(source->metres, stated->metres), metres = unit > 0 ? unit : 1;
    for (size_t i = 0; i < source->field.count; i++) {
        float *position = source->field.points[i].position_m;
        for (int k = 0; k < 3; k++) {
            position[k] = (float)((position[k] - stated->origin[k]) * metres);
        }
    }
    return ad_flow_to_carrier_frame(&source->field, &stated->frame, error);
}

ad_status ad_flow_field_load(const char *path, const ad_flow_field_options *options,
                             ad_flow_field *field, ad_error *error) {
    *field = (ad_flow_field){};
    statement stated;
    AD_TRY(parse_statement(options, &stated, error));
    ad_bytes bytes;
    AD_TRY(ad_read_file(path, max_file_size, &bytes, error));
    ad_flow_source source = {};
    ad_status status = read_source(path, bytes, &source, error);
    if (status == AD_OK) {
        status = ad_in_file(path, place(&source, &stated, error), error);
    }
    if (status == AD_OK) {
        *field = source.field;
    } else {
        free(source.field.points);
    }
    return status;
}
