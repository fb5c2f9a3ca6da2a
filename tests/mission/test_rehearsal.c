#include "check.h"
#include "mission/landing_flight.h"
#include "mission/rehearsal.h"

#include <string.h>

static ad_landing_model landing;
static ad_rehearsal rehearsal;

static float value_of(const char *name, const ad_column *columns, const float *values) {
    int index = 0;
    while (strcmp(columns[index].name, name) != 0) {
        index++;
    }
    return values[index];
}

TEST(distances_are_from_the_pad_where_it_is_off_the_decks_centre) {
    ad_landing_settings settings = ad_landing_defaults();
    settings.deck.radius_m = 0.9f;
    settings.deck.pad_ring_m = 0.4f;
    ad_error error;
    assert_int_equal(ad_prepare_landing(&settings, &landing, &error), AD_OK);
    assert_int_equal(ad_start_rehearsal(&landing, 0.004f, 7, 0, &rehearsal, &error), AD_OK);

    flyer *one = &rehearsal.world.flyers[0];
    const vec3 deck_up = axes_of(rehearsal.world.platform.craft.body.attitude).z;
    one->uav.craft.body.position = add_scaled(pad_position(&landing, &one->view, 0), deck_up, 1.5f);
    rehearsal.act = AD_ACT_TAKE_OFF;
    ad_step_rehearsal(&rehearsal, &landing, (float[AD_MAX_ROTORS]){});

    const ad_mission tables = ad_rehearsal_tables();
    float row[AD_MAX_TRACE_COLUMNS];
    ad_trace_rehearsal(&rehearsal, row);
    assert_near(value_of("x_m", tables.trace, row), 0, 0.05);
    assert_near(value_of("y_m", tables.trace, row), 0, 0.05);
    assert_near(value_of("z_m", tables.trace, row), 1.5, 0.05);
    assert_near(value_of("takeoff_drift_m", tables.metrics, rehearsal.result.metrics), 0, 0.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distances_are_from_the_pad_where_it_is_off_the_decks_centre),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
