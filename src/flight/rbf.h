// The radial basis function network that identifies the plant for RBF-PID (multirotor paper,
// eq. 24-32, with the corrections in docs/papers.md).
#ifndef AD_FLIGHT_RBF_H
#define AD_FLIGHT_RBF_H

#include "math/elementary.h"

typedef enum ad_rbf_basis {
    AD_RBF_GAUSSIAN,
    AD_RBF_THIN_PLATE,
    AD_RBF_CUBIC,
    AD_RBF_MULTIQUADRIC,
    AD_RBF_INVERSE_MULTIQUADRIC,
    AD_RBF_BASIS_COUNT,
} ad_rbf_basis;

enum { AD_RBF_INPUTS = 3, AD_RBF_NODES = 6 };

// A node's parameters: its centre, then these.
enum { AD_RBF_WIDTH = AD_RBF_INPUTS, AD_RBF_WEIGHT, AD_RBF_PARAMETERS };

typedef struct ad_rbf {
    int basis;
    float learning_rate; // eta_0
    float momentum[2];   // alpha_0 and beta_0
} ad_rbf;

typedef struct rbf_values {
    real of[AD_RBF_NODES][AD_RBF_PARAMETERS];
} rbf_values;

typedef struct rbf_network {
    rbf_values now, last_change, earlier_change;
} rbf_network;

typedef struct rbf_response {
    real output;         // eq. 26
    real jacobian;       // eq. 32: the output's slope along the first input
    rbf_values gradient; // its slope along each parameter
} rbf_response;

// A basis function and its slope, both against the square of |X - C| / b.
typedef struct basis_point {
    real value, slope;
} basis_point;

AD_INLINE basis_point basis_at(int basis, real squared) {
    switch (basis) {
    case AD_RBF_THIN_PLATE: {
        const float half_log2_e = 0.72134752f;
        const real log = logarithm(squared + 1e-12f);
        return (basis_point){half_log2_e * squared * log, half_log2_e * (log + 1.0f)};
    }
    case AD_RBF_CUBIC:
        return (basis_point){squared * root(squared), 1.5f * root(squared)};
    case AD_RBF_MULTIQUADRIC: // this and the next with c = 1 and k = 1/2
        return (basis_point){root(squared + 1.0f), 0.5f / root(squared + 1.0f)};
    case AD_RBF_INVERSE_MULTIQUADRIC: {
        const real value = 1.0f / root(squared + 1.0f);
        return (basis_point){value, -0.5f * value * value * value};
    }
    default: { // eq. 27
        const real value = exponential(-0.5f * squared);
        return (basis_point){value, -0.5f * value};
    }
    }
}

// Centres one unit either way along each input, and no output yet.
static inline void rbf_reset(rbf_network *network) {
    *network = (rbf_network){0};
    for (int node = 0; node < AD_RBF_NODES; node++) {
        network->now.of[node][node / 2] = splat(node % 2 ? -1 : 1);
        network->now.of[node][AD_RBF_WIDTH] = splat(2);
    }
}

static inline void rbf_respond(int basis, const rbf_values *parameters,
                               const real input[AD_RBF_INPUTS], rbf_response *response) {
    real output = splat(0), jacobian = splat(0);
    for (int node = 0; node < AD_RBF_NODES; node++) {
        const real *own = parameters->of[node];
        real *gradient = response->gradient.of[node];
        const real per_width = 1.0f / own[AD_RBF_WIDTH];
        const real away[AD_RBF_INPUTS] = {(input[0] - own[0]) * per_width,
                                          (input[1] - own[1]) * per_width,
                                          (input[2] - own[2]) * per_width};
        const real squared = square(away[0]) + square(away[1]) + square(away[2]);
        const basis_point h = basis_at(basis, squared);
        const real pull = -2.0f * own[AD_RBF_WEIGHT] * h.slope * per_width;
#pragma GCC unroll 3
        for (int i = 0; i < AD_RBF_INPUTS; i++) {
            gradient[i] = pull * away[i]; // eq. 31
        }
        gradient[AD_RBF_WIDTH] = pull * squared; // eq. 30
        gradient[AD_RBF_WEIGHT] = h.value;       // eq. 29
        output += own[AD_RBF_WEIGHT] * h.value;
        jacobian -= gradient[0];
    }
    response->output = output;
    response->jacobian = jacobian;
}

// One step of eq. 29-31 towards `target`. The step is divided by the gradient's squared length, so
// that one learning rate is stable for every basis, the unbounded ones included.
static inline void rbf_learn(const ad_rbf *rbf, rbf_network *network, const rbf_response *response,
                             real target) {
    real length2 = splat(1);
    for (int node = 0; node < AD_RBF_NODES; node++) {
        const real *g = response->gradient.of[node];
        length2 += (square(g[0]) + square(g[1])) + (square(g[2]) + square(g[3])) + square(g[4]);
    }
    const real step = rbf->learning_rate * (target - response->output) / length2;
    for (int node = 0; node < AD_RBF_NODES; node++) {
        real *own = network->now.of[node];
        real *last = network->last_change.of[node];
        real *earlier = network->earlier_change.of[node];
#pragma GCC unroll 5
        for (int i = 0; i < AD_RBF_PARAMETERS; i++) {
            const real change = step * response->gradient.of[node][i] + rbf->momentum[0] * last[i] +
                                rbf->momentum[1] * earlier[i];
            earlier[i] = last[i];
            last[i] = change;
            own[i] += change;
        }
        own[AD_RBF_WIDTH] = greater(splat(0.5f), own[AD_RBF_WIDTH]);
    }
}

#endif
