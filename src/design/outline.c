#include "design/outline.h"

#include <math.h>

static void add_crossing(const ad_prism_edge *edge, float x, ad_hazard_outline *outline) {
    const double share = ((double)x - edge->x) / edge->dx;
    if (share > 0 && share < 1) {
        outline->vertices[outline->count++] =
            (ad_plane_point){x, (float)(edge->z + share * edge->dz)};
    }
}

void ad_cut_outline(const ad_prism *prism, float from_x, float to_x, ad_hazard_outline *outline) {
    outline->count = 0;
    for (int run = 0; run < prism->run_count; run++) {
        for (int i = 0; i < prism->runs[run].edge_count; i++) {
            const ad_prism_edge *edge = &prism->runs[run].edges[i];
            if (edge->x >= from_x && edge->x <= to_x) {
                outline->vertices[outline->count++] = (ad_plane_point){edge->x, edge->z};
            }
            add_crossing(edge, edge->dx > 0 ? from_x : to_x, outline);
            add_crossing(edge, edge->dx > 0 ? to_x : from_x, outline);
        }
    }
    if (outline->count > 0) {
        outline->vertices[outline->count++] = outline->vertices[0];
    }
}

double ad_outline_area(const ad_hazard_outline *outline) {
    double twice = 0;
    for (int i = 0; i + 1 < outline->count; i++) {
        const ad_plane_point *ends = &outline->vertices[i];
        twice += ((double)ends[1].x - ends[0].x) * ((double)ends[1].z + ends[0].z);
    }
    return fabs(twice) / 2;
}
