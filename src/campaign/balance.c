#include "campaign/balance.h"

#include "campaign/evolution.h"
#include "core/error.h"

#include <math.h>
#include <string.h>

// Parts that reach less far than this into each other only touch.
static const double touching_m = 1e-6;

// What movement costs beside imbalance: enough to choose among balanced layouts, and no more.
static const double movement_weight = 1e-4;

typedef struct freedom {
    int part, axis;
} freedom;

typedef struct layout {
    double centre_m[AD_MAX_PARTS][3];
} layout;

typedef struct problem {
    const ad_parts *parts;
    ad_mass_properties whole;
    layout start;
    double reach_m[AD_MAX_PARTS][3];
    freedom freedoms[AD_MAX_DIMENSIONS];
    int count;
    double heaviest_share; // of the whole mass, among the parts that move
} problem;

static double overlap_m(const problem *task, const layout *places, int a, int b) {
    double least = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        least = fmin(least, task->reach_m[a][axis] + task->reach_m[b][axis] -
                                fabs(places->centre_m[a][axis] - places->centre_m[b][axis]));
    }
    return least;
}

static double intrusion_m(const problem *task, const layout *places, int moved) {
    double sum = 0;
    for (int other = 0; other < task->parts->count; other++) {
        const ad_part *part = &task->parts->items[other];
        if (other != moved && part->ring == 1 && part->bearing_deg == 0 &&
            overlap_m(task, &task->start, moved, other) <= touching_m) {
            sum += fmax(0, overlap_m(task, places, moved, other) - touching_m);
        }
    }
    return sum;
}

static double move_m(const problem *task, const double *point, int index) {
    const freedom way = task->freedoms[index];
    return (2 * point[index] - 1) * task->parts->items[way.part].travel_m[way.axis];
}

static double cost_of(const problem *task, const double *point) {
    layout places = task->start;
    double offset_m[3];
    for (int axis = 0; axis < 3; axis++) {
        offset_m[axis] = task->whole.centre_m[axis] - task->whole.rotor_centre_m[axis];
    }
    double cost = 0;
    for (int i = 0; i < task->count; i++) {
        const freedom way = task->freedoms[i];
        const double move = move_m(task, point, i);
        places.centre_m[way.part][way.axis] += move;
        offset_m[way.axis] += move * task->parts->items[way.part].mass_kg / task->whole.mass_kg;
        cost += movement_weight * pow(task->heaviest_share * move, 2);
    }
    for (int i = 0; i < task->count; i++) {
        if (i == 0 || task->freedoms[i].part != task->freedoms[i - 1].part) {
            cost += intrusion_m(task, &places, task->freedoms[i].part);
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        cost += offset_m[axis] * offset_m[axis];
    }
    return cost;
}

static ad_status set_up(problem *task, ad_error *error) {
    for (int i = 0; i < task->parts->count; i++) {
        const ad_part *part = &task->parts->items[i];
        ad_part_reach(part, task->reach_m[i]);
        for (int axis = 0; axis < 3; axis++) {
            task->start.centre_m[i][axis] = part->position_m[axis];
            if (part->travel_m[axis] == 0) {
                continue;
            }
            if (task->count == AD_MAX_DIMENSIONS) {
                return AD_FAIL(error, AD_BAD_INPUT, "--balance takes at most %d travels in all",
                               AD_MAX_DIMENSIONS);
            }
            task->freedoms[task->count++] = (freedom){i, axis};
            task->heaviest_share = fmax(task->heaviest_share, part->mass_kg / task->whole.mass_kg);
        }
    }
    return task->count ? AD_OK
                       : AD_FAIL(error, AD_BAD_INPUT,
                                 "--balance has nothing to move: give a part a travel_x_m, "
                                 "travel_y_m or travel_z_m");
}

ad_status ad_balance_parts(ad_parts *parts, ad_error *error) {
    problem task = {.parts = parts, .whole = ad_sum_parts(parts)};
    AD_TRY(set_up(&task, error));
    ad_evolution search = {.dimensions = task.count, .seed = 1};
    double best[AD_MAX_DIMENSIONS] = {};
    for (int i = 0; i < task.count; i++) {
        best[i] = search.centre[i] = 0.5;
    }
    double least = cost_of(&task, best);
    ad_start_evolution(&search, 0.2);
    while (search.generation < 150 + 60 * task.count) {
        double costs[AD_OFFSPRING];
        for (int index = 0; index < AD_OFFSPRING; index++) {
            double point[AD_MAX_DIMENSIONS] = {};
            ad_offspring(&search, index, point);
            costs[index] = cost_of(&task, point);
            if (costs[index] < least) {
                least = costs[index];
                memcpy(best, point, sizeof best);
            }
        }
        ad_evolve(&search, costs);
    }
    for (int i = 0; i < task.count; i++) {
        const freedom way = task.freedoms[i];
        parts->items[way.part].position_m[way.axis] += move_m(&task, best, i);
    }
    return AD_OK;
}
