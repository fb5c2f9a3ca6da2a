import csv

import pytest

LAWS = ["pid", "rbf-pid", "geometric"]
DEAD_CAT = (
    "uav.rotors=[{x_m: 0.12, y_m: 0.22, spin: clockwise},"
    " {x_m: 0.12, y_m: -0.22, spin: anticlockwise}, {x_m: -0.2, y_m: 0.14, spin: anticlockwise},"
    " {x_m: -0.2, y_m: -0.14, spin: clockwise}]"
)


def options(settings):
    return [word for setting in settings for word in ("--set", setting)]


def run(aerodock, scenario, *settings, runs=64):
    return aerodock.json("run", scenario, "--runs", runs, "--seed", 31, *options(settings))


def mean(summary, metric):
    return summary["metrics"][metric]["mean"]


def rows(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def test_controllers_rank_on_the_spiral(aerodock):
    def rms(law, scale=1):
        settings = f"control.law={law}", f"control.pid.gain_scale={scale}"
        summary = run(aerodock, "track-spiral", *settings, runs=16)
        assert summary["success_rate"] == 1
        assert summary["metrics"]["max_velocity_error_mps"]["max"] < 0.3
        return mean(summary, "rms_error_m")

    assert rms("rbf-pid") < 1.1 * rms("pid")
    assert rms("rbf-pid", 1 / 3) < 0.8 * rms("pid", 1 / 3)
    assert rms("geometric") < 0.7 * rms("pid")


@pytest.mark.parametrize("basis", ["thin-plate", "cubic", "multiquadric", "inverse-multiquadric"])
def test_other_bases_track(aerodock, basis):
    settings = "control.law=rbf-pid", f"control.rbf.basis={basis}"
    summary = run(aerodock, "track-spiral", *settings, runs=16)
    assert summary["success_rate"] == 1
    assert mean(summary, "rms_error_m") < 0.008


def test_a_push_beyond_the_thrust_loses_the_run(aerodock):
    summary = run(aerodock, "track-spiral", "disturbance.growth_nps=2", runs=4)
    assert summary["outcomes"]["missed"] == 4


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("scenario", ["landing-slow", "x500"])
def test_each_law_lands(aerodock, law, scenario):
    source = aerodock.root / "examples" / "x500.yaml" if scenario == "x500" else scenario
    summary = run(aerodock, source, f"control.law={law}")
    assert summary["success_rate"] == 1
    assert mean(summary, "touchdown_error_m") < 0.03


@pytest.mark.parametrize(
    "settings",
    [
        [DEAD_CAT],
        ["uav.rotor_count=6", "uav.mass_kg=2.5", "uav.inertia_kgm2=[0.04, 0.05, 0.08]"],
        ["uav.mass_kg=3.3"],
        ["uav.motor_lag_s=0.2"],
        ["carrier.mass_kg=24"],
        ["carrier.speed_mps=5", "carrier.turn_radius_m=-80"],
        ["wind.speed_mps=5", "wind.turbulence=light"],
        ["camera.rate_hz=8"],
        ["start.offset_m=[0, 0, 5]", "start.offset_spread_m=[1, 1, 1]"],
        ["step_s=0.02", "safety.filter=false"],
    ],
    ids=lambda settings: settings[0][:24],
)
def test_other_vehicles_and_conditions_land(aerodock, settings):
    assert run(aerodock, "landing-slow", *settings)["success_rate"] == 1


@pytest.mark.parametrize(
    ("setting", "outcome"),
    [
        ("time_limit_s=5", "timeout"),
        ("approach.touchdown_mps=0.9", "missed"),
        ("start.offset_m=[0, 1, 0]", "breach"),
    ],
)
def test_failures_are_told_apart(aerodock, setting, outcome):
    summary = run(aerodock, "landing-slow", setting, "start.offset_spread_m=[0, 0, 0]", runs=16)
    assert summary["outcomes"][outcome] == 16


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("uav.mass_kg=5", ["uav.mass_kg", "cannot hover"]),
        ("uav.mass_kg=0.1", ["cannot hover", "least throttle"]),
        ("carrier.mass_kg=40", ["carrier.mass_kg", "cannot hover"]),
        (DEAD_CAT.replace("anticlockwise", "clockwise"), ["uav.rotors", "yaw"]),
        (DEAD_CAT.replace("-0.2,", "0.4,"), ["uav.rotors", "push downwards"]),
        ("carrier.speed_mps=30", ["carrier.speed_mps", "tilt"]),
        ("uav.foot_offset_m=[0.5, 0.5]", ["feet do not fit"]),
        ("carrier.arm_m=0.5", ["keep-out zone"]),
        ("camera.latency_s=0.6", ["camera.latency_s", "at most"]),
    ],
)
def test_what_cannot_fly_is_refused_with_the_reason(aerodock, setting, words):
    message = aerodock.refuses("run", "landing-slow", "--set", setting)
    assert all(word in message for word in words), message


@pytest.mark.parametrize("scenario", ["landing-slow", "track-spiral"])
def test_rough_flights_are_the_same_at_one_lane_and_the_widest(aerodock, tmp_path, scenario):
    rough = options(["control.law=rbf-pid", "wind.speed_mps=13", "wind.turbulence=severe"])
    aerodock("run", scenario, "--runs", 20, *rough, "--out", "wide")
    aerodock("run", scenario, "--runs", 20, *rough, "--out", "one", "--lanes", 1)
    assert (tmp_path / "wide/runs.csv").read_bytes() == (tmp_path / "one/runs.csv").read_bytes()


def test_trace_starts_where_it_was_told_and_passes_through_the_phases(aerodock, tmp_path):
    start = ["start.offset_m=[12, -5, -7]", "start.offset_spread_m=[0, 0, 0]"]
    settings = options([*start, "carrier.heading_deg=90"])
    aerodock("run", "landing-slow", *settings, "--episode", 2, "--out", "one")
    trace = rows(tmp_path / "one/trace.csv")
    first, last = ({key: float(text) for key, text in trace[at].items()} for at in (0, -1))
    assert [first["x_m"], first["y_m"], first["z_m"]] == pytest.approx([-12, 5, 7], abs=1e-4)
    assert list(dict.fromkeys(row["phase"] for row in trace)) == ["0", "1", "2", "3", "4"]
    assert last["z_m"] == pytest.approx(0.15, abs=0.002)
    assert last["throttle"] == 0
    assert [last["carrier_x_m"], last["carrier_y_m"]] == pytest.approx([0, last["t_s"]], abs=0.1)
    assert max(float(row["downwash_n"]) for row in trace) > 7
