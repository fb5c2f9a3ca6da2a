#include "files/cfd_case.h"

#include "core/error.h"
#include "files/decimal.h"
#include "files/embedded.h"
#include "files/stl.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { FORCE_WINDOW = 10 };

#define FLIGHT_TITLE "// aerodock cfd case, format 1."
#define FOAM_HEADER "FoamFile { version 2.0; format ascii; class %s; object %s; }\n"

// What OpenFOAM adds to a case: iterations, ranks, logs and samples.
static const char solution_names[] = "@([1-9]*([0-9])|processor+([0-9])|postProcessing|"
                                     "log.@(blockMesh|snappyHexMesh|decomposePar|rhoSimpleFoam|"
                                     "changeDictionary|reconstructPar|postProcess))";

// Calls `visit` on the path of each of the folder's entries that matches `pattern`.
static ad_status for_matches(const char *folder, const char *pattern,
                             ad_status (*visit)(const char *path, ad_error *error),
                             ad_error *error) {
    DIR *entries = opendir(folder);
    if (!entries) {
        return AD_FAIL(error, AD_FAILED, "cannot read %s: %m", folder);
    }
    ad_status status = AD_OK;
    for (const struct dirent *entry; status == AD_OK && (entry = readdir(entries));) {
        char path[PATH_MAX];
        if (fnmatch(pattern, entry->d_name, FNM_EXTMATCH) == 0) {
            status = ad_join_path(path, folder, entry->d_name, error);
            status = status == AD_OK ? visit(path, error) : status;
        }
    }
    closedir(entries);
    return status;
}

static int remove_entry(const char *path, [[maybe_unused]] const struct stat *info,
                        [[maybe_unused]] int type, [[maybe_unused]] struct FTW *at) {
    return remove(path);
}

static ad_status remove_tree(const char *path, ad_error *error) {
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0
               ? AD_OK
               : AD_FAIL(error, AD_FAILED, "cannot remove %s: %m", path);
}

ad_status ad_case_remove(const ad_cfd_case *cfd, const char *pattern, ad_error *error) {
    return for_matches(cfd->folder, pattern, remove_tree, error);
}

static ad_status refuse_entry(const char *path, ad_error *error) {
    return AD_FAIL(error, AD_BAD_INPUT,
                   "%s is in the way, and is not from aerodock cfd: choose another --out", path);
}

// The file's content, or none if it cannot be read. Release it with free().
static char *read_case_file(const char *folder, const char *name) {
    char path[PATH_MAX];
    ad_bytes bytes = {};
    ad_error ignored;
    if (ad_join_path(path, folder, name, &ignored) == AD_OK) {
        ad_read_file(path, 1 << 26, &bytes, &ignored);
    }
    return bytes.data;
}

static ad_status check_free(const char *folder, bool replace, ad_error *error) {
    char *flight = read_case_file(folder, "flight");
    const bool ours = flight && strncmp(flight, FLIGHT_TITLE, strlen(FLIGHT_TITLE)) == 0;
    free(flight);
    if (ours) {
        return replace ? AD_OK
                       : AD_FAIL(error, AD_BAD_INPUT,
                                 "%s already holds a case: add --force to replace it", folder);
    }
    char field[PATH_MAX];
    AD_TRY(ad_join_path(field, folder, "field.csv", error));
    AD_TRY(ad_check_replace(field, replace, error));
    AD_TRY(for_matches(folder, "@(flight|0|constant|system)", refuse_entry, error));
    return for_matches(folder, solution_names, refuse_entry, error);
}

ad_status ad_case_claim(const char *folder, bool replace, int *handle, ad_error *error) {
    char path[PATH_MAX];
    AD_TRY(ad_check_writable_in(folder, "flight", error));
    AD_TRY(ad_join_path(path, folder, "flight", error));
    AD_TRY(ad_make_folders_above(path, error));
    *handle = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (*handle < 0) {
        return AD_FAIL(error, AD_FAILED, "cannot open %s: %m", folder);
    }
    const ad_status status =
        flock(*handle, LOCK_EX | LOCK_NB) == 0
            ? check_free(folder, replace, error)
            : AD_FAIL(error, AD_BAD_INPUT, "another aerodock cfd is working in %s", folder);
    if (status != AD_OK) {
        close(*handle);
    }
    return status;
}

static void put_box(FILE *stream, const char *name, const float low[3], const float high[3]) {
    fprintf(stream, "%sMin (%g %g %g);\n%sMax (%g %g %g);\n", name, low[0], low[1], low[2], name,
            high[0], high[1], high[2]);
}

// Boxes of ever finer cells follow the wake from the wing to the end of what is sampled. They
// allow for the pair's descent and for a degree of tilt either way.
static void put_mesh(FILE *stream, const ad_cfd_case *cfd) {
    const ad_surface_extent extent = ad_extent_of(&cfd->surface);
    const float b = cfd->cruise.span_m, cell = 0.4f * b;
    const int stretch = ad_length_in_spans(&extent, b);
    const float l = b * (float)stretch, end = -3.9f * l;
    const float *tip = extent.tip, under = fminf(tip[2], 0), over = fmaxf(tip[2], 0);
    fprintf(stream, "\n// The mesh, in metres\naft %g;\nfront %g;\nbottom %g;\ntop %g;\n",
            -16 * cell * (float)stretch, 8 * cell * (float)stretch, -8 * cell, 8 * cell);
    fprintf(stream, "baseCells (%.0f %.0f %.0f);\n", 24 * cfd->fineness * (float)stretch,
            8 * cfd->fineness, 16 * cfd->fineness);
    fprintf(stream, "inAir (%g %g %g);\n", 2.137f * l, 1.913f * b, 1.771f * b);
    // Each level reaches nearly two of its own cells farther from the skin than the next finer one.
    float reach = 0;
    for (int level = 7; level >= 4; level--) {
        reach += 1.8f * ldexpf(cell / cfd->fineness, -level);
        fprintf(stream, "within%d %g;\n", level, reach);
    }
    put_box(stream, "sampled", (float[]){end - 0.3f * l, -b, -0.8f * b},
            (float[]){1.1f * l, 1.1f * b, 0.8f * b});
    put_box(stream, "sheet", (float[]){end, -b, under - 0.25f * b},
            (float[]){extent.high[0] + 0.15f * b, 0.75f * b, over + 0.2f * b});
    put_box(stream, "rollUp", (float[]){end, 0.25f * b, under - 0.1f * b},
            (float[]){0.1f * b, 0.6f * b, over + 0.1f * b});
    put_box(stream, "core", (float[]){end, 0.425f * b, tip[2] - 0.05f * b},
            (float[]){tip[0] + 0.05f * b, 0.525f * b, tip[2] + 0.05f * b});
}

static void put_inflow(FILE *stream, const ad_cfd_case *cfd) {
    const double speed = cfd->cruise.speed_mps, tilt = cfd->tilt_rad;
    fprintf(stream, "(%.9g 0 %.9g);", -speed * cos(tilt), speed * sin(tilt));
}

static void put_air(FILE *stream, const ad_cfd_case *cfd) {
    const ad_air air = cfd->cruise.air;
    const double speed = cfd->cruise.speed_mps;
    // Calm air: a turbulence of 0.1%, whose eddy viscosity is ten times the air's own.
    const double energy = 1.5 * pow(0.001 * speed, 2), viscosity = 1.6e-5 / air.density_kgpm3;
    fprintf(stream,
            "\n// The air, in SI units. The inflow is tilted by %.4f degrees to trim lift.\n",
            cfd->tilt_rad * 180 / M_PI);
    fputs("inflow ", stream);
    put_inflow(stream, cfd);
    fprintf(stream, "\npressure %.7g;\ntemperature %.7g;\n", air.pressure_pa, air.temperature_k);
    fprintf(stream, "turbulentEnergy %g;\ndissipation %g;\n", energy,
            0.09 * energy * energy / (10 * viscosity));
}

ad_status ad_case_open(const ad_cfd_case *cfd, const char *name, ad_output *output,
                       ad_error *error) {
    char path[PATH_MAX];
    AD_TRY(ad_join_path(path, cfd->folder, name, error));
    return ad_output_open(output, path, error);
}

ad_status ad_case_write_trim(const ad_cfd_case *cfd, ad_error *error) {
    ad_output output;
    AD_TRY(ad_case_open(cfd, "system/changeDictionaryDict", &output, error));
    fprintf(output.stream, FOAM_HEADER "U { boundaryField { far { freestreamValue uniform ",
            "dictionary", "changeDictionaryDict");
    put_inflow(output.stream, cfd);
    fputs(" } } }\n", output.stream);
    return ad_output_commit(&output, error);
}

ad_status ad_case_write_flight(const ad_cfd_case *cfd, ad_error *error) {
    ad_output output;
    AD_TRY(ad_case_open(cfd, "flight", &output, error));
    fprintf(output.stream, FLIGHT_TITLE " Its dictionaries take their figures from here.\n");
    fprintf(output.stream, "lastIteration %d;\nprocesses %d;\n", cfd->last_iteration,
            cfd->processes);
    put_air(output.stream, cfd);
    put_mesh(output.stream, cfd);
    return ad_output_commit(&output, error);
}

// OpenFOAM's layout: fields in 0, properties in constant, and the rest in system.
static ad_status write_dictionary(const ad_cfd_case *cfd, const ad_embedded *file,
                                  ad_error *error) {
    const char *name = strchr(file->name, '/') + 1;
    const bool is_field = strstr(file->data, "\ninternalField");
    const char *kind = !is_field      ? "dictionary"
                       : *name == 'U' ? "volVectorField"
                                      : "volScalarField";
    char relative[NAME_MAX];
    snprintf(relative, sizeof relative, "%s/%s",
             is_field                     ? "0"
             : strstr(name, "Properties") ? "constant"
                                          : "system",
             name);
    ad_output output;
    AD_TRY(ad_case_open(cfd, relative, &output, error));
    fprintf(output.stream, FOAM_HEADER "%s\n%s", kind, name,
            strchr(file->data, '$') ? "#include \"../flight\"\n" : "", file->data);
    return ad_output_commit(&output, error);
}

// Fields that OpenFOAM put beside the initial ones belong to the earlier mesh.
static ad_status remove_unless_ours(const char *path, ad_error *error) {
    char name[PATH_MAX];
    AD_TRY(ad_join_path(name, "openfoam", strrchr(path, '/') + 1, error));
    return ad_find_embedded(name) ? AD_OK : remove_tree(path, error);
}

ad_status ad_case_write(const ad_cfd_case *cfd, ad_error *error) {
    AD_TRY(ad_case_write_flight(cfd, error));
    AD_TRY(ad_case_remove(cfd, solution_names, error));
    for (const ad_embedded *file = ad_embedded_files; file->name; file++) {
        if (fnmatch("openfoam/*", file->name, 0) == 0) {
            AD_TRY(write_dictionary(cfd, file, error));
        }
    }
    char path[PATH_MAX];
    AD_TRY(ad_join_path(path, cfd->folder, "0", error));
    AD_TRY(for_matches(path, "[!.]*", remove_unless_ours, error));
    AD_TRY(ad_join_path(path, cfd->folder, "constant", error));
    AD_TRY(for_matches(path, "polyMesh", remove_tree, error));
    AD_TRY(ad_join_path(path, cfd->folder, "constant/triSurface/carrier.stl", error));
    return ad_stl_save(path, &cfd->surface, error);
}

// A line begins with the iteration and the total force, which some versions put in brackets.
static bool scan_force(const char *line, double numbers[4]) {
    for (int k = 0; k < 4; k++) {
        const char *start = line + strspn(line, " \t(");
        line = ad_scan_decimal(start, &numbers[k]);
        if (line == start) {
            return false;
        }
    }
    return true;
}

ad_case_forces ad_case_read_forces(const ad_cfd_case *cfd, int first_iteration) {
    char name[NAME_MAX];
    snprintf(name, sizeof name, "postProcessing/forces/%d/force.dat", first_iteration);
    char *text = read_case_file(cfd->folder, name);
    const ad_axes to_wind = ad_nose_up(cfd->tilt_rad);
    float recent[FORCE_WINDOW][3];
    ad_case_forces forces = {};
    int count = 0;
    for (const char *line = text; line && strchr(line, '\n'); line = strchr(line, '\n') + 1) {
        double numbers[4];
        if (scan_force(line, numbers) && numbers[0] > 0 && numbers[0] <= cfd->last_iteration) {
            float *force = recent[count++ % FORCE_WINDOW];
            for (int k = 0; k < 3; k++) {
                force[k] = 2 * (float)numbers[k + 1];
            }
            ad_turn(&to_wind, force);
            forces.iteration = (int)numbers[0];
        }
    }
    free(text);
    count = count < FORCE_WINDOW ? count : FORCE_WINDOW;
    for (int i = 0; i < count; i++) {
        forces.lift_n += recent[i][2] / (float)count;
        forces.drag_n -= recent[i][0] / (float)count;
        for (int j = 0; j < i; j++) {
            forces.lift_range_n = fmaxf(forces.lift_range_n, fabsf(recent[i][2] - recent[j][2]));
        }
    }
    return forces;
}

long ad_case_count_cells(const ad_cfd_case *cfd) {
    static const char label[] = "Snapped mesh : cells:";
    char *log = read_case_file(cfd->folder, "log.snappyHexMesh");
    const char *found = log ? strstr(log, label) : nullptr;
    const long count = found ? strtol(found + strlen(label), nullptr, 10) : 0;
    free(log);
    return count;
}
