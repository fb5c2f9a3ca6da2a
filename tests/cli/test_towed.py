import csv
import itertools
import math
import statistics

import pytest


def options(*settings):
    return [word for setting in settings for word in ("--set", setting)]


def table(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def fly(aerodock, *settings):
    """Return the trace of one flight, by column, and its row of runs.csv."""
    aerodock(
        "run", "recovery-towed", "--episode", 0, "--out", "out", "--force", *options(*settings)
    )
    rows = table(aerodock.folder / "out" / "trace.csv")
    trace = {name: [float(row[name]) for row in rows] for name in rows[0]}
    return trace, table(aerodock.folder / "out" / "runs.csv")[0]


def start_at(offset, speed):
    return [
        f"start.offset_m={offset}",
        "start.offset_spread_m=[0, 0, 0]",
        f"start.speed_mps={speed}",
        "start.speed_spread_mps=0",
        "start.gamma_spread_rad=0",
        "start.psi_spread_rad=0",
    ]


CALM = ["wind.turbulence=none", "uav.feels_wake=false"]
UNGUIDED = [
    "guidance.law=apf",
    "guidance.closing.enabled=false",
    "safety.filter=false",
    "guidance.apf={damping_per_s: [0.001, 0.001, 0.001], repulsion_per_s: [0, 0, 0]}",
]


def test_every_width_flies_the_same_episodes(aerodock):
    flown = []
    for lanes in (1, 4, 0):
        width = ["--lanes", lanes] if lanes else []
        extra = options("carrier.turn_radius_m=20000", "sensor.latency_s=0.07")
        extra += options("faults={dropout_share: 0.2, jump_m: 1}", "sensor.carrier_error_m=0.5")
        aerodock("run", "recovery-towed", "--runs", 21, "--out", f"x{lanes}", *width, *extra)
        flown.append((aerodock.folder / f"x{lanes}" / "runs.csv").read_text())
    assert flown[0] == flown[1] == flown[2]


@pytest.mark.parametrize(
    ("aside", "closing", "outcome"),
    [
        (0.25, 1, "success"),
        (0.35, 1, "missed"),
        (0, 0.4, "missed"),
        (0, 1.6, "missed"),
        (12, 1, "timeout"),
    ],
)
def test_the_probe_has_to_cross_the_drogues_plane_near_its_centre(
    aerodock, aside, closing, outcome
):
    start = start_at([1, aside, 0], 161 + closing)
    _, run = fly(aerodock, *CALM, *UNGUIDED, *start, "capture.max_passes=1", "time_limit_s=5")
    assert run["outcome"] == outcome
    if outcome != "timeout":
        assert float(run["position_error_m"]) == pytest.approx(aside, abs=0.01)
        assert float(run["velocity_error_mps"]) == pytest.approx(closing, abs=0.02)


def test_the_third_failed_pass_is_a_miss(aerodock):
    trace, run = fly(aerodock, "faults.bias_m=[0, 1, 0]", *start_at([20, 0, 0], 161))
    gaps = [drogue - uav for drogue, uav in zip(trace["drogue_x_m"], trace["x_m"], strict=True)]
    assert sum(before > 0 >= after for before, after in itertools.pairwise(gaps)) == 3
    assert (run["outcome"], run["passes"]) == ("missed", "3")


def test_the_controls_lag(aerodock):
    trace, _ = fly(aerodock, *CALM, "guidance.law=apf", *start_at([2000, 0, 500], 100))
    assert trace["u1_mps2"][19] == pytest.approx(5 * (1 - math.exp(-1)), rel=1e-3)


def test_the_uav_sinks_with_the_downwash_at_its_wings_rate(aerodock):
    trace, _ = fly(
        aerodock, "wind.turbulence=none", *UNGUIDED, *start_at([400, 0, 10], 161), "time_limit_s=2"
    )
    downwash = 190.9 * math.exp(-3.2 / 195) * 31.42 / (2 * math.pi * (29.8**2 + 15.71**2))
    rate = 0.5 * 0.6601 * 161 * 2.5 * 4.5 / 680
    drop = downwash * (2 - (1 - math.exp(-2 * rate)) / rate)
    assert trace["z_m"][0] - trace["z_m"][-1] == pytest.approx(drop, rel=0.05)


def test_turbulence_moves_the_drogue_and_the_uav(aerodock):
    trace, _ = fly(aerodock, *UNGUIDED, *start_at([0, 3000, 0], 161), "time_limit_s=200")
    assert 0.5 < statistics.stdev(trace["drogue_y_m"]) < 2
    climb = [100 * (b - a) for a, b in itertools.pairwise(trace["z_m"])]
    assert 0.5 < statistics.stdev(climb) < 1.4


def test_starts_near_the_hazard_are_drawn_again(aerodock):
    def least_clearance(*settings):
        extra = options("time_limit_s=0.1", *settings)
        aerodock("run", "recovery-towed", "--runs", 2000, "--out", "out", "--force", *extra)
        return min(float(r["min_clearance_m"]) for r in table(aerodock.folder / "out" / "runs.csv"))

    assert 288 < least_clearance() < 310  # it flies up to 12 m in that time
    assert least_clearance("start.min_clearance_m=0") < 100


def campaign(aerodock, *settings, runs=64):
    return aerodock.json("run", "recovery-towed", "--runs", runs, *options(*settings))


@pytest.mark.parametrize("law", ["min-time", "prl", "apf"])
def test_the_capture_follows_every_law(aerodock, law):
    summary = campaign(aerodock, f"guidance.law={law}")
    assert summary["success_rate"] == 1
    assert summary["metrics"]["passes"]["mean"] < 1.1
    assert summary["metrics"]["velocity_error_mps"]["mean"] == pytest.approx(1, abs=0.1)


def test_it_calls_misses_early_in_rough_air(aerodock):
    rough = "wind.turbulence=moderate"
    careful = campaign(aerodock, rough, "guidance.closing.tolerance=0.6", runs=200)["metrics"]
    rash = campaign(aerodock, rough, "guidance.closing.tolerance=100", runs=200)["metrics"]
    assert careful["wave_offs"]["mean"] > 5 * rash["wave_offs"]["mean"]
    assert careful["passes"]["mean"] < rash["passes"]["mean"]


@pytest.mark.parametrize(
    "fault",
    [
        "{dropout_share: 0.3}",
        "{added_latency_s: 0.1}",
        "{jump_m: 3}",
        "{bias_m: [0, 0.1, 0]}",
    ],
)
def test_it_docks_through_faults_in_the_fixes(aerodock, fault):
    faulty, sound = campaign(aerodock, f"faults={fault}"), campaign(aerodock)
    assert faulty["success_rate"] > 0.9
    assert faulty["outcomes"]["breach"] == 0
    assert faulty["metrics"]["position_error_m"] != sound["metrics"]["position_error_m"]


def test_it_never_closes_blind(aerodock):
    trace, run = fly(aerodock, "faults.dropout_share=1", "time_limit_s=120")
    assert (run["outcome"], run["passes"]) == ("timeout", "1")
    assert max(trace["phase"]) == 1


def test_a_bias_into_the_hazard_does_not_lead_it_in(aerodock):
    summary = campaign(aerodock, "faults.bias_m=[0, 0, 10]", "time_limit_s=150", runs=32)
    assert summary["outcomes"]["timeout"] + summary["outcomes"]["missed"] == 32
