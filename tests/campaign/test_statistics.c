#include "check.h"

#include "campaign/csv.h"
#include "campaign/statistics.h"

// The chance of `from` to `to` successes, summed term by term.
static double binomial_sum(int from, int to, int runs, double p) {
    double sum = 0;
    for (int k = from; k <= to; k++) {
        sum += exp(lgamma(runs + 1) - lgamma(k + 1) - lgamma(runs - k + 1) + k * log(p) +
                   (runs - k) * log1p(-p));
    }
    return sum;
}

TEST(each_end_of_the_interval_leaves_a_tail_of_one_in_forty) {
    const int cases[][2] = {{1, 2}, {5, 10}, {43, 100}, {998, 1000}, {3, 100000}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const int successes = cases[i][0];
        const int runs = cases[i][1];
        double interval[2];
        ad_clopper_pearson(successes, runs, interval);
        assert_near(binomial_sum(successes, runs, runs, interval[0]), 0.025, 1e-8);
        assert_near(binomial_sum(0, successes, runs, interval[1]), 0.025, 1e-8);
    }
}

TEST(with_no_failure_the_interval_has_a_closed_form) {
    double interval[2];
    ad_clopper_pearson(1000000, 1000000, interval);
    assert_near(interval[0], pow(0.025, 1e-6), 1e-12);
    assert_near(interval[1], 1, 0);
}

TEST(a_cell_is_never_a_formula) {
    char cells[64] = "";
    const char *const texts[] = {"=1+1", "-3", "a,\"b\""};
    for (int i = 0; i < 3; i++) {
        ad_append_cell(cells, sizeof cells, texts[i]);
    }
    assert_string_equal(cells, ",'=1+1,-3,\"a,\"\"b\"\"\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_end_of_the_interval_leaves_a_tail_of_one_in_forty),
        cmocka_unit_test(with_no_failure_the_interval_has_a_closed_form),
        cmocka_unit_test(a_cell_is_never_a_formula),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
