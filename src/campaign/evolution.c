#include "campaign/evolution.h"

#include "math/random.h"

#include <math.h>

enum { PARENTS = AD_OFFSPRING / 2 };

// Dimensions that hardly matter would otherwise spread far beyond the cube.
static const double widest_spread = 0.25;

// Beside a cliff in the cost the step would shrink to nothing, and stop moving along the edge.
static const double least_step = 0.025;

typedef struct mutation {
    double normal[AD_MAX_DIMENSIONS], shaped[AD_MAX_DIMENSIONS];
} mutation;

static void apply_shape(const ad_evolution *search, mutation *change) {
    for (int i = 0; i < search->dimensions; i++) {
        change->shaped[i] = 0;
        for (int k = 0; k < search->dimensions; k++) {
            change->shaped[i] += search->shape[i][k] * change->normal[k];
        }
    }
}

static mutation mutation_of(const ad_evolution *search, int index) {
    const random_key key = episode_keys(search->seed, search->stream);
    mutation change = {};
    for (int i = 0; i < search->dimensions; i++) {
        change.normal[i] =
            draw_normals(key, search->generation, index * AD_MAX_DIMENSIONS + i).first;
    }
    apply_shape(search, &change);
    return change;
}

static double into_cube(double value) {
    return fmin(fmax(value, 0), 1);
}

void ad_start_evolution(ad_evolution *search, double step) {
    search->step = step;
    for (int i = 0; i < search->dimensions; i++) {
        search->shape[i][i] = 1;
    }
}

void ad_offspring(const ad_evolution *search, int index, double *point) {
    const mutation change = mutation_of(search, index);
    for (int i = 0; i < search->dimensions; i++) {
        point[i] = into_cube(search->centre[i] + search->step * change.shaped[i]);
    }
}

// Weights that fall with rank and add up to one. Returns how many parents they are worth.
static double weigh(const double costs[AD_OFFSPRING], double weights[AD_OFFSPRING]) {
    double sum = 0;
    for (int index = 0; index < AD_OFFSPRING; index++) {
        int rank = 1;
        for (int other = 0; other < AD_OFFSPRING; other++) {
            rank += costs[other] < costs[index] || (costs[other] == costs[index] && other < index);
        }
        weights[index] = fmax(0, log((PARENTS + 0.5) / rank));
        sum += weights[index];
    }
    double squares = 0;
    for (int index = 0; index < AD_OFFSPRING; index++) {
        weights[index] /= sum;
        squares += weights[index] * weights[index];
    }
    return 1 / squares;
}

// Stretches the shape along a mutation, and shrinks it evenly by as much.
static void stretch(ad_evolution *next, const ad_evolution *search, const mutation *change,
                    double rate) {
    for (int i = 0; i < search->dimensions; i++) {
        for (int k = 0; k < search->dimensions; k++) {
            next->shape[i][k] +=
                rate / 2 * (change->shaped[i] * change->normal[k] - search->shape[i][k]);
        }
    }
}

static void limit_spread(ad_evolution *search) {
    for (int i = 0; i < search->dimensions; i++) {
        double squares = 0;
        for (int k = 0; k < search->dimensions; k++) {
            squares += search->shape[i][k] * search->shape[i][k];
        }
        const double factor = fmin(1, widest_spread / (search->step * sqrt(squares)));
        for (int k = 0; k < search->dimensions; k++) {
            search->shape[i][k] *= factor;
        }
        search->centre[i] = into_cube(search->centre[i]);
    }
}

void ad_evolve(ad_evolution *search, const double costs[AD_OFFSPRING]) {
    double weights[AD_OFFSPRING];
    const double parents = weigh(costs, weights);
    const double n = search->dimensions;
    const double path_rate = (parents + 2) / (parents + n + 5);
    const double path_gain = sqrt(parents * path_rate * (2 - path_rate));
    const double rank_one_rate = 2 / ((n + 1.3) * (n + 1.3) + parents);
    const double parents_rate =
        fmin(1 - rank_one_rate, 2 * (parents + 1 / parents - 2) / ((n + 2) * (n + 2) + parents));
    ad_evolution next = *search;
    mutation path = {};
    for (int index = 0; index < AD_OFFSPRING; index++) {
        const mutation change = mutation_of(search, index);
        stretch(&next, search, &change, parents_rate * weights[index]);
        for (int i = 0; i < search->dimensions; i++) {
            next.centre[i] += search->step * weights[index] * change.shaped[i];
            path.normal[i] += path_gain * weights[index] * change.normal[i];
        }
    }
    double path_squared = 0;
    for (int i = 0; i < search->dimensions; i++) {
        next.path[i] = path.normal[i] += (1 - path_rate) * search->path[i];
        path_squared += next.path[i] * next.path[i];
    }
    apply_shape(search, &path);
    stretch(&next, search, &path, rank_one_rate);
    next.step = fmax(least_step, search->step * exp(path_rate / 2 * (path_squared / n - 1)));
    next.generation++;
    limit_spread(&next);
    *search = next;
}
