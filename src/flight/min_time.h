// Minimum-time guidance. Speed, heading and climb angle each ramp to a cruise, hold it and ramp
// back to the carrier's. The slowest of the three sets the time, and the others are spread over it.
// Each decision flies the last plan ahead to find how they couple, and solves all three again.
#ifndef AD_FLIGHT_MIN_TIME_H
#define AD_FLIGHT_MIN_TIME_H

#include "flight/channel.h"
#include "flight/relative_motion.h"
#include "flight/route.h"

enum { AD_PLAN_NODES = 12, AD_PARKED_PERIODS = 50 };

#define AD_STEEPEST_CUT_RAD 1.5f // across the carrier's track
#define AD_LINGERING_RAD 0.3f    // of the carrier's turn
#define AD_PARKED_REACH_S 0.15f  // of its flight: a parked UAV may swing this far

typedef struct ad_min_time {
    float period_s;
    float share; // of each control that a plan uses; the rest corrects its errors
} ad_min_time;

// For the speed, the heading and the climb angle, which serve x, y and z. It starts zeroed.
typedef struct flight_plan {
    real cruise[3], deadline[3];
    vec3 parking;
    whole parked;    // periods near there, with a zone in the way
    mask going_wide; // round all of the zones at once
} flight_plan;

// Along the carrier's track.
typedef struct plan_problem {
    vec3 position, velocity, goal;
    real end_speed;
    float curvature;
    control_channel channels[3];
} plan_problem;

AD_INLINE plan_problem pose_problem(const ad_min_time *law, const ad_pursuit *pursuit,
                                    const relative_motion *motion, vec3 goal) {
    const ad_point_mass_limits *limits = &pursuit->limits;
    const float curvature = track_curvature(pursuit);
    const real end_speed = pursuit->carrier.speed_mps * (1.0f - curvature * goal.y);
    const vec3 velocity = motion->lead_velocity;
    const real forward =
        (velocity.x + pursuit->carrier.speed_mps) / track_stretch(curvature, motion->lead.y);
    const real level = root(square(forward) + square(velocity.y));
    const float turning = __builtin_fabsf(pursuit->carrier.turn_rate_radps);
    const real cut = splat(AD_STEEPEST_CUT_RAD);
    const real climb = splat(limits->max_gamma_rad);
    return (plan_problem){
        motion->lead,
        velocity,
        goal,
        end_speed,
        curvature,
        {{root(square(level) + square(velocity.z)) - end_speed, splat(0),
          lesser(limits->min_speed_mps - end_speed, splat(-1e-3f)),
          greater(limits->max_speed_mps - end_speed, splat(1e-3f)),
          splat(law->share * limits->max_acceleration_mps2)},
         {angle_of(velocity.y, forward), splat(0), -cut, cut,
          splat(law->share * (limits->max_psi_rate_radps - turning))},
         {angle_of(velocity.z, level), splat(0), -climb, climb,
          splat(law->share * limits->max_gamma_rate_radps)}},
    };
}

// Sets each channel's distance so that, with the coupling that the plan shows, it meets its aim.
static inline void set_distances(plan_problem *problem, const flight_plan *plan, const route *way) {
    const real span_s = greater(plan->deadline[0], greater(plan->deadline[1], plan->deadline[2]));
    const real dt = span_s * (1.0f / AD_PLAN_NODES);
    real area[3] = {splat(0), splat(0), splat(0)};
    vec3 place = problem->position;
    real speeds = splat(0);
    for (int node = 0; node < AD_PLAN_NODES; node++) {
        const real time = dt * ((float)node + 0.5f);
        real values[3];
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            values[i] = value_at(&problem->channels[i], plan->cruise[i], plan->deadline[i], time);
            area[i] += values[i] * dt;
        }
        const flight_path path = {problem->end_speed + values[0], turn_of(values[2]),
                                  turn_of(values[1])};
        vec3 velocity = path_velocity(path);
        if (problem->curvature != 0) {
            const real left =
                pick(time < plan->deadline[1], place.y + 0.5f * dt * velocity.y, way->legs[1].aim);
            velocity.x *= track_stretch(problem->curvature, left) /
                          track_stretch(problem->curvature, problem->goal.y);
        }
        velocity.x -= problem->end_speed;
        place = add_scaled(place, velocity, dt);
        speeds += path.speed;
    }
    const real per_speed = (float)AD_PLAN_NODES / speeds;
    problem->channels[0].distance = area[0] + (way->legs[0].aim - place.x);
    problem->channels[1].distance = area[1] + (way->legs[1].aim - place.y) * per_speed;
    problem->channels[2].distance = area[2] + (way->legs[2].aim - place.z) * per_speed;
}

// Boxes that overlap can each send the UAV into the other, and so park it between them.
static inline void watch_for_parking(const ad_zones *keep_out, const plan_problem *problem,
                                     mask blocked, mask lanes, flight_plan *plan) {
    const real reach = AD_PARKED_REACH_S * problem->end_speed;
    const mask parked =
        blocked & none_of(plan->going_wide) & (norm(sub(problem->position, plan->parking)) < reach);
    plan->parking = pick_vec3(lanes & none_of(parked), problem->position, plan->parking);
    plan->parked =
        pick_whole(lanes, pick_whole(parked, plan->parked + 1, splat_whole(0)), plan->parked);
    const mask wide = (plan->going_wide | (plan->parked >= (int)AD_PARKED_PERIODS)) &
                      (beyond_all(keep_out, problem->position.z) < 0.0f);
    plan->going_wide = pick_whole(lanes, wide, plan->going_wide);
}

static inline route route_for(const ad_zones *keep_out, const plan_problem *problem,
                              const flight_plan *plan) {
    const real position[3] = {problem->position.x, problem->position.y, problem->position.z};
    const real velocity[3] = {problem->velocity.x, problem->velocity.y, problem->velocity.z};
    const real speed = problem->end_speed + 0.5f * problem->channels[0].value;
    route_axis triad[3];
    for (int i = 0; i < 3; i++) {
        const real per_unit = i == 0 ? splat(1) : speed;
        triad[i] = (route_axis){position[i], velocity[i], per_unit * problem->channels[i].rate,
                                per_unit * absolute(plan->cruise[i]), plan->deadline[i]};
    }
    route way = find_route(keep_out, triad, problem->goal);
    if (any(plan->going_wide)) {
        route_round_all(keep_out, triad, problem->goal, plan->going_wide, &way);
    }
    return way;
}

// Returns the rate at which each channel should change for the next period. The plan moves only
// half way to the solution, since a longer plan couples less and would otherwise swing about it.
static inline void solve_channels(const ad_min_time *law, const plan_problem *problem,
                                  const route *way, mask lanes, flight_plan *plan, real rates[3]) {
    control_channel forwards[3];
    real sign[3];
    real least[3];
    real time = splat(2 * law->period_s);
    for (int i = 0; i < 3; i++) {
        forwards[i] = problem->channels[i];
        sign[i] = face_forwards(&forwards[i]);
        least[i] = greater(least_time(&forwards[i]), splat(2 * law->period_s));
        time = greater(time, least[i] + way->legs[i].lead_s);
    }
    // Off a curved track a UAV gains or loses ground all the time, so it does not linger there.
    const real turning = absolute(problem->curvature * problem->end_speed) + 1e-9f;
    const real latest[3] = {time, lesser(time, least[1] + AD_LINGERING_RAD / turning), time};
    for (int i = 0; i < 3; i++) {
        const control_channel *one = &forwards[i];
        const real deadline =
            greater(least[i], lesser(latest[i], time - way->legs[i].lead_s - way->legs[i].spare_s));
        const real cruise = cruise_for(one, deadline);
        const real braking = stopping_value(one->distance - 0.5f * law->period_s * one->value,
                                            one->rate, 1.25f * law->period_s);
        rates[i] = sign[i] * (lesser(cruise, braking) - one->value) * (1 / law->period_s);
        const real ending = 0.5f * (plan->deadline[i] + deadline) - law->period_s;
        plan->cruise[i] = pick(lanes, 0.5f * (plan->cruise[i] + sign[i] * cruise), plan->cruise[i]);
        plan->deadline[i] = pick(lanes, greater(splat(0), ending), plan->deadline[i]);
    }
}

typedef struct min_time_decision {
    path_rates command; // to hold for a period
    mask blocked;       // a zone lies between the UAV and the goal
} min_time_decision;

// Call it once a period for `lanes`. The goal and its velocity are in the carrier's frame.
__attribute__((noinline, unused)) static min_time_decision
decide_min_time(const ad_min_time *law, const ad_pursuit *pursuit, const ad_zones *keep_out,
                const own_state *own, vec3 goal, vec3 goal_velocity, mask lanes,
                flight_plan *plan) {
    relative_motion motion = motion_in_carrier_frame(pursuit, own);
    motion.lead_velocity = sub(motion.lead_velocity, goal_velocity);
    const float curvature = track_curvature(pursuit);
    if (curvature != 0) {
        motion = motion_along_track(&motion, curvature);
        goal = along_track(goal, curvature).straightened;
    }
    plan_problem problem = pose_problem(law, pursuit, &motion, goal);
    const route way = route_for(keep_out, &problem, plan);
    if (keep_out->count > 1) {
        watch_for_parking(keep_out, &problem, way.blocked, lanes, plan);
    }
    set_distances(&problem, plan, &way);
    real rates[3];
    solve_channels(law, &problem, &way, lanes, plan, rates);
    const path_axes *triad = &motion.triad;
    const real following = curvature * triad->per_gamma_rate * triad->along.x *
                           track_stretch(curvature, motion.lead.y);
    return (min_time_decision){
        {rates[0], rates[2] - dot(own->buffet, triad->up) / triad->per_gamma_rate,
         rates[1] + following - dot(own->buffet, triad->left) / triad->per_psi_rate},
        way.blocked};
}

#endif
