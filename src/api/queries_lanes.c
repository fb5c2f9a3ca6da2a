#include "api/queries.h"
#include "mission/episode.h"

// Three columns of up to AD_LANES rows, from `first`. Lanes past `count` repeat the last row.
static vec3 gather(const float *rows, size_t width, size_t first, size_t count) {
    vec3 lanes = vec3_zero();
    for (size_t lane = 0; lane < AD_LANES; lane++) {
        const float *row = &rows[(first + lane < count ? first + lane : count - 1) * width];
        lanes = (vec3){with_lane(lanes.x, lane, row[0]), with_lane(lanes.y, lane, row[1]),
                       with_lane(lanes.z, lane, row[2])};
    }
    return lanes;
}

static void scatter(const real *columns, int width, size_t first, size_t count, float *rows) {
    for (size_t lane = 0; lane < AD_LANES && first + lane < count; lane++) {
        read_lane(columns, width, lane, &rows[(first + lane) * width]);
    }
}

static void clearances(const ad_recovery_model *model, const float *points_m, size_t count,
                       float *clearances_m) {
    for (size_t first = 0; first < count; first += AD_LANES) {
        const vec3 point = gather(points_m, 3, first, count);
        const real from_hazard = prism_proximity(&model->hazard, point, splat(INFINITY)).clearance;
        const real clearance =
            pick(is_finite(dot(point, point)),
                 least_clearance(&model->obstacles, point, from_hazard), splat(NAN));
        scatter(&clearance, 1, first, count, clearances_m);
    }
}

static void decisions(const ad_policy *policy, const float *errors, size_t count, float *actions,
                      float *gains_per_s) {
    const ad_policy_interface *interface = &policy->interface;
    for (size_t first = 0; first < count; first += AD_LANES) {
        const docking_error error = {gather(errors, AD_POLICY_STATES, first, count),
                                     gather(errors + 3, AD_POLICY_STATES, first, count)};
        real decided[AD_AXIS_GAINS];
        policy_actions(policy, error, decided);
        const field_scales used =
            scaled_gains(&interface->field, scales_for_actions(interface, decided));
        const vec3 pull = used.attraction, push = used.repulsion;
        const real gains[AD_AXIS_GAINS] = {pull.x, pull.y, pull.z, push.x, push.y, push.z};
        scatter(decided, interface->action_count, first, count, actions);
        scatter(gains, AD_AXIS_GAINS, first, count, gains_per_s);
    }
}

const ad_queries AD_WIDE(ad_queries) = {clearances, decisions};
