// Flow fields as tables and as VTK, STL surfaces, and the forces that OpenFOAM logs.
#include "input.h"

#include "core/error.h"
#include "files/cfd_case.h"
#include "files/flow_field_file.h"
#include "files/flow_source.h"
#include "files/stl.h"

static constexpr float span_m = 40;

static void check_points(ad_flow_field *field) {
    for (size_t i = 0; i < field->count; i++) {
        for (int k = 0; k < 3; k++) {
            REQUIRE(isfinite(field->points[i].position_m[k]));
            REQUIRE(!isinf(field->points[i].velocity_mps[k]));
        }
    }
}

typedef ad_status field_reader(const char *, ad_bytes, ad_flow_source *, ad_error *);

// The parser alone, which is many times quicker than working out the field's frame as well.
static ad_status parse(field_reader *read, ad_error *error) {
    ad_flow_source source = {};
    const ad_status status = read("field", next_piece(), &source, error);
    check_points(&source.field);
    free(source.field.points);
    return status;
}

static ad_status parse_table(ad_error *error) {
    return parse(ad_read_flow_table, error);
}

static ad_status parse_vtk(ad_error *error) {
    return parse(ad_read_flow_vtk, error);
}

static char *next_option(void) {
    const ad_bytes piece = next_piece();
    if (piece.size == 0) {
        free(piece.data);
        return nullptr;
    }
    return piece.data;
}

// The pieces are --axes, --origin, --length-unit, --freestream and the file.
static ad_status load_field(ad_error *error) {
    char *axes = next_option(), *origin = next_option(), *unit = next_option();
    char *freestream = next_option();
    const ad_flow_field_options options = {axes, freestream, origin, unit, span_m, 160};
    ad_flow_field field;
    const ad_status status = ad_flow_field_load("field", &options, &field, error);
    check_points(&field);
    free(field.points);
    free(axes);
    free(origin);
    free(unit);
    free(freestream);
    return status;
}

static ad_status load_stl(ad_error *error) {
    ad_carrier_surface surface;
    AD_TRY(ad_stl_load("stl", &(ad_stl_options){.axes = "aft,right,up"}, span_m, &surface, error));
    const ad_surface_extent extent = ad_extent_of(&surface);
    REQUIRE(surface.corner_count % 3 == 0 && ad_length_in_spans(&extent, span_m) >= 1);
    free(surface.corners);
    return AD_OK;
}

// The pieces are force.dat and snappyHexMesh's log.
static ad_status read_solver_logs(ad_error *error) {
    const ad_cfd_case cfd = {.folder = "case", .last_iteration = 1000};
    const ad_case_forces forces = ad_case_read_forces(&cfd, 0);
    return forces.iteration > 0 && ad_case_count_cells(&cfd) > 0
               ? AD_OK
               : AD_FAIL(error, AD_BAD_INPUT, "no forces or no cells");
}

const fuzz_reader fuzz_readers[] = {
    {"table", parse_table}, {"vtk", parse_vtk},         {"field", load_field},
    {"stl", load_stl},      {"logs", read_solver_logs}, {},
};
