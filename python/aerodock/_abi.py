"""include/aerodock/aerodock.h, as ctypes declares it. A test compares the two."""

from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_float,
    c_int,
    c_size_t,
    c_uint8,
    c_uint64,
    c_void_p,
)
from typing import Any

ProgressCallback = CFUNCTYPE(c_bool, c_void_p, c_double)


def _struct(name: str, /, **fields: Any) -> Any:
    return type(name, (Structure,), {"_fields_": list(fields.items())})


Error = _struct("ad_error", message=c_char * 1024)
ScenarioFacts = _struct(
    "ad_scenario_facts", mission=c_char_p, runs=c_uint64, seed=c_uint64, variants=c_int
)
NamedTable = _struct(
    "ad_named_table", rows=c_size_t, columns=c_size_t, names=c_char_p * 64, values=POINTER(c_float)
)
RunOptions = _struct(
    "ad_run_options",
    seed=c_uint64,
    first=c_uint64,
    runs=c_uint64,
    threads=c_int,
    progress=ProgressCallback,
    context=c_void_p,
)
Runs = _struct(
    "ad_runs",
    table=NamedTable,
    outcomes=POINTER(c_uint8),
    success_rate=c_double,
    success_ci95=c_double * 2,
    summary_json=c_char_p,
)
FieldSource = _struct(
    "ad_field_source",
    path=c_char_p,
    axes=c_char_p,
    freestream=c_char_p,
    origin=c_char_p,
    length_unit=c_char_p,
)
PolicyFacts = _struct(
    "ad_policy_facts",
    action_count=c_int,
    interval_s=c_float,
    damping_per_s=c_float * 3,
    repulsion_range_m=c_float * 3,
)
DetectorOptions = _struct(
    "ad_detector_options",
    model=c_char_p,
    cfg=c_char_p,
    names=c_char_p,
    camera=c_char_p,
    pad_size_m=c_float,
    threshold=c_float,
)
SeenPad = _struct(
    "ad_seen_pad",
    class_index=c_int,
    name=c_char_p,
    score=c_float,
    box_px=c_float * 4,
    centre_px=c_float * 2,
    heading_rad=c_float,
    bearing_rad=c_float * 2,
    position_m=c_float * 3,
    covariance_m2=c_float * 3 * 3,
)
SeenPads = _struct("ad_seen_pads", items=POINTER(SeenPad), count=c_int)
EnvironmentOptions = _struct(
    "ad_environment_options",
    flights=c_int,
    actions=c_int,
    interval_s=c_float,
    true_state=c_bool,
    threads=c_int,
    lanes=c_int,
)
EnvironmentFacts = _struct(
    "ad_environment_facts",
    action_count=c_int,
    observation_count=c_int,
    metric_count=c_int,
    observation_names=POINTER(c_char_p),
    metric_names=POINTER(c_char_p),
    observation_scales=POINTER(c_float),
    observation_limit=c_float,
    interval_s=c_float,
    interval_steps=c_int,
)
Transitions = _struct(
    "ad_transitions",
    observations=c_void_p,
    rewards=c_void_p,
    terminated=c_void_p,
    truncated=c_void_p,
    outcomes=c_void_p,
    episodes=c_void_p,
    metrics=c_void_p,
)

_P = c_void_p  # any pointer

# The arguments of the calls that return an ad_status, but for the last, which is the error.
FALLIBLE: dict[str, list[Any]] = {
    "ad_list_presets": [_P],
    "ad_open_scenario": [_P, _P, _P],
    "ad_open_variant": [_P, c_int, _P, _P],
    "ad_read_setting": [_P, _P, _P],
    "ad_scenario_yaml": [_P, _P],
    "ad_run_scenario": [_P, _P, _P],
    "ad_trace_scenario": [_P, c_uint64, c_uint64, _P, _P],
    "ad_find_hazard": [_P, _P, c_int, _P, _P],
    "ad_measure_clearance": [_P, _P, c_size_t, _P],
    "ad_open_policy": [_P, _P],
    "ad_open_detector": [_P, _P],
    "ad_detect_pixels": [_P, _P, c_int, c_int, c_int, c_bool, _P],
    "ad_detect_file": [_P, _P, c_bool, _P],
    "ad_open_environment": [_P, _P, _P],
    "ad_restart_flights": [_P, _P],
    "ad_step_flights": [_P, _P, _P],
}

# The result and the arguments of the others.
INFALLIBLE: dict[str, tuple[Any, list[Any]]] = {
    "ad_version": (c_char_p, []),
    "ad_outcome_name": (c_char_p, [c_int]),
    "ad_close_scenario": (None, [_P]),
    "ad_describe_scenario": (ScenarioFacts, [_P]),
    "ad_free_runs": (None, [_P]),
    "ad_close_policy": (None, [_P]),
    "ad_describe_policy": (PolicyFacts, [_P]),
    "ad_decide_gains": (None, [_P, _P, c_size_t, _P, _P]),
    "ad_close_detector": (None, [_P]),
    "ad_close_environment": (None, [_P]),
    "ad_describe_environment": (EnvironmentFacts, [_P]),
    "ad_reset_flights": (None, [_P, c_uint64, c_uint64, _P]),
}
