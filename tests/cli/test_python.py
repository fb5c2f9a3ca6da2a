"""The Python package, against the command."""

import copy
import csv
import ctypes
import locale
import multiprocessing
import pickle
import re
import signal
import subprocess
import threading
import tomllib

import numpy as np
import pytest
from conftest import ROOT
from PIL import Image
from test_detect import photo  # noqa: F401
from test_hazard import write_vortex_pair

pytestmark = pytest.mark.slow  # Python cannot load the library under the sanitizers


def check_same_as_csv(columns, path):
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert list(columns) == list(rows[0])
    for name, column in columns.items():
        cells = [row[name] or "nan" for row in rows]
        np.testing.assert_array_equal(column, np.array(cells).astype(column.dtype), name)


@pytest.mark.parametrize("preset", ["recovery-straight", "landing-slow", "track-spiral"])
def test_runs_and_traces_are_the_commands(ad, aerodock, tmp_path, preset):
    summary = aerodock.json("run", preset, "--runs", 20, "--seed", 7, "--out", "all")
    runs = ad.run(preset, runs=20, seed=7)
    check_same_as_csv(runs, tmp_path / "all" / "runs.csv")
    assert runs.summary["metrics"] == summary["metrics"]
    assert runs.success_ci95 == pytest.approx(summary["success_ci95"])
    part = ad.run(preset, runs=3, first=17, seed=7, threads=1)
    for name, column in part.items():
        np.testing.assert_array_equal(column, runs[name][17:])
    aerodock("run", preset, "--episode", 3, "--seed", 7, "--out", "one")
    trace = ad.trace(preset, episode=3, seed=7)
    check_same_as_csv(trace, tmp_path / "one" / "trace.csv")
    assert trace.outcome == runs["outcome"][3]


def test_changes_take_python_and_numpy_values(ad, aerodock):
    assert set(ad.presets()) == {path.stem for path in (ROOT / "presets").glob("*.yaml")}
    assert ad.__version__ in aerodock("--version").stdout
    changes = {
        "start.offset_m": np.array([9, 1e-5, -4]),
        "wind": {"speed_mps": np.float32(2.5), "turbulence": "light"},
        "carrier.heading_deg": "any",
        "safety.filter": np.False_,
        "runs": np.int64(12),
    }
    first = ad.Scenario("landing-slow", changes)
    for scenario in first, pickle.loads(pickle.dumps(first)), copy.deepcopy(first):
        assert (scenario.mission, scenario.runs) == ("landing", 12)
        assert scenario["start.offset_m"] == pytest.approx([9, 1e-5, -4])
        assert (scenario["wind.speed_mps"], scenario["wind.turbulence"]) == (2.5, "light")
        assert scenario["safety.filter"] is False
    assert ad.Scenario(first, {"wind.speed_mps": 1})["wind.speed_mps"] == 1
    assert first["wind.speed_mps"] == 2.5


def test_a_path_may_hold_anything(ad, tmp_path):
    path = tmp_path / 'ré: "a" #1.safetensors'
    path.write_bytes((ROOT / "models" / "recovery-policy.safetensors").read_bytes())
    changes = {"guidance.law": "prl", "guidance.policy": path}
    assert ad.run("recovery-straight", changes, runs=1).success_rate == 1


def test_a_sweep_is_flown_a_variant_at_a_time(ad):
    swept = ad.Scenario.from_yaml("base: landing-slow\nsweep:\n  carrier.speed_mps: [1, 3]\n")
    assert [variant["carrier.speed_mps"] for variant in swept.variants()] == [1, 3]
    for refused in ad.run, ad.trace, ad.DockingEnv, lambda each: ad.Scenario(each, {"seed": 2}):
        with pytest.raises(ad.BadInput, match="variants"):
            refused(swept)


def test_a_locale_with_a_decimal_comma_changes_nothing(ad, tmp_path, monkeypatch):
    (tmp_path / "source").write_text(
        'LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\nEND LC_NUMERIC\n'
    )
    (tmp_path / "map").write_text("<code_set_name> ASCII\nCHARMAP\n<U002C> \\x2c\nEND CHARMAP\n")
    subprocess.run(["localedef", "-c", "--quiet", "-f./map", "-i./source", "./comma"], cwd=tmp_path)
    monkeypatch.setenv("LOCPATH", str(tmp_path))

    def results():
        scenario = ad.Scenario("recovery-straight", {"guidance.law": "prl", "step_s": 0.02})
        metrics = ad.run(scenario, runs=2).summary["metrics"]
        return scenario.to_yaml(), scenario["step_s"], metrics, ad.hazard(scenario).summary

    expected, before = results(), locale.setlocale(locale.LC_NUMERIC)
    try:
        locale.setlocale(locale.LC_NUMERIC, "comma")
        assert results() == expected
        assert locale.str(1.5) == "1,5"
    finally:
        locale.setlocale(locale.LC_NUMERIC, before)


def test_bad_input_is_named(ad):
    cases = {
        "recovery-straight": lambda: ad.run("recovery-stright"),
        "carrier.speed_mps": lambda: ad.run("landing-slow", {"carrier.sped_mps": 1}),
        "nearest is wind.speed_mps": lambda: ad.Scenario("landing-slow")["wind.sped_mps"],
        "runs: expected 1 to": lambda: ad.run("landing-slow", runs=10**9),
        "seed: expected": lambda: ad.run("landing-slow", seed=-1),
        "threads: expected": lambda: ad.run("landing-slow", threads=10**6),
        "zero byte": lambda: ad.run("landing-slow\0.yaml"),
        "expected a recovery": lambda: ad.hazard("landing-slow"),
        "describe a field": lambda: ad.hazard("recovery-straight", axes="aft,right,up"),
        "shape of": lambda: ad.Policy().actions(np.zeros((6, 2))),
        "uint8": lambda: ad.Detector().detect(np.zeros((40, 40))),
        "got 4": lambda: ad.Detector().detect(np.zeros((40, 40, 4), np.uint8)),
        "0x0": lambda: ad.Detector().detect(np.zeros((0, 0), np.uint8)),
    }
    for named, case in cases.items():
        with pytest.raises(ad.BadInput, match=named):
            case()


def test_ctrl_c_stops_a_run_while_python_goes_on(ad):
    started = threading.Event()

    def interrupt():
        started.wait()
        signal.raise_signal(signal.SIGINT)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        ad.run("landing-slow", runs=10**7, threads=1, progress=lambda _: started.set())
    signal.signal(signal.SIGINT, before)
    for worker in [each for each in threading.enumerate() if each.name == "aerodock"]:
        worker.join(60)  # all the runs would take half an hour
        assert not worker.is_alive()


def test_an_error_in_progress_ends_the_run(ad):
    with pytest.raises(ZeroDivisionError):
        ad.run("landing-slow", {"time_limit_s": 0.1}, runs=10**6, progress=lambda done: done / 0)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_can_use_threads(ad):
    def fly():
        ad.DockingVectorEnv(64, "landing-slow", threads=2).reset()

    fly()
    child = multiprocessing.get_context("fork").Process(target=fly, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_the_hazard_is_the_commands(ad, aerodock, tmp_path):
    write_vortex_pair(tmp_path / "wake.csv", 150)
    hazard = ad.hazard("recovery-towed", field=tmp_path / "wake.csv")
    assert hazard.summary == aerodock.json("hazard", "recovery-towed", "--field", "wake.csv")
    assert hazard.scenario["hazard.model"] == "given"
    assert hazard.clearance_m(hazard.drogue_m) == pytest.approx(
        hazard.summary["drogue_clearance_m"]
    )
    assert np.abs(hazard.clearance_m(np.insert(hazard.outline_m, 1, 0, axis=1))).min() < 0.01


def test_clearances_and_gains_are_those_of_a_flight(ad):
    trace = ad.trace("recovery-straight", {"guidance.law": "prl", "safety.filter": False})
    points = np.stack([trace["x_m"], trace["y_m"], trace["z_m"]], axis=-1)
    hazard = ad.hazard("recovery-straight")
    np.testing.assert_array_equal(hazard.clearance_m(points), trace["clearance_m"])
    policy, speed, gamma, psi = (
        ad.Policy(),
        *(trace[k] for k in ("speed_mps", "gamma_rad", "psi_rad")),
    )
    velocity = speed * [np.cos(gamma) * np.cos(psi), np.cos(gamma) * np.sin(psi), np.sin(gamma)]
    carrier = [hazard.scenario["carrier.speed_mps"], 0, 0]
    errors = np.hstack([hazard.drogue_m - points, carrier - velocity.T])
    flown = np.stack([trace[f"{k}_{a}_per_s"] for k in ("attraction", "repulsion") for a in "xyz"])
    decisions = slice(0, -1, round(policy.interval_s / 0.01))
    np.testing.assert_allclose(policy.gains_per_s(errors[decisions]), flown.T[decisions], rtol=2e-3)
    assert policy.actions(errors[0]).shape == (6,)
    assert policy.actions(errors[:0]).shape == (0, 6)


def test_detections_are_the_commands(ad, aerodock, tmp_path, photo):  # noqa: F811
    expected = aerodock.json("detect", "pad.png", "--camera", "camera.yml")["frames"][0]
    detector = ad.Detector(camera=tmp_path / "camera.yml")
    pixels = np.asarray(Image.open(tmp_path / "pad.png"))
    for image in tmp_path / "pad.png", np.asfortranarray(pixels), np.dstack([pixels] * 3):
        (pad,) = detector.detect(image)
        for name in [
            "score",
            "box_px",
            "heading_rad",
            "bearing_rad",
            "position_m",
            "covariance_m2",
        ]:
            np.testing.assert_allclose(getattr(pad, name), expected["detections"][0][name], 1e-6)
    (followed,) = detector.detect(pixels, follows=True)
    assert followed.position_m == pytest.approx(pad.position_m, abs=0.005)
    assert ad.Detector().detect(pixels)[0].position_m is None
    with pytest.raises(ad.BadInput, match="320x240"):
        detector.detect(pixels[:100])


def test_the_declarations_are_the_headers(ad, tmp_path):
    abi = ad._abi
    header = (ROOT / "include" / "aerodock" / "aerodock.h").read_text()
    calls = re.findall(r"^(?!typedef)[\w *]+\b(ad_\w+)\(([^)]*)\);", header, re.MULTILINE)
    counts = {name: len(each) + 1 for name, each in abi.FALLIBLE.items()}
    counts |= {name: len(each) for name, (_, each) in abi.INFALLIBLE.items()}
    assert counts == {name: each.count(",") + (each != "void") for name, each in calls}
    lines = [header]
    for struct in ctypes.Structure.__subclasses__():
        if (name := struct.__name__).startswith("ad_"):
            lines.append(f'_Static_assert(sizeof({name}) == {ctypes.sizeof(struct)}, "");')
            for field, _ in struct._fields_:
                offset = getattr(struct, field).offset
                lines.append(f'_Static_assert(offsetof({name}, {field}) == {offset}, "");')
    assert len(lines) > 50
    (tmp_path / "check.c").write_text("\n".join(lines))
    flags = "-std=c11", "-pedantic-errors", "-fsyntax-only", f"-I{ROOT / 'include'}"
    subprocess.run(["cc", *flags, tmp_path / "check.c"], check=True)


def test_pip_and_make_generate_mavlink_with_the_same_pymavlink():
    pin = (ROOT / "scripts" / "mavlink-requirements.txt").read_text().split()[-1]
    assert pin in tomllib.loads((ROOT / "pyproject.toml").read_text())["build-system"]["requires"]


@pytest.mark.parametrize("page", ["python.md", "gymnasium.md"])
def test_the_manuals_examples_run(ad, capsys, page):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    exec("".join(examples), {})
    assert "success" in capsys.readouterr().out
