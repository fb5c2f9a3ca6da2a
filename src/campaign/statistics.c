#include "campaign/statistics.h"

#include "campaign/sample.h"
#include "core/error.h"
#include "core/select.h"

#include <math.h>
#include <stdlib.h>

const char *const ad_outcome_names[AD_OUTCOME_COUNT] = {"success", "breach", "missed", "timeout",
                                                        "diverged"};

const char *const ad_figure_names[AD_FIGURE_COUNT] = {"mean", "std", "min", "p50",
                                                      "p95",  "p99", "max"};

double ad_figure(const ad_spread *spread, int index) {
    const double figures[AD_FIGURE_COUNT] = {spread->mean, spread->std, spread->min, spread->p50,
                                             spread->p95,  spread->p99, spread->max};
    return figures[index];
}

int ad_column_count(const ad_column *columns) {
    int count = 0;
    while (columns[count].name) {
        count++;
    }
    return count;
}

// The chance of at least k successes in n, for p <= k / n, where the terms only fall.
static double binomial_tail(double k, double n, double p) {
    int sign = 0; // lgamma() would keep it in a global
    double term = exp(lgamma_r(n + 1, &sign) - lgamma_r(k + 1, &sign) - lgamma_r(n - k + 1, &sign) +
                      k * log(p) + (n - k) * log1p(-p));
    double sum = 0;
    while (term > 1e-17 * sum) {
        sum += term;
        term *= (n - k) / (k + 1) * p / (1 - p);
        k++;
    }
    return sum;
}

static double lower_bound(double k, double n) {
    double low = 0;
    double high = k / n;
    while (high - low > 1e-14 * high) {
        const double middle = (low + high) / 2;
        *(binomial_tail(k, n, middle) < 0.025 ? &low : &high) = middle;
    }
    return low;
}

void ad_clopper_pearson(uint64_t successes, uint64_t runs, double interval[2]) {
    interval[0] = lower_bound((double)successes, (double)runs);
    interval[1] = 1 - lower_bound((double)(runs - successes), (double)runs);
}

static double percentile(float *values, int64_t count, double share) {
    const double position = share * (double)(count - 1);
    const int64_t rank = (int64_t)position;
    const double below = ad_select_rank(values, count, rank);
    float above = values[count - 1];
    for (int64_t i = rank + 1; i < count; i++) {
        above = values[i] < above ? values[i] : above;
    }
    return below + (position - (double)rank) * (above - below);
}

static void finish_spread(ad_spread *spread, float *values) {
    const int64_t count = (int64_t)spread->count;
    if (count == 0) {
        *spread = (ad_spread){0, NAN, NAN, NAN, NAN, NAN, NAN, NAN, .histogram = {}};
        return;
    }
    double sum = 0;
    for (int64_t i = 0; i < count; i++) {
        sum += values[i];
    }
    spread->mean = sum / (double)count;
    const double range = spread->max - spread->min;
    const double bins_per_unit = range > 0 ? AD_HISTOGRAM_BINS / range : 0;
    double squares = 0;
    for (int64_t i = 0; i < count; i++) {
        squares += (values[i] - spread->mean) * (values[i] - spread->mean);
        const int bin = (int)((values[i] - spread->min) * bins_per_unit);
        spread->histogram[bin < AD_HISTOGRAM_BINS ? bin : AD_HISTOGRAM_BINS - 1]++;
    }
    spread->std = count > 1 ? sqrt(squares / (double)(count - 1)) : 0;
    spread->p50 = percentile(values, count, 0.5);
    spread->p95 = percentile(values, count, 0.95);
    spread->p99 = percentile(values, count, 0.99);
}

ad_status ad_start_tally(ad_tally *tally, const ad_mission *mission, uint64_t runs,
                         ad_summary *summary, ad_error *error) {
    *summary = (ad_summary){};
    *tally = (ad_tally){summary, ad_column_count(mission->metrics), runs, nullptr, nullptr};
    tally->values = calloc(runs * tally->metric_count + 1, sizeof(float));
    return tally->values ? AD_OK : AD_OUT_OF_MEMORY(error);
}

void ad_tally_result(ad_tally *tally, uint64_t episode, const ad_result *result) {
    ad_summary *summary = tally->summary;
    if (tally->sample) {
        ad_add_to_sample(tally->sample, &(ad_episode){episode, *result});
    }
    summary->runs++;
    summary->steps += result->steps;
    const uint64_t earlier = summary->outcomes[result->outcome]++;
    if (earlier < AD_LISTED_FAILURES) {
        summary->examples[result->outcome][earlier] = episode;
    }
    for (int i = 0; result->outcome == AD_SUCCESS && i < tally->metric_count; i++) {
        ad_spread *spread = &summary->metrics[i];
        const float value = result->metrics[i];
        if (!isfinite(value)) {
            continue;
        }
        if (spread->count == 0 || value < spread->min) {
            spread->min = value;
        }
        if (spread->count == 0 || value > spread->max) {
            spread->max = value;
        }
        tally->values[i * tally->capacity + spread->count++] = value;
    }
}

void ad_finish_tally(ad_tally *tally) {
    ad_summary *summary = tally->summary;
    summary->success_rate = (double)summary->outcomes[AD_SUCCESS] / (double)summary->runs;
    ad_clopper_pearson(summary->outcomes[AD_SUCCESS], summary->runs, summary->success_ci95);
    for (int i = 0; i < tally->metric_count; i++) {
        finish_spread(&summary->metrics[i], tally->values + i * tally->capacity);
    }
}
