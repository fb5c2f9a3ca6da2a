"""The recovery's safety filter and min-time guidance, through the command line."""

import csv

import pytest

SMALL = """
mission: recovery
carrier: {speed_mps: 25, mass_kg: 25, span_m: 3.5, altitude_m: 200}
uav: {mass_kg: 2, span_m: 1, wing_area_m2: 0.25, min_speed_mps: 14, max_speed_mps: 35,
      max_acceleration_mps2: 3, max_gamma_rate_radps: 0.5, max_psi_rate_radps: 0.5}
drogue: {mass_kg: 0.3, radius_m: 0.12}
start: {offset_m: [-100, 100, -50], offset_spread_m: [50, 50, 20], speed_mps: 20,
        speed_spread_mps: 3}
"""
CROWDED = """
base: recovery-wide
start: {min_clearance_m: 400}
obstacles:
  - {centre_m: [-60, 90, -20], size_m: [20, 20, 6], radius_m: 10}
  - {centre_m: [-400, 0, -40], radius_m: 50}
  - {centre_m: [-15, 0, -150], size_m: [200, 200, 10]}
  - {centre_m: [200, -200, 100], size_m: [0, 0, 400], radius_m: 30}
"""
HEMMED_IN = """
base: recovery-straight
start: {min_clearance_m: 300}
obstacles:
  - {centre_m: [500, -500, 500], radius_m: 150}
  - {centre_m: [-15, -60, -15], size_m: [30, 30, 8], radius_m: 5}
  - {centre_m: [-15, 0, -60], radius_m: 25}
"""
OVERLAPPING = """
base: recovery-wide
start: {min_clearance_m: 500}
obstacles:
  - {centre_m: [9, 52, 30], size_m: [30, 60, 30], radius_m: 15}
  - {centre_m: [-147, -20, -23], size_m: [60, 60, 60], radius_m: 5}
"""
WIDE = "base: recovery-wide\n"
OPEN = WIDE + "hazard: {model: computed}\nstart: {min_clearance_m: 300}\n"
CASES = {
    "closed": WIDE,
    "open": OPEN,
    "turning": OPEN + "carrier: {turn_radius_m: -4000}\n",
    "small": SMALL,
    "crowded": CROWDED,
    "overlapping": OVERLAPPING,
    "lagging": WIDE + "uav: {control_lag_s: 1}\nsensor: {carrier_error_m: 1}\n",
    "drogue over": WIDE + "drogue: {position_m: [-40, 0, 20]}\n",
    "drogue beside": WIDE + "drogue: {position_m: [-40, 36, 0]}\n",
    "drogue astern": WIDE + "drogue: {position_m: [-130, 0, 0]}\n",
    "sluggish": OPEN + "uav: {max_acceleration_mps2: 1.5, max_gamma_rate_radps: 0.03}\n",
}
OVERHEAD = [
    "start={offset_m: [0, 0, -200], offset_spread_m: [50, 0, 50], speed_mps: 161}",
    "guidance.apf.repulsion_per_s=[0, 0, 0]",
    "guidance.law=apf",
]


def options(*settings):
    return [word for setting in settings for word in ("--set", setting)]


def fly(aerodock, text, *settings, runs=48):
    (aerodock.folder / "case.yaml").write_text(text)
    return aerodock.json("run", "case.yaml", "--runs", runs, *options(*settings))


def rows_of(aerodock, scenario, *arguments):
    aerodock("run", scenario, "--out", "out", "--force", *arguments)
    with (aerodock.folder / "out" / "runs.csv").open() as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("case", CASES)
def test_min_time_docks_with_no_tuning(aerodock, case):
    assert fly(aerodock, CASES[case])["success_rate"] == 1


@pytest.mark.parametrize("case", ["closed", "open", "crowded"])
def test_min_time_goes_round_the_zones_by_itself(aerodock, case):
    assert fly(aerodock, CASES[case], "safety.filter=false", runs=200)["success_rate"] >= 0.98


@pytest.mark.parametrize("case", CASES)
def test_a_law_that_rams_the_zones_gets_in_only_without_the_filter(aerodock, case):
    ram = ["guidance.law=ram", "time_limit_s=120"]
    assert fly(aerodock, CASES[case], *ram, runs=32)["outcomes"]["breach"] == 0
    assert (
        fly(aerodock, CASES[case], *ram, "safety.filter=false", runs=32)["outcomes"]["breach"] > 3
    )


@pytest.mark.parametrize(("law", "runs"), [("min-time", 200), ("prl", 200), ("ram", 32)])
def test_braking_for_one_zone_does_not_drive_it_into_another(aerodock, law, runs):
    assert fly(aerodock, HEMMED_IN, f"guidance.law={law}", runs=runs)["outcomes"]["breach"] == 0


def test_min_time_does_not_park_between_zones_that_overlap(aerodock):
    above = "{offset_m: [10, -2, -60], offset_spread_m: [5, 2, 5], min_clearance_m: 0,"
    above += " speed_mps: 161, speed_spread_mps: 0, psi_spread_rad: 0, gamma_spread_rad: 0}"
    assert fly(aerodock, OVERLAPPING, f"start={above}", "time_limit_s=60")["success_rate"] == 1


@pytest.mark.parametrize(("preset", "most_s"), [("straight", 28), ("circle", 37.5), ("wide", 42)])
def test_min_time_is_the_default_and_beats_the_policy(aerodock, preset, most_s):
    text = f"base: recovery-{preset}\n"
    ours, learned = (
        fly(aerodock, text, *law, runs=200)["metrics"]["time_s"]["mean"]
        for law in ([], ["guidance.law=prl"])
    )
    assert ours < min(most_s, learned)


def test_a_law_that_stalls_on_top_of_the_hazard_is_routed_round_it(aerodock):
    text = "base: recovery-straight\n"
    assert fly(aerodock, text, *OVERHEAD, "safety.filter=false")["outcomes"]["breach"] == 48
    filtered = fly(aerodock, text, *OVERHEAD)
    assert filtered["success_rate"] == 1
    assert filtered["metrics"]["filter_share"]["mean"] > 0.05


@pytest.mark.parametrize("law", ["apf", "prl"])
def test_a_law_made_for_another_aircraft_still_docks(aerodock, law):
    assert fly(aerodock, SMALL, f"guidance.law={law}")["success_rate"] == 1


def test_a_flight_that_the_filter_never_touches_keeps_its_bits(aerodock):
    filtered, free = (
        rows_of(aerodock, "recovery-wide", "--runs", 64, *options("guidance.law=apf", setting))
        for setting in ("safety.filter=true", "safety.filter=false")
    )
    untouched = [(a, b) for a, b in zip(filtered, free, strict=True) if a["filter_share"] == "0"]
    assert 10 < len(untouched) < 64
    assert all(a == b for a, b in untouched)


def test_the_margin_is_what_it_keeps(aerodock):
    ram = options("guidance.law=ram", "time_limit_s=100", "safety.margin_m=3")
    rows = rows_of(aerodock, "recovery-straight", "--runs", 32, *ram)
    assert 2.9 < min(float(row["min_clearance_m"]) for row in rows) < 3.1


@pytest.mark.parametrize("law", ["min-time", "apf", "ram"])
def test_every_width_flies_the_same_episodes(aerodock, law):
    (aerodock.folder / "case.yaml").write_text(CROWDED)
    extra = options(f"guidance.law={law}", "carrier.turn_radius_m=9000", "time_limit_s=70")
    one, four, widest = (
        rows_of(aerodock, "case.yaml", "--runs", 19, *width, *extra)
        for width in (["--lanes", 1], ["--lanes", 4], [])
    )
    assert one == four == widest


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("obstacles=[{centre_m: [0, 0, 90]}]", "no volume"),
        ("obstacles=[{centre_m: [-15, 0, -16], radius_m: 2}]", "is inside one"),
        ("safety.margin_m=5", "safety.margin_m"),
        ("sensor.carrier_error_m=3", "sensor.carrier_error_m"),
    ],
)
def test_zones_that_leave_no_way_to_the_drogue_are_refused(aerodock, setting, message):
    assert message in aerodock.refuses("run", "recovery-straight", "--set", setting)
