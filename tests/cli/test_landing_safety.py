"""Landing at speed, fleets, obstacles, and the faults that landing systems meet in the field."""

import csv
import statistics

import pytest

LINK_LOST, TOO_ROUGH, CAMERA_TURNED, WRONG_PAD_SIZE = 1, 2, 3, 4
LAWS = ["geometric", "pid", "rbf-pid"]


def options(settings):
    return [word for each in settings for word in ("--set", each)]


@pytest.fixture
def fly(aerodock, tmp_path):
    """Gives the rows of runs.csv, or of trace.csv for one episode."""

    def run(preset, *settings, runs=48, episode=None):
        out = f"out{len(list(tmp_path.iterdir()))}"
        which = ["--runs", runs] if episode is None else ["--episode", episode]
        aerodock("run", preset, *which, "--seed", 3, "--out", out, *options(settings))
        with (tmp_path / out / ("runs.csv" if episode is None else "trace.csv")).open() as file:
            return list(csv.DictReader(file))

    return run


def outcomes(rows):
    return {row["outcome"] for row in rows}


def column(rows, name):
    return [float(row[name]) for row in rows]


def mean(rows, name):
    return statistics.mean(column(rows, name))


def assert_refused(rows, alarm):
    assert outcomes(rows) == {"timeout"}
    assert set(column(rows, "alarm")) == {alarm}
    assert {row["time_s"] for row in rows} == {""}  # it never touched the deck


def test_cruise_lands_within_5_cm(fly):
    rows = fly("landing-cruise", runs=400)
    assert outcomes(rows) == {"success"}
    assert mean(rows, "touchdown_error_m") < 0.05


def test_it_keeps_the_pad_in_view_when_it_leans_further_than_the_camera_sees(fly):
    assert outcomes(fly("landing-slow", "carrier.speed_mps=15")) == {"success"}


def test_it_matches_a_deck_that_leans_less_than_itself(fly):
    """Left alone, the two tilts would differ by 9.5 degrees."""
    rows = fly("landing-slow", "carrier.speed_mps=8.5", "uav.drag_area_m2=0.06")
    landed = [row for row in rows if row["outcome"] == "success"]
    assert len(landed) >= 45
    assert mean(landed, "tilt_rad") < 0.12


@pytest.mark.parametrize(
    "settings",
    [
        ["control.max_tilt_deg=20", "carrier.speed_mps=1", "wind.speed_mps=13"],
        ["deck.friction=0.1"],
        ["uav.drag_area_m2=0.15", "wind.speed_mps=0"],
    ],
)
def test_past_its_envelope_it_retreats(fly, settings):
    rows = fly("landing-cruise", *settings)
    assert outcomes(rows) == {"timeout"}
    assert {row["time_s"] for row in rows} == {""}
    assert statistics.mode(column(rows, "alarm")) == TOO_ROUGH


def test_it_stays_off_a_platform_that_has_no_tilt_to_spare(fly):
    rows = fly("landing-cruise", "carrier.speed_mps=16", "wind.speed_mps=15", runs=100)
    assert outcomes(rows) <= {"timeout", "success"}


def test_severe_gusts_and_a_slippery_deck_cause_no_breach(fly):
    rough = ["wind.speed_mps=12", "wind.turbulence=severe", "deck.friction=0.3"]
    assert "breach" not in outcomes(fly("landing-slow", *rough, runs=200))


@pytest.mark.parametrize("bias", ["[8, 0, 0]", "[0, 0, 4]", "[0, 0, -4]"])
def test_it_searches_for_a_pad_that_is_not_where_gnss_says(fly, bias):
    assert outcomes(fly("landing-cruise", f"faults.gnss_bias_m={bias}")) == {"success"}


def test_it_looks_before_it_sinks_to_a_pad_that_gnss_puts_too_low(fly):
    rows = fly("landing-cruise", "faults.gnss_bias_m=[0, 0, -4]", runs=400)
    assert outcomes(rows) == {"success"}


def test_it_lands_in_a_tight_turn(fly):
    assert outcomes(fly("landing-cruise", "carrier.turn_radius_m=30")) == {"success"}


@pytest.mark.parametrize("height", [0.3, 0.2])
def test_it_leaves_its_last_descent_if_the_pad_and_the_link_both_go(fly, height):
    lost = ["faults.blind_s=200", "faults.link_outage_s=200", f"faults.strike_height_m={height}"]
    assert outcomes(fly("landing-cruise", *lost, "time_limit_s=50")) <= {"timeout", "success"}


@pytest.mark.parametrize(
    "lost", [["blind_s=5"], ["link_outage_s=5"], ["blind_s=15", "link_outage_s=15"]]
)
def test_it_goes_around_and_lands_once_the_pad_and_link_are_back(fly, lost):
    rows = fly("landing-cruise", *(f"faults.{each}" for each in lost))
    assert outcomes(rows) == {"success"}
    assert min(column(rows, "go_arounds")) >= 1


def test_without_its_link_it_stays_off_the_deck(fly):
    assert_refused(fly("landing-cruise", "faults.link_outage_s=200"), LINK_LOST)
    blind = fly("landing-cruise", "faults.link_outage_s=200", "faults.blind_s=200")
    assert_refused(blind, LINK_LOST)


@pytest.mark.parametrize("height", [3, 1, 0.5])
def test_it_does_not_descend_blind(fly, height):
    settings = [f"faults.strike_height_m={height}", "faults.blind_s=200", "time_limit_s=25"]
    trace = fly("landing-slow", *settings, episode=0)
    assert min(column(trace, "z_m")) - 0.15 > 0.45 * height


WALL = [
    "carrier.heading_deg=0",
    "start.offset_m=[40, 0, -6]",
    "start.offset_spread_m=[3, 3, 2]",
    "obstacles=[{centre_m: [-20, 0, 25], size_m: [1, 20, 50]}]",
]


@pytest.mark.parametrize("law", LAWS)
def test_the_filter_takes_it_round_a_wall(fly, law):
    rows = fly("landing-slow", *WALL, f"control.law={law}")
    assert outcomes(rows) == {"success"}
    assert min(column(rows, "min_clearance_m")) > 0.5
    assert mean(rows, "filter_share") > 0
    unguarded = fly("landing-slow", *WALL, f"control.law={law}", "safety.filter=false")
    assert outcomes(unguarded) == {"breach"}
    assert mean(unguarded, "filter_share") == 0


def test_the_filter_leaves_a_clear_approach_alone(fly):
    assert mean(fly("landing-slow"), "filter_share") < 0.001


@pytest.mark.parametrize("law", LAWS)
def test_a_fleet_returns_to_its_pads(fly, law):
    rows = fly("landing-fleet", f"control.law={law}", runs=32)
    assert outcomes(rows) == {"success"}
    assert min(column(rows, "min_clearance_m")) > 0.05


def test_a_uav_that_has_lost_its_link_does_not_upset_anothers_take_off(fly):
    rows = fly("landing-fleet", "faults.report_loss=0.8", "faults.burst_s=5", "time_limit_s=90")
    assert "breach" not in outcomes(rows)


def test_a_fleet_flies_out_30_m_and_has_the_deck_in_turn(fly):
    traces = [fly("landing-fleet", f"fleet.traced={uav}", episode=0) for uav in (1, 2, 3)]
    near = []
    for trace in traces:
        ranges = [(float(row["x_m"]) ** 2 + float(row["y_m"]) ** 2) ** 0.5 for row in trace]
        assert max(ranges) > 30
        assert float(trace[-1]["contact_n"]) > 8
        near.append(
            [out < 3 and float(row["throttle"]) > 0 for out, row in zip(ranges, trace, strict=True)]
        )
    assert max(map(sum, zip(*near, strict=True))) == 1


def test_it_takes_off_from_a_deck_at_speed_without_falling_behind(fly):
    trace = fly("landing-cruise", "fleet.take_off=true", episode=0)
    climb = [row for row in trace if float(row["phase"]) == 6]
    assert float(climb[-1]["z_m"]) > 1
    assert max(abs(x) for x in column(climb, "x_m")) < 0.3


@pytest.mark.parametrize("preset", ["landing-cruise", "landing-fleet"])
def test_faults_and_zones_give_the_same_bits_at_every_width(aerodock, tmp_path, preset):
    settings = ["faults.corrupt_share=0.1", "faults.link_outage_s=3", "faults.frame_delay_s=0.05"]
    settings += ["obstacles=[{centre_m: [25, 0, 30], radius_m: 4}]"]
    for out, lanes in [("one", ["--lanes", 1]), ("widest", [])]:
        aerodock("run", preset, "--runs", 20, *lanes, "--out", out, *options(settings))
    assert (tmp_path / "one/runs.csv").read_text() == (tmp_path / "widest/runs.csv").read_text()


@pytest.mark.parametrize(
    ("setting", "key"),
    [
        ("fleet.take_off=false", "fleet.take_off"),
        ("fleet.traced=4", "fleet.traced"),
        ("fleet.distance_m=2", "fleet.distance_m"),
        ("deck.pad_ring_m=0.3", "deck.pad_ring_m"),
        ("deck.pad_ring_m=0.7", "deck.pad_ring_m"),
        ("camera.mode=rendered", "camera.mode"),
        ("obstacles=[{centre_m: [0, 0, 9]}]", "obstacles"),
    ],
)
def test_an_impossible_fleet_is_refused(aerodock, setting, key):
    assert key in aerodock.refuses("run", "landing-fleet", "--set", setting)


# Faults from the field. tests/mission/test_landing.c has those that need a look inside.


@pytest.mark.parametrize("speed", [0, 5, 10, 14])
def test_it_does_not_land_behind_a_moving_pad(fly, speed):
    traces = [fly("landing-slow", f"carrier.speed_mps={speed}", episode=i) for i in range(12)]
    contacts = [next(row for row in trace if float(row["contact_n"]) > 0) for trace in traces]
    assert abs(mean(contacts, "x_m")) < 0.015


def test_latency_of_50_to_200_ms_does_not_make_it_over_correct(fly):
    late = ["faults.frame_delay_s=0.065", "faults.frame_delay_spread_s=0.055"]
    rows = fly("landing-cruise", *late, runs=100)
    assert outcomes(rows) == {"success"}
    assert mean(rows, "touchdown_error_m") < 0.06


def test_it_lands_on_eight_headings_of_each_vehicle(aerodock):
    headings = ",".join(str(45 * i) for i in range(8))
    sweeps = [
        "--sweep",
        f"carrier.heading_deg={headings}",
        "--sweep",
        f"start.heading_deg={headings}",
    ]
    variants = aerodock.json("run", "landing-cruise", "--runs", 16, *sweeps)["variants"]
    assert [variant["success_rate"] for variant in variants] == [1] * 64


@pytest.mark.parametrize("degrees", [90, 180, -90])
def test_a_turned_camera_is_noticed(fly, degrees):
    assert_refused(fly("landing-cruise", f"faults.camera_turn_deg={degrees}"), CAMERA_TURNED)


def test_a_turned_camera_is_noticed_from_straight_above_the_pad(fly):
    above = ["start.offset_m=[0, 0, -5]", "start.offset_spread_m=[0, 0, 0]"]
    above += ["sensors.gnss_disagreement_m=[0, 0, 0]", "carrier.speed_mps=0"]
    assert outcomes(fly("landing-slow", *above)) == {"success"}
    assert_refused(fly("landing-slow", *above, "faults.camera_turn_deg=180"), CAMERA_TURNED)


@pytest.mark.parametrize("scale", [0.7, 1.3])
def test_a_pad_of_the_wrong_size_is_noticed(fly, scale):
    assert_refused(fly("landing-cruise", f"faults.pad_scale={scale}"), WRONG_PAD_SIZE)


@pytest.mark.slow
def test_a_rendered_pad_of_the_wrong_size_is_noticed(fly):
    quick = ["camera.rate_hz=8", "time_limit_s=14", "start.offset_m=[8, 0, -6]"]
    quick += ["start.offset_spread_m=[0, 0, 0]", "faults.pad_scale=1.3"]
    assert_refused(fly("landing-day", *quick, runs=1), WRONG_PAD_SIZE)


@pytest.mark.parametrize("jump", ["[2, 0, 0]", "[0, 0, 2]", "[0, 0, -0.6]"])
def test_a_step_in_the_estimate_on_final_does_not_move_it(fly, jump):
    """An estimator's reset, or a rangefinder that meets the deck's edge."""
    rows = fly("landing-slow", f"faults.gnss_jump_m={jump}", "faults.strike_height_m=0.6")
    assert outcomes(rows) == {"success"}
    assert max(column(rows, "go_arounds")) == 0
    assert mean(rows, "touchdown_error_m") < 0.015


def test_it_stops_its_motors_and_stays_while_gnss_drifts(fly):
    drift = ["faults.gnss_drift_mps=[0.05, 0.05, 0.05]", "touchdown.hold_s=60"]
    assert outcomes(fly("landing-cruise", *drift)) == {"success"}


@pytest.mark.parametrize("bias", ["[0.4, 0, 0.4]", "[0, 0.4, -0.4]"])
def test_it_notices_contact_despite_a_biased_velocity(fly, bias):
    assert outcomes(fly("landing-cruise", f"faults.velocity_bias_mps={bias}", runs=100)) == {
        "success"
    }


def test_reports_that_are_older_than_they_say_cause_no_breach(fly):
    rows = fly("landing-cruise", "faults.report_delay_s=0.5", runs=100)
    assert outcomes(rows) <= {"success", "missed"}
    assert mean(rows, "touchdown_error_m") < 0.06


def test_corrupt_messages_do_not_stop_it(fly):
    assert outcomes(fly("landing-cruise", "faults.corrupt_share=0.05", runs=200)) == {"success"}
