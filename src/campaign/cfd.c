#include "campaign/cfd.h"

#include "campaign/openfoam.h"
#include "design/field_circulation.h"
#include "files/cfd_samples.h"
#include "files/file.h"
#include "files/flow_field_file.h"

#include <omp.h>
#include <stdlib.h>
#include <unistd.h>

// In iterations on the standard mesh. The solver runs a ROUND at a time, and a change
// at the wing takes WASH_OUT to cross the wake.
enum { ROUND = 40, WASH_OUT = 120, USUAL_TOTAL = 2 * ROUND + WASH_OUT, MOST = 800 };
enum { MAX_MESHES = 4 };

static const float max_mach = 0.7f;
// Shares of the weight: how far the lift may be from it, and how much the lift may still move.
static const float lift_tolerance = 0.01f, lift_steadiness = 0.01f;
// Beyond this tilt the wake would leave its fine cells, so the carrier is turned and meshed again.
static const float max_tilt_rad = 0.0175f, max_angle_rad = 0.26f;
// Shares of the whole job, for progress.
static const double meshing_share = 0.15, solving_share = 0.8, usual_meshing_s = 10;

typedef struct job {
    ad_cfd_case *cfd;
    const ad_progress *progress;
    ad_cfd_result *result;
    int handle;
    const char *doing;   // nullptr while the solver runs
    double started_s;    // of the meshing
    int first_iteration; // of the solver's present run
    int expected_total;  // of iterations
    float pitch_rad;     // that the surface has been turned by
    float lift_per_rad;
} job;

static int scaled(const job *work, int iterations) {
    return (int)((float)iterations * fmaxf(work->cfd->fineness, 0.75f));
}

static ad_status watch(void *context, ad_error *error) {
    const job *work = context;
    const ad_cfd_case *cfd = work->cfd;
    const ad_case_forces forces = ad_case_read_forces(cfd, work->first_iteration);
    const int iteration = forces.iteration ? forces.iteration : work->first_iteration;
    // The mesher does not say how far it is, so that part goes by the clock.
    const double meshed =
        1 - exp((work->started_s - omp_get_wtime()) / (usual_meshing_s * pow(cfd->fineness, 3)));
    char note[80];
    snprintf(note, sizeof note, "iteration %d, lift %.1f%% of weight", iteration,
             100 * (forces.iteration ? forces.lift_n : work->result->lift_n) /
                 cfd->cruise.weight_n);
    return ad_report_progress(work->progress,
                              meshing_share * (iteration ? 1 : meshed) +
                                  solving_share * iteration / work->expected_total,
                              work->doing ? work->doing : note, error);
}

static ad_status run(job *work, const char *doing, int processes, const char *const *words,
                     ad_error *error) {
    work->doing = doing;
    const ad_foam_call call = {work->cfd->folder, work->handle, processes, watch, work};
    return ad_run_openfoam(&call, words, error);
}

#define WORDS(...) ((const char *const[]){__VA_ARGS__, nullptr})

static ad_status write_case(job *work, ad_error *error) {
    work->cfd->tilt_rad = 0;
    work->cfd->last_iteration = work->expected_total = scaled(work, USUAL_TOTAL);
    work->first_iteration = 0;
    work->started_s = omp_get_wtime();
    AD_TRY(ad_case_write(work->cfd, error));
    return ad_case_write_sample_points(work->cfd, error);
}

static ad_status mesh(job *work, ad_error *error) {
    AD_TRY(write_case(work, error));
    AD_TRY(run(work, "meshing", 1, WORDS("blockMesh"), error));
    AD_TRY(run(work, "meshing", 1, WORDS("snappyHexMesh", "-overwrite"), error));
    work->result->cells = ad_case_count_cells(work->cfd);
    work->cfd->last_iteration = 0;
    return work->cfd->processes > 1 ? run(work, "meshing", 1, WORDS("decomposePar"), error) : AD_OK;
}

static ad_status iterate(job *work, ad_case_forces *forces, ad_error *error) {
    ad_cfd_case *cfd = work->cfd;
    work->first_iteration = cfd->last_iteration;
    cfd->last_iteration += scaled(work, ROUND);
    work->expected_total = (int)fmax(work->expected_total, cfd->last_iteration);
    AD_TRY(ad_case_write_flight(cfd, error));
    AD_TRY(run(work, nullptr, cfd->processes, WORDS("rhoSimpleFoam"), error));
    *forces = ad_case_read_forces(cfd, work->first_iteration);
    if (forces->iteration != cfd->last_iteration || !isfinite(forces->lift_n)) {
        return AD_FAIL(error, AD_FAILED, "the solver gave no lift; see log.rhoSimpleFoam in %s",
                       cfd->folder);
    }
    work->result->iterations = forces->iteration;
    work->result->lift_n = forces->lift_n;
    work->result->drag_n = forces->drag_n;
    work->result->angle_of_attack_rad = work->pitch_rad + cfd->tilt_rad;
    return AD_OK;
}

static ad_status cannot_trim(const job *work, const char *reason, ad_error *error) {
    return AD_FAIL(error, AD_FAILED,
                   "cannot trim the carrier: %s. Lift is %.1f%% of weight at an angle of attack of "
                   "%.1f degrees. Check its mass, speed, altitude and axes, or try a finer --mesh",
                   reason, 100 * work->result->lift_n / work->cfd->cruise.weight_n,
                   work->result->angle_of_attack_rad * 180 / M_PI);
}

// Newton's method on the inflow's tilt, since lift jumps with each new mesh. It ends once the lift
// has held long enough for the wake to show it, or with `*settled` false at too great a tilt.
static ad_status trim(job *work, bool *settled, ad_error *error) {
    ad_cfd_case *cfd = work->cfd;
    const float weight_n = cfd->cruise.weight_n;
    ad_case_forces forces;
    AD_TRY(iterate(work, &forces, error));
    for (int washed_at = scaled(work, ROUND + WASH_OUT); forces.iteration < scaled(work, MOST);) {
        const float lift_n = forces.lift_n, short_n = weight_n - lift_n;
        const bool trimmed = fabsf(short_n) <= lift_tolerance * weight_n;
        // While the lift still swings by more than it is out, a correction would chase the swing.
        const float step_rad =
            !trimmed && forces.lift_range_n < fabsf(short_n) ? short_n / work->lift_per_rad : 0;
        cfd->tilt_rad += step_rad;
        *settled = trimmed && forces.lift_range_n <= lift_steadiness * weight_n &&
                   forces.iteration >= washed_at;
        if (*settled || fabsf(cfd->tilt_rad) > max_tilt_rad) {
            return AD_OK;
        }
        if (step_rad != 0) {
            AD_TRY(ad_case_write_trim(cfd, error));
            AD_TRY(run(work, "trimming", cfd->processes, WORDS("changeDictionary", "-latestTime"),
                       error));
        }
        washed_at = step_rad != 0 ? forces.iteration + scaled(work, WASH_OUT) : washed_at;
        work->expected_total = (int)fmax(work->expected_total, washed_at);
        AD_TRY(iterate(work, &forces, error));
        // After a smaller step, the solution's own drift would pass for the slope.
        if (step_rad != 0 && fabsf(short_n) > 0.1f * weight_n) {
            const float seen = (forces.lift_n - lift_n) / step_rad;
            work->lift_per_rad = fminf(fmaxf(seen, work->lift_per_rad / 2), 2 * work->lift_per_rad);
        }
    }
    return cannot_trim(work, "its lift does not settle", error);
}

static ad_status mesh_and_trim(job *work, ad_error *error) {
    for (int i = 0; i < MAX_MESHES; i++) {
        bool settled = false;
        AD_TRY(mesh(work, error));
        AD_TRY(trim(work, &settled, error));
        if (settled) {
            return AD_OK;
        }
        work->pitch_rad += work->cfd->tilt_rad;
        if (fabsf(work->pitch_rad) > max_angle_rad) {
            return cannot_trim(work, "it would need more than 15 degrees", error);
        }
        const ad_axes pitch = ad_nose_up(work->cfd->tilt_rad);
        ad_turn_surface(&work->cfd->surface, &pitch);
    }
    return cannot_trim(work, "each new mesh needs another angle", error);
}

static ad_status sample(job *work, ad_error *error) {
    if (work->cfd->processes > 1) {
        AD_TRY(run(work, "sampling", 1, WORDS("reconstructPar", "-latestTime"), error));
        AD_TRY(ad_case_remove(work->cfd, "processor+([0-9])", error));
    }
    AD_TRY(ad_case_write_sample_points(work->cfd, error));
    AD_TRY(run(work, "sampling", 1, WORDS("postProcess", "-func", "sample", "-latestTime"), error));
    return ad_case_write_field(work->cfd, work->result->field, error);
}

// Reads the field back as any other is read, and weighs its wake by Kutta and Joukowski's theorem.
static ad_status measure(const ad_cruise *cruise, ad_cfd_result *result, ad_error *error) {
    const ad_flow_field_options options = {
        .axes = "forward,left,up", .origin = "0,0,0", .span_m = cruise->span_m};
    ad_flow_field field;
    if (ad_flow_field_load(result->field, &options, &field, error) != AD_OK) {
        return AD_FAILED;
    }
    ad_field_index index = {};
    ad_measured_pair measured = {};
    ad_status status = ad_index_field(&field, &index, error);
    if (status == AD_OK && !ad_measure_pair(&index, cruise->span_m, &measured)) {
        status = AD_FAIL(error, AD_FAILED, "%s shows no pair of vortices: try a finer --mesh",
                         result->field);
    }
    free(index.boxes);
    free(field.points);
    result->pair = measured.pair;
    result->wake_lift_n = cruise->air.density_kgpm3 * cruise->speed_mps *
                          measured.pair.circulation_m2ps * measured.pair.spacing_m;
    return status;
}

static ad_status solve(job *work, ad_error *error) {
    AD_TRY(ad_join_path(work->result->field, work->cfd->folder, "field.csv", error));
    AD_TRY(mesh_and_trim(work, error));
    AD_TRY(sample(work, error));
    return measure(&work->cfd->cruise, work->result, error);
}

ad_status ad_solve_carrier(ad_cfd_case *cfd, ad_cfd_options options, const ad_progress *progress,
                           ad_cfd_result *result, ad_error *error) {
    *result = (ad_cfd_result){};
    const float mach = cfd->cruise.speed_mps / cfd->cruise.air.sound_speed_mps;
    if (mach > max_mach) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "carrier.speed_mps: Mach %.2f is over %.1f, the limit of this case, which "
                       "does not capture shocks",
                       mach, max_mach);
    }
    if (!options.write_only) {
        AD_TRY(ad_find_openfoam(cfd->processes, error));
    }
    job work = {.cfd = cfd,
                .progress = progress,
                .result = result,
                .lift_per_rad = ad_typical_lift_slope(&cfd->cruise)};
    AD_TRY(ad_case_claim(cfd->folder, options.replace, &work.handle, error));
    const ad_status status = options.write_only ? write_case(&work, error) : solve(&work, error);
    close(work.handle);
    return status;
}
