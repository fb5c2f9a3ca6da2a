// The scenario that a command is given.
#include "cli/command.h"

static ad_status take_as_one(const invocation *call, const scenario_options *options,
                             ad_scenario *scenario, ad_error *error) {
    scenario->seed = options->seed == NOT_GIVEN ? scenario->seed : options->seed;
    if (scenario->sweep.count == 0) {
        return AD_OK;
    }
    ad_set_error(error, "%s sweeps %s; choose one value for `%s` with --set", call->words[0],
                 scenario->sweep.axes[0].setting.key, call->command->name);
    ad_scenario_free(scenario);
    return AD_BAD_INPUT;
}

ad_status read_scenario(const invocation *call, const scenario_options *options,
                        ad_scenario *scenario, ad_error *error) {
    AD_TRY(
        ad_scenario_read(call->words[0], texts_of(&options->sets), (ad_texts){}, scenario, error));
    return take_as_one(call, options, scenario, error);
}

ad_status load_scenario(const invocation *call, const scenario_options *options,
                        ad_scenario *scenario, ad_error *error) {
    AD_TRY(ad_scenario_load(call->words[0], texts_of(&options->sets), scenario, error));
    return take_as_one(call, options, scenario, error);
}
