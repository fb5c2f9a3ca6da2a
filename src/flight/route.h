// Routing round boxes. The goal lies beyond one face of a box, the door. Until the UAV is beyond
// the door too, it stays beyond a neighbouring face, the lane. So a route only says where each
// axis aims for now, and how much sooner than the others it has to get there.
#ifndef AD_FLIGHT_ROUTE_H
#define AD_FLIGHT_ROUTE_H

#include "flight/keep_out.h"

// The UAV's motion along one axis, and its last plan for it.
typedef struct route_axis {
    real position, velocity, acceleration;
    real cruise, deadline;
} route_axis;

typedef struct route_leg {
    real aim;
    real lead_s;  // it has to end this long before the flight does
    real spare_s; // and ends this much sooner still, if it can
} route_leg;

typedef struct route {
    route_leg legs[3];
    mask blocked;
} route;

// Distances are outwards from the face, which looks along `sign` on its axis.
typedef struct box_face {
    real axis, sign, place;
    real uav, uav_velocity, goal;
    real acceleration, cruise, deadline;
} box_face;

#define AD_AT_ONCE_S 1e6f

AD_INLINE box_face face_of(const route_axis moves[3], const route *way, int axis, float sign,
                           real place) {
    const route_axis *along = &moves[axis];
    return (box_face){splat((float)axis),
                      splat(sign),
                      place,
                      sign * (along->position - place),
                      sign * along->velocity,
                      sign * (way->legs[axis].aim - place),
                      along->acceleration,
                      along->cruise,
                      along->deadline};
}

AD_INLINE box_face pick_face(mask m, const box_face *yes, const box_face *no) {
    return (box_face){pick(m, yes->axis, no->axis),
                      pick(m, yes->sign, no->sign),
                      pick(m, yes->place, no->place),
                      pick(m, yes->uav, no->uav),
                      pick(m, yes->uav_velocity, no->uav_velocity),
                      pick(m, yes->goal, no->goal),
                      pick(m, yes->acceleration, no->acceleration),
                      pick(m, yes->cruise, no->cruise),
                      pick(m, yes->deadline, no->deadline)};
}

// How long the last `distance` of the planned motion takes.
AD_INLINE real closing_time(const box_face *face, real distance) {
    const real speed = lesser(face->cruise, root(2.0f * face->acceleration * distance)) + 1e-3f;
    return distance / speed + 0.5f * speed / face->acceleration;
}

// Where the UAV gets to if it brakes any inward motion for up to `time`.
AD_INLINE real deepest(const box_face *face, real time) {
    const real inwards = greater(splat(0), -face->uav_velocity);
    const real braking_s = lesser(time, inwards / face->acceleration);
    return face->uav - braking_s * (inwards - 0.5f * face->acceleration * braking_s);
}

typedef struct lane_choice {
    box_face face;
    real cost;
    real lead_s; // from leaving the lane to the goal
    mask open;   // the UAV is in it, and can stay until it has passed the door
    mask waits;  // as planned, it would leave too soon
} lane_choice;

AD_INLINE lane_choice weigh_lane(const box_face *face, real berth, real door_in_s,
                                 real door_lead_s) {
    const real distance = greater(splat(0), berth - face->goal);
    const real dash_s = 2.0f * root(distance / face->acceleration);
    const real planned_s = closing_time(face, distance);
    const real depth = -deepest(face, door_in_s);
    const mask open = depth < 0.0f;
    const mask waits = none_of(open) | (planned_s > greater(dash_s, door_lead_s));
    const real lead_s = pick(waits, dash_s, planned_s);
    const real entering_s = 2.0f * root(absolute(depth) / face->acceleration);
    return (lane_choice){*face, pick(open, lead_s, 1e3f + entering_s + 0.25f * dash_s), lead_s,
                         open, waits};
}

static inline lane_choice choose_lane(const box_face faces[6], const box_face *door, real berth) {
    const real door_lead_s = closing_time(door, greater(berth, door->goal));
    const real door_in_s = greater(splat(0), door->deadline - door_lead_s);
    lane_choice best = {.face = faces[0], .cost = splat(__builtin_inff())};
    for (int i = 0; i < 6; i++) {
        const lane_choice tried = weigh_lane(&faces[i], berth, door_in_s, door_lead_s);
        const mask better = (faces[i].axis != door->axis) & (tried.cost < best.cost);
        best = (lane_choice){
            pick_face(better, &tried.face, &best.face), pick(better, tried.cost, best.cost),
            pick(better, tried.lead_s, best.lead_s), pick_whole(better, tried.open, best.open),
            pick_whole(better, tried.waits, best.waits)};
    }
    return best;
}

AD_INLINE void set_leg(route *way, mask lanes, const box_face *face, real outside, real lead_s,
                       real spare_s) {
    for (int axis = 0; axis < 3; axis++) {
        route_leg *leg = &way->legs[axis];
        const mask here = lanes & (face->axis == (float)axis);
        *leg = (route_leg){pick(here, face->place + face->sign * outside, leg->aim),
                           pick(here, greater(lead_s, leg->lead_s), leg->lead_s),
                           pick(here, greater(spare_s, leg->spare_s), leg->spare_s)};
    }
}

// Changes the route where the box lies between the UAV and its aim.
static inline void route_round_box(const route_axis moves[3], const real low[3], const real high[3],
                                   real berth, route *way) {
    box_face faces[6];
    mask blocked = splat_mask(true);
    for (int i = 0; i < 6; i++) {
        faces[i] = face_of(moves, way, i / 2, i % 2 ? 1 : -1, i % 2 ? high[i / 2] : low[i / 2]);
        blocked &= none_of((faces[i].uav > 0.0f) & (faces[i].goal > 0.0f));
    }
    if (!any(blocked)) {
        return;
    }
    box_face door = faces[0];
    real thickness = high[0] - low[0];
    for (int i = 1; i < 6; i++) {
        const mask better = faces[i].goal > door.goal;
        door = pick_face(better, &faces[i], &door);
        thickness = pick(better, high[i / 2] - low[i / 2], thickness);
    }
    const lane_choice lane = choose_lane(faces, &door, berth);
    const real spare_s = pick(lane.open, splat(1), splat(AD_AT_ONCE_S));
    set_leg(way, blocked & lane.waits, &lane.face, berth, lane.lead_s, spare_s);
    // The UAV passes the door at speed, and comes back to the goal while it leaves the lane.
    const real overshoot = lesser(2.0f * berth, 0.08f * door.acceleration * square(lane.lead_s));
    const real beyond = greater(door.goal, overshoot);
    const real lead_s = greater(splat(0), lane.lead_s - closing_time(&door, beyond));
    // With no lane yet, it stays on the far side of the box if that is where it would stop.
    const real stop =
        door.uav + 0.5f * door.uav_velocity * absolute(door.uav_velocity) / door.acceleration;
    const mask stays = none_of(lane.open) & (stop < -0.5f * thickness);
    set_leg(way, blocked, &door, pick(stays, -thickness - berth, beyond), lead_s, spare_s);
    way->blocked |= blocked;
}

// How far the hazard reaches past the drogue's level, between the drogue and `x`.
AD_INLINE real dip_at(const ad_zones *keep_out, real x) {
    const real ahead = x - keep_out->drogue_x_m;
    return greater(lesser(ahead * keep_out->fore.slope, splat(keep_out->fore.most_m)),
                   lesser(-ahead * keep_out->aft.slope, splat(keep_out->aft.most_m)));
}

// How far a height is beyond all of the boxes, on the drogue's side of the hazard.
AD_INLINE real beyond_all(const ad_zones *keep_out, real z) {
    return keep_out->outwards < 0 ? keep_out->whole.low_m[2] - z : z - keep_out->whole.high_m[2];
}

// In `lanes`, replaces the route by one round all of the boxes at once, to that side of them.
static inline void route_round_all(const ad_zones *keep_out, const route_axis moves[3], vec3 goal,
                                   mask lanes, route *way) {
    const ad_route_box *box = &keep_out->whole;
    const real low[3] = {splat(box->low_m[0]), splat(box->low_m[1]), splat(box->low_m[2])};
    const real high[3] = {splat(box->high_m[0]), splat(box->high_m[1]), splat(box->high_m[2])};
    const real level =
        goal.z + keep_out->outwards * (2 * box->berth_m - beyond_all(keep_out, goal.z));
    route wide = {.legs = {{.aim = goal.x}, {.aim = goal.y}, {.aim = level}}};
    route_round_box(moves, low, high, splat(box->berth_m), &wide);
    for (int axis = 0; axis < 3; axis++) {
        route_leg *leg = &way->legs[axis];
        *leg = (route_leg){pick(lanes, wide.legs[axis].aim, leg->aim),
                           pick(lanes, wide.legs[axis].lead_s, leg->lead_s),
                           pick(lanes, wide.legs[axis].spare_s, leg->spare_s)};
    }
    way->blocked |= lanes;
}

static inline route find_route(const ad_zones *keep_out, const route_axis moves[3], vec3 goal) {
    const real stop_x = moves[0].position + 0.5f * moves[0].velocity * absolute(moves[0].velocity) /
                                                moves[0].acceleration;
    const real dip =
        keep_out->outwards * greater(dip_at(keep_out, moves[0].position), dip_at(keep_out, stop_x));
    const real dip_at_goal = keep_out->outwards * dip_at(keep_out, goal.x);
    const real extra =
        keep_out->outwards * greater(splat(0), keep_out->outwards * (dip - dip_at_goal));
    route way = {.legs = {{.aim = goal.x}, {.aim = goal.y}, {.aim = goal.z + extra}}};
    for (int i = 0; i < keep_out->count; i++) {
        const ad_route_box *box = &keep_out->boxes[i];
        real low[3] = {splat(box->low_m[0]), splat(box->low_m[1]), splat(box->low_m[2])};
        real high[3] = {splat(box->high_m[0]), splat(box->high_m[1]), splat(box->high_m[2])};
        if (i == 0) {
            (keep_out->outwards < 0 ? low : high)[2] += extra;
        }
        route_round_box(moves, low, high, splat(box->berth_m), &way);
    }
    return way;
}

#endif
