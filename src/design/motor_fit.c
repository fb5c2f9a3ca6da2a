#include "design/motor_fit.h"

#include "core/error.h"

#include <math.h>
#include <stdlib.h>

enum { LEAST_READINGS = 3 };

// A reading is a stray beyond this many median residuals, plus this share of its fitted value.
static const double stray_medians = 8, stray_share = 0.25;

// A fit is refused if its residuals are this share of its values, or this share of them are strays.
static const double worst_share = 0.25;

typedef struct fitter {
    ad_reading *first, *end;
    double *scratch; // room for a number for each reading
} fitter;

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, by_value);
    return count ? (values[(count - 1) / 2] + values[count / 2]) / 2 : 0;
}

bool ad_reading_counts(const ad_reading *reading, ad_quantity quantity) {
    const float value = reading->value[quantity];
    return reading->value[AD_SPEED] > 0 && (quantity == AD_THROTTLE ? value > 0 : !isnan(value));
}

static double cause_of(const ad_reading *reading, ad_quantity quantity) {
    const double speed = reading->value[AD_SPEED];
    return quantity == AD_THROTTLE ? reading->value[AD_THROTTLE] : speed * speed;
}

static double effect_of(const ad_reading *reading, ad_quantity quantity) {
    return reading->value[quantity == AD_THROTTLE ? AD_SPEED : quantity];
}

static double fitted(const ad_curve *curve, const ad_reading *reading, ad_quantity quantity) {
    return curve->offset + curve->slope * cause_of(reading, quantity);
}

// Only readings from before the motor first turns: a later speed of zero may be a lost signal.
static double tare_of(const fitter *all, ad_quantity quantity) {
    size_t count = 0;
    for (const ad_reading *each = all->first; each < all->end && !(each->value[AD_SPEED] > 0);
         each++) {
        if (each->value[AD_SPEED] == 0 && !(each->value[AD_THROTTLE] > 0.05f) &&
            !isnan(each->value[quantity])) {
            all->scratch[count++] = each->value[quantity];
        }
    }
    return median(all->scratch, count);
}

// The median slope over the faster half of the readings, which no wild one can pull.
static double rough_slope(const fitter *all, ad_quantity quantity) {
    double middle = 0;
    for (int pass = 0; pass < 2; pass++) {
        size_t count = 0;
        for (const ad_reading *each = all->first; each < all->end; each++) {
            const double cause = cause_of(each, quantity);
            if (ad_reading_counts(each, quantity) && cause >= middle) {
                all->scratch[count++] = pass ? effect_of(each, quantity) / cause : cause;
            }
        }
        middle = median(all->scratch, count);
    }
    return middle;
}

static void mark_strays(const fitter *all, ad_quantity quantity, const ad_curve *curve) {
    size_t count = 0;
    for (const ad_reading *each = all->first; each < all->end; each++) {
        if (ad_reading_counts(each, quantity)) {
            all->scratch[count++] = fabs(effect_of(each, quantity) - fitted(curve, each, quantity));
        }
    }
    const double noise = stray_medians * median(all->scratch, count);
    for (ad_reading *each = all->first; each < all->end; each++) {
        const double expected = fitted(curve, each, quantity);
        each->is_stray[quantity] =
            fabs(effect_of(each, quantity) - expected) > noise + stray_share * fabs(expected);
    }
}

// Gives the RMS of the fitted values. Only the throttle line has an offset, and never a negative
// one, which a scenario could not state.
static double least_squares(const fitter *all, ad_quantity quantity, ad_curve *curve) {
    double n = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;
    curve->strays = 0;
    for (const ad_reading *each = all->first; each < all->end; each++) {
        if (!ad_reading_counts(each, quantity)) {
            continue;
        }
        if (each->is_stray[quantity]) {
            curve->strays++;
            continue;
        }
        const double cause = cause_of(each, quantity), effect = effect_of(each, quantity);
        n++;
        x += cause;
        y += effect;
        xx += cause * cause;
        xy += cause * effect;
        yy += effect * effect;
    }
    const double spread = n * xx - x * x;
    const bool has_line = quantity != AD_THROTTLE || spread > 1e-4 * n * n;
    curve->used = n >= LEAST_READINGS && has_line ? (size_t)n : 0;
    if (!curve->used) {
        return 0;
    }
    curve->offset = quantity == AD_THROTTLE ? fmax(0, (y * xx - x * xy) / spread) : 0;
    curve->slope = (xy - curve->offset * x) / xx;
    curve->rms = sqrt(fmax(0, yy - curve->offset * y - curve->slope * xy) / n);
    return sqrt(yy / n);
}

// False if there are enough readings and they do not follow the curve.
static bool fit_curve(const fitter *all, ad_quantity quantity, ad_curve *curve) {
    curve->tare = quantity == AD_THROTTLE ? 0 : tare_of(all, quantity);
    for (ad_reading *each = all->first; each < all->end; each++) {
        each->value[quantity] -= curve->tare;
    }
    curve->slope = rough_slope(all, quantity);
    if (curve->slope < 0) { // a pusher, or the other spin
        curve->slope = -curve->slope;
        for (ad_reading *each = all->first; each < all->end; each++) {
            each->value[quantity] = -each->value[quantity];
        }
    }
    double size = 0;
    for (int pass = 0; pass < 2; pass++) {
        mark_strays(all, quantity, curve);
        size = least_squares(all, quantity, curve);
    }
    const bool follows =
        curve->slope > 0 && curve->rms < worst_share * size &&
        (double)curve->strays <= worst_share * (double)(curve->used + curve->strays);
    if (curve->used && !follows) {
        curve->used = 0;
        return false;
    }
    return true;
}

static void check_throttle_line(const fitter *all, const ad_motor_fit *fit, ad_notes *notes) {
    const ad_curve *line = &fit->curves[AD_THROTTLE];
    double most = 0;
    for (const ad_reading *each = all->first; each < all->end; each++) {
        if (ad_reading_counts(each, AD_THROTTLE) && !each->is_stray[AD_THROTTLE]) {
            most = fmax(most, each->value[AD_THROTTLE]);
        }
    }
    const double excess = (line->offset + line->slope) / fit->top_speed_radps - 1;
    if (most < 0.9) {
        AD_NOTE(notes, "the log reaches %.0f%% throttle; the line is extrapolated from there",
                100 * most);
    } else if (excess > 0.05) {
        AD_NOTE(notes, "at full throttle the line is %.0f%% above the highest measured speed",
                100 * excess);
    }
}

static ad_status fit_all(const fitter *all, ad_motor_fit *fit, ad_notes *notes, ad_error *error) {
    if (!fit_curve(all, AD_THRUST, &fit->curves[AD_THRUST])) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "the thrust does not grow with the square of the speed; check that the log "
                       "is of one propeller, and that the speed sensor worked");
    }
    if (!fit->curves[AD_THRUST].used) {
        return AD_FAIL(error, AD_BAD_INPUT,
                       "expected at least %d rows with both a thrust and a speed above zero",
                       LEAST_READINGS);
    }
    for (const ad_reading *each = all->first; each < all->end; each++) {
        if (ad_reading_counts(each, AD_THRUST) && !each->is_stray[AD_THRUST]) {
            fit->top_speed_radps = fmax(fit->top_speed_radps, each->value[AD_SPEED]);
        }
    }
    if (!fit_curve(all, AD_TORQUE, &fit->curves[AD_TORQUE])) {
        AD_NOTE(notes, "the torque does not grow with the square of the speed, and is left out");
    }
    if (!fit_curve(all, AD_THROTTLE, &fit->curves[AD_THROTTLE])) {
        AD_NOTE(notes, "the speed does not rise with the throttle, which is left out");
    }
    if (fit->curves[AD_THROTTLE].used) {
        check_throttle_line(all, fit, notes);
    }
    return AD_OK;
}

ad_status ad_fit_motor(ad_readings *readings, ad_motor_fit *fit, ad_notes *notes, ad_error *error) {
    *fit = (ad_motor_fit){};
    const fitter all = {readings->items, readings->items + readings->count,
                        calloc(readings->count + 1, sizeof(double))};
    if (!all.scratch) {
        return AD_OUT_OF_MEMORY(error);
    }
    const ad_status status = fit_all(&all, fit, notes, error);
    free(all.scratch);
    return status;
}
