#include "design/region.h"

static ad_station between(ad_station aft, ad_station fore, float x) {
    const float share = (x - aft.x) / (fore.x - aft.x);
    return (ad_station){x, aft.low + share * (fore.low - aft.low),
                        aft.high + share * (fore.high - aft.high)};
}

// The first of the two stations around `x`.
static int station_behind(const ad_region *region, float x) {
    int aft = 0;
    int fore = region->count - 1;
    while (fore - aft > 1) {
        const int middle = (aft + fore) / 2;
        *(region->stations[middle].x <= x ? &aft : &fore) = middle;
    }
    return aft;
}

void ad_take_in(const ad_region *region, ad_plane_point point, ad_region *grown) {
    const int first = station_behind(region, point.x);
    const ad_station *around = &region->stations[first];
    const bool is_new = ad_is_empty(around[0]) || ad_is_empty(around[1]);
    const ad_station there = between(around[0], around[1], point.x);
    for (int i = 0; i < 2; i++) {
        ad_station *station = &grown->stations[first + i];
        station->low = lesser(station->low, point.z + (is_new ? 0 : around[i].low - there.low));
        station->high =
            greater(station->high, point.z + (is_new ? 0 : around[i].high - there.high));
    }
}

void ad_expand_region(const ad_region *region, float factor, ad_region *expanded) {
    ad_region scaled = {.count = region->count, .half_width_m = factor * region->half_width_m};
    for (int i = 0; i < region->count; i++) {
        const ad_station station = region->stations[i];
        scaled.stations[i] =
            (ad_station){factor * station.x, factor * station.low, factor * station.high};
    }
    *expanded = scaled;
    for (int i = 0; i < region->count; i++) {
        const ad_station station = region->stations[i];
        ad_take_in(&scaled, (ad_plane_point){station.x, station.low}, expanded);
        ad_take_in(&scaled, (ad_plane_point){station.x, station.high}, expanded);
    }
}

double ad_region_area(const ad_region *region, float from_x, float to_x) {
    double area = 0;
    for (int i = 0; i + 1 < region->count; i++) {
        const ad_station *around = &region->stations[i];
        const float aft = greater(around[0].x, from_x);
        const float fore = lesser(around[1].x, to_x);
        if (aft < fore) {
            const ad_station middle = between(around[0], around[1], 0.5f * (aft + fore));
            area += (fore - aft) * (middle.high - middle.low);
        }
    }
    return area;
}
