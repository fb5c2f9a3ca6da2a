#include "design/roll_moment.h"

enum { STRIPS = 128 };

void ad_weigh_strips(const ad_wing *wing, float speed_mps, const ad_air_row *row, float y_m,
                     ad_roll_weights *weights) {
    *weights = (ad_roll_weights){};
    const float *y = row->y_m;
    int at = 0;
    for (int strip = 0; strip < STRIPS; strip++) {
        // Even steps in this angle crowd the strips at the tips, where an ellipse's chord changes.
        const turn angle = turn_of(AD_PI * ((float)strip + 0.5f) / STRIPS);
        const float arm = -0.5f * angle.cos; // arm and width in spans; chord in mean chords
        const float width = 0.5f * angle.sin * AD_PI / STRIPS;
        const float chord = wing->planform == AD_PLANFORM_ELLIPTIC ? 4 / AD_PI * angle.sin : 1;
        const float weight = wing->lift_slope_per_rad * arm * width * chord / speed_mps;
        const float strip_y_m = y_m + arm * wing->span_m;
        while (at + 2 < row->count && y[at + 1] < strip_y_m) {
            at++;
        }
        const float share = clamp((strip_y_m - y[at]) / (y[at + 1] - y[at]), 0, 1);
        weights->per_mps[at] += (1 - share) * weight;
        weights->per_mps[at + 1] += share * weight;
        weights->first = strip == 0 ? at : weights->first;
    }
    weights->last = at + 1;
}
