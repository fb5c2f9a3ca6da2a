// Writes the fast model's wake as solvers would export it, and expects it back.
#include "check.h"

#include "design/axes.h"
#include "files/flow_field_file.h"
#include "world/wake.h"

#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { NX = 20, NY = 21, NZ = 13, COUNT = NX * NY * NZ, CELLS = (NX - 1) * (NY - 1) * (NZ - 1) };
static const float speed_mps = 161, corner_m[3] = {-150, -40, -30}, step_m[3] = {10, 4, 5};
static ad_wake wake;

// With the freestream, at a place in the grid.
static ad_flow_point air_at(int index, float shift, int fewer) {
    const int steps[3] = {index % (NX - fewer), index / (NX - fewer) % (NY - fewer),
                          index / (NX - fewer) / (NY - fewer)};
    ad_flow_point point;
    for (int k = 0; k < 3; k++) {
        point.position_m[k] = corner_m[k] + ((float)steps[k] + shift) * step_m[k];
    }
    const vec3 v = wake_velocity(&wake, vec3_splat(point.position_m));
    memcpy(point.velocity_mps, (float[]){v.x - speed_mps, v.y, v.z}, sizeof point.velocity_mps);
    return point;
}

typedef struct loaded {
    ad_flow_field field;
    ad_error error;
} loaded;

static FILE *new_file(void) {
    return fdopen(memfd_create("field", 0), "w");
}

static loaded load(FILE *file, ad_flow_field_options options) {
    char path[32];
    fflush(file);
    snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file));
    loaded got = {};
    options.span_m = 40;
    options.speed_mps = speed_mps;
    const ad_status status = ad_flow_field_load(path, &options, &got.field, &got.error);
    assert_int_equal(status, *got.error.message ? AD_BAD_INPUT : AD_OK);
    fclose(file);
    return got;
}

#define NOTHING_STATED ((ad_flow_field_options){})

static void expect_wake(loaded got, size_t count, size_t unknown, float tolerance_mps) {
    assert_string_equal(got.error.message, "");
    assert_int_equal(got.field.count, count);
    assert_int_equal(got.field.unknown_count, unknown);
    for (size_t i = 0; i < count; i++) {
        const ad_flow_point *point = &got.field.points[i];
        const vec3 v = wake_velocity(&wake, vec3_splat(point->position_m));
        // Near the airframe the air changes too fast for a position's rounding.
        if (ad_flow_is_known(point) && fabsf(point->position_m[0]) > 28) {
            assert_near(norm(sub(v, vec3_splat(point->velocity_mps))), 0, tolerance_mps);
        }
    }
    free(got.field.points);
}

static void expect_refusal(loaded got, const char *cause) {
    if (!strstr(got.error.message, cause)) {
        fail_msg("'%s' lacks '%s'", got.error.message, cause);
    }
}

// How a table differs from the carrier's frame. Zero is the plain case.
typedef struct export {
    const char *header, *row, *axes;
    float tilt_rad, per_metre, per_mps, shift_m[3], added_mps;
    bool (*edit)(ad_flow_point *point); // false leaves the point out
} export;

static FILE *table_of(export how) {
    FILE *file = new_file();
    ad_axes axes, back;
    assert_int_equal(ad_parse_axes(how.axes ? how.axes : "forward,left,up", &axes, nullptr), AD_OK);
    for (int i = 0; i < 9; i++) {
        back.rows[i / 3][i % 3] = axes.rows[i % 3][i / 3];
    }
    const ad_axes tilt = ad_nose_up(-how.tilt_rad);
    fprintf(file, "%s\n", how.header ? how.header : "x,y,z,u,v,w");
    for (int i = 0; i < COUNT; i++) {
        ad_flow_point point = air_at(i * 101 % COUNT, 0, 0); // in no order
        if (how.edit && !how.edit(&point)) {
            continue;
        }
        point.velocity_mps[0] += how.added_mps;
        float *p = point.position_m, *v = point.velocity_mps;
        for (int side = 0; side < 2; side++) {
            ad_turn(&tilt, side ? v : p);
            ad_turn(&back, side ? v : p);
        }
        for (int k = 0; k < 3; k++) {
            p[k] = (p[k] + how.shift_m[k]) * (how.per_metre > 0 ? how.per_metre : 1);
            v[k] *= how.per_mps > 0 ? how.per_mps : 1;
        }
        fprintf(file, how.row ? how.row : "%g,%g,%g,%g,%g,%g\n", p[0], p[1], p[2], v[0], v[1],
                v[2]);
    }
    return file;
}

TEST(each_program_s_columns_are_known) {
    static const export exports[] = {
        {.header = "x,y,z,U_0,U_1,U_2"},
        {"# U  POINT_DATA 5460\n# x y z  U_x U_y U_z", .row = "%g %g %g %g %g %g\n"},
        {"\"p\",\"U:0\",\"U:1\",\"U:2\",\"Points:0\",\"Points:1\",\"Points:2\"",
         .row = "7,%4$g,%5$g,%6$g,%1$g,%2$g,%3$g\n"},
        {"nodenumber,    x-coordinate,    y-coordinate,    z-coordinate,      x-velocity,"
         "      y-velocity,      z-velocity,    x-coordinate",
         .row = "         1,%1$16.9E,%2$16.9E,%3$16.9E,%4$16.9E,%5$16.9E,%6$16.9E,%1$16.9E\n"},
        {"[Name]\nVolume 1\n\n[Data]\nX [ mm ], Y [ mm ], Z [ mm ], Velocity u [ m s^-1 ], "
         "Velocity v [ m s^-1 ], Velocity w [ m s^-1 ]",
         .per_metre = 1000},
        {.header = "X (m),Y (m),Z (m),Velocity[i] (m/s),Velocity[j] (m/s),Velocity[k] (m/s)"},
        {"x_ft,y_ft,z_ft,u (km/h),v,w", .per_metre = 1 / 0.3048f, .per_mps = 3.6f},
    };
    for (size_t i = 0; i < sizeof exports / sizeof *exports; i++) {
        expect_wake(load(table_of(exports[i]), NOTHING_STATED), COUNT, 0, 0.03f);
    }
}

static bool left_only(ad_flow_point *point) {
    return point->position_m[1] >= 0;
}

static bool mostly_right(ad_flow_point *point) {
    return point->position_m[1] <= 8;
}

TEST(axes_and_half_models_are_found_from_the_flow) {
    static const char *const frames[] = {"aft,right,up",    "forward,right,down",
                                         "aft,up,left",     "left,aft,up",
                                         "left,up,forward", "down,forward,right"};
    for (size_t i = 0; i < sizeof frames / sizeof *frames; i++) {
        for (int part = 0; part < 3; part++) {
            const export how = {.axes = frames[i],
                                .edit = part == 1 ? left_only
                                        : part    ? mostly_right
                                                  : nullptr};
            const loaded got = load(table_of(how), NOTHING_STATED);
            assert_string_equal(got.field.axes, frames[i]);
            assert_int_equal(got.field.mirrored, part > 0);
            assert_near(got.field.freestream_mps, speed_mps, 0.03);
            expect_wake(got, COUNT, 0, 0.03f);
        }
    }
}

static bool wake_only(ad_flow_point *point) {
    return point->position_m[0] < -35;
}

TEST(a_tilted_inflow_is_turned_away) {
    const export tilted = {.tilt_rad = 0.05f}, behind = {.tilt_rad = 0.05f, .edit = wake_only};
    const loaded got = load(table_of(tilted), NOTHING_STATED);
    assert_near(got.field.tilt_deg, 2.865, 0.06);
    expect_wake(got, COUNT, 0, 0.5f);
    expect_refusal(load(table_of(behind), NOTHING_STATED), "downwash or a tilted inflow");
    const ad_flow_field_options stated = {.freestream = "-160.79879,0,8.04665"};
    expect_wake(load(table_of(behind), stated), 12 * NY * NZ, 0, 0.01f);
}

static bool slice_only(ad_flow_point *point) {
    return point->position_m[1] == 0;
}

static bool no_wake(ad_flow_point *point) {
    point->velocity_mps[1] = point->velocity_mps[2] = 0;
    return true;
}

TEST(what_is_in_doubt_is_refused_until_it_is_stated) {
    static const struct {
        export how;
        const char *cause;
        ad_flow_field_options cure;
    } cases[] = {
        {{.added_mps = 161}, "no plain freestream", {.axes = "forward,left,up", .freestream = "0"}},
        {{.per_metre = 1000}, "--length-unit", {.unit = "mm"}},
        {{.shift_m = {-25, 0, 0}}, "behind the origin", {.origin = "-25,0,0"}},
        {{.shift_m = {0, 14, 0}}, "--origin", {.origin = "0, 14, 0"}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        expect_refusal(load(table_of(cases[i].how), NOTHING_STATED), cases[i].cause);
        expect_wake(load(table_of(cases[i].how), cases[i].cure), COUNT, 0, 0.03f);
    }
}

TEST(a_field_that_cannot_be_right_is_refused) {
    static const struct {
        export how;
        const char *cause;
        ad_flow_field_options stated;
    } cases[] = {
        {{.edit = slice_only}, "a slice", {}},
        {{.edit = no_wake}, "which way is up", {}},
        {{.per_mps = 3.6f}, "the carrier flies at 161", {}},
        {{.added_mps = 161}, "axes are in doubt", {.freestream = "0"}},
        {{.row = "%g,%g,%g,%g,%g\n"}, ":2: the row ends before column 'w'", {}},
        {{.row = "nan,%g,%g,%g,%g,%g\n"}, ":2: 'nan' under 'x' is not a position", {}},
        {{.header = "x (yd),y,z,u,v,w"}, "the unit 'yd'", {}},
        {{}, "what --axes calls aft", {.axes = "aft,right,up"}},
        {{}, "does not move down", {.axes = "forward,right,down"}},
        {{}, "one each of", {.axes = "forward,aft,up"}},
        {{}, "most of the air moves at 161", {.freestream = "120"}},
        {{}, "most of the air moves at 161", {.axes = "forward,left,up", .freestream = "0"}},
        {{}, "neither a speed", {.freestream = "161,1"}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        expect_refusal(load(table_of(cases[i].how), cases[i].stated), cases[i].cause);
    }
}

// Each mark for a missing value gets a row of points, and the last gets a side of the box.
static bool with_gaps(ad_flow_point *point) {
    static const float marks[] = {NAN, INFINITY, -1e30f, -999, 0};
    const int row = (int)(point->position_m[0] + 150) / 10;
    const bool in_row = row < 4 && point->position_m[2] == 0;
    for (int k = 0; k < 3 && (in_row || point->position_m[1] < -22); k++) {
        point->velocity_mps[k] = marks[in_row ? row : 4];
    }
    return true;
}

TEST(missing_velocities_stay_unknown) {
    expect_wake(load(table_of((export){.edit = with_gaps}), NOTHING_STATED), COUNT,
                5 * NX * NZ + 4 * (NY - 5), 0.03f);
    FILE *file =
        table_of((export){"x,y,z,u,v,w,vtkValidPointMask", .row = "%g,%g,%g,%g,%g,%g,1\n"});
    fputs("-100,1,1,-161,0,0,0\n-100,2,1,-161,,0,1\n", file);
    expect_wake(load(file, NOTHING_STATED), COUNT + 2, 2, 0.03f);
}

static void put_value(FILE *file, bool binary, bool as_int, float value) {
    uint32_t bits = (uint32_t)(int)value;
    if (!as_int) {
        memcpy(&bits, &value, sizeof bits);
    }
    if (binary) {
        fwrite(&(uint32_t){htobe32(bits)}, sizeof bits, 1, file);
    } else {
        fprintf(file, "%.9g ", value);
    }
}

static void put_vectors(FILE *file, bool binary, bool velocities, bool cells) {
    for (int i = 0; i < 3 * (cells ? CELLS : COUNT); i++) {
        const ad_flow_point point = air_at(i / 3, cells ? 0.5f : 0, cells);
        put_value(file, binary, false, (velocities ? point.velocity_mps : point.position_m)[i % 3]);
    }
}

static void put_voxels(FILE *file, bool binary, bool offsets) {
    fprintf(file, "\nCELLS %d %d\n%s", CELLS + offsets, (9 - offsets) * CELLS,
            offsets ? "OFFSETS vtktypeint32\n" : "");
    for (int i = 0; offsets && i <= CELLS; i++) {
        put_value(file, binary, true, 8 * (float)i);
    }
    fputs(offsets ? "\nCONNECTIVITY vtktypeint32\n" : "", file);
    for (int i = 0; i < CELLS; i++) {
        const int row = i / (NX - 1), first = i + row + row / (NY - 1) * NX;
        for (int c = offsets ? 0 : -1; c < 8; c++) {
            const int point = first + c % 2 + c / 2 % 2 * NX + c / 4 * NX * NY;
            put_value(file, binary, true, c < 0 ? 8 : (float)point);
        }
    }
}

enum { IMAGE, RECTILINEAR, STRUCTURED, UNSTRUCTURED, WITH_OFFSETS, KINDS };

static FILE *vtk_of(int kind, bool binary, bool cells, const char *name) {
    static const char *const kinds[] = {"STRUCTURED_POINTS", "RECTILINEAR_GRID", "STRUCTURED_GRID",
                                        "UNSTRUCTURED_GRID", "UNSTRUCTURED_GRID"};
    static const int sizes[] = {NX, NY, NZ};
    FILE *file = new_file();
    fprintf(
        file,
        "# vtk DataFile Version 4.2\n\n%s\nDATASET %s\nFIELD FieldData 1\nPath 1 1 string\n%s\n",
        binary ? "BINARY" : "ASCII", kinds[kind],
        binary ? "\xc3"
                 "a b"
               : "a%20b");
    if (kind < UNSTRUCTURED) {
        fprintf(file, "DIMENSIONS %d %d %d\n", NX, NY, NZ);
    }
    fputs(kind == IMAGE ? "ORIGIN -150 -40 -30\nSPACING 10 4 5\n" : "", file);
    for (int k = 0; k < 3 && kind == RECTILINEAR; k++) {
        fprintf(file, "\n%c_COORDINATES %d float\n", 'X' + k, sizes[k]);
        for (int i = 0; i < sizes[k]; i++) {
            put_value(file, binary, false, corner_m[k] + (float)i * step_m[k]);
        }
    }
    if (kind >= STRUCTURED) {
        fprintf(file, "POINTS %d float\n", COUNT);
        put_vectors(file, binary, false, false);
    }
    if (kind >= UNSTRUCTURED) {
        put_voxels(file, binary, kind == WITH_OFFSETS);
    }
    const int count = cells ? CELLS : COUNT;
    fprintf(file, "\n%s_DATA %d\nVECTORS vorticity float\n", cells ? "CELL" : "POINT", count);
    put_vectors(file, binary, false, cells);
    fprintf(file, "\nMETADATA\nCOMPONENT_NAMES\na\n\n\nINFORMATION 0\n\nFIELD f 1\n%s 3 %d float\n",
            name, count);
    put_vectors(file, binary, true, cells);
    return file;
}

TEST(every_kind_of_legacy_vtk_is_read) {
    for (int i = 0; i < 4 * KINDS; i++) {
        expect_wake(load(vtk_of(i / 4, i & 1, i & 2, "U"), NOTHING_STATED), i & 2 ? CELLS : COUNT,
                    0, 0.03f);
    }
    expect_refusal(load(vtk_of(IMAGE, true, false, "B"), NOTHING_STATED), "vectors: vorticity, B");
}

TEST(a_vtk_file_cut_short_is_refused) {
    for (int i = 0; i < 24; i++) {
        FILE *file = vtk_of(WITH_OFFSETS, i % 2, true, "U");
        fflush(file);
        assert_int_equal(ftruncate(fileno(file), 40 + ftell(file) * i * i / 600), 0);
        expect_refusal(load(file, NOTHING_STATED), "/proc/self/fd/");
    }
}

int main(void) {
    wake = ad_wake_of(ad_carrier_shape_of(40, NAN, NAN, NAN), 65000, speed_mps,
                      ad_standard_air(6000), (ad_wake_settings){AD_CORE_BURNHAM_HALLOCK, NAN, NAN});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_program_s_columns_are_known),
        cmocka_unit_test(axes_and_half_models_are_found_from_the_flow),
        cmocka_unit_test(a_tilted_inflow_is_turned_away),
        cmocka_unit_test(what_is_in_doubt_is_refused_until_it_is_stated),
        cmocka_unit_test(a_field_that_cannot_be_right_is_refused),
        cmocka_unit_test(missing_velocities_stay_unknown),
        cmocka_unit_test(every_kind_of_legacy_vtk_is_read),
        cmocka_unit_test(a_vtk_file_cut_short_is_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
