"""An episode depends on scenario, seed and index alone: for one preset of each kind."""

import json
import subprocess

import pytest
import yaml
from conftest import PROGRAM

RUNS = 37  # refills the widest lanes, and leaves some idle at the end


def described(*arguments):
    command = [PROGRAM, "presets", *arguments, "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def presets_to_fly():
    """The first preset of each mission, and the others as slow tests. Rendered ones fly apart."""
    missions = set()
    for preset in described()["presets"]:
        settings = yaml.safe_load(described(preset["name"])["yaml"])
        if settings.get("camera", {}).get("mode") != "rendered":
            marks = [pytest.mark.slow] if preset["mission"] in missions else []
            missions.add(preset["mission"])
            yield pytest.param(preset["name"], marks=marks)


def rows(aerodock, *arguments, **options):
    out = aerodock.folder / "out"
    aerodock("run", *arguments, "--out", out, "--force", **options)
    return (out / "runs.csv").read_bytes()


@pytest.mark.parametrize("preset", list(presets_to_fly()))
def test_threads_lanes_replays_and_reruns_give_the_same_bytes(aerodock, tmp_path, preset):
    widest = aerodock.json("run", preset, "--runs", RUNS, "--seed", 3, "--out", "first")["lanes"]
    expected = (tmp_path / "first/runs.csv").read_bytes()
    for lanes, threads in [(1, 5), (4, 3), (8, 2), (16, 1)]:
        if lanes <= widest:
            options = ("--lanes", lanes, "--threads", threads)
            assert rows(aerodock, preset, "--runs", RUNS, "--seed", 3, *options) == expected
    header, *lines = expected.splitlines()
    assert rows(aerodock, preset, "--seed", 3, "--episode", 33).splitlines() == [header, lines[33]]
    (tmp_path / "first").rename(tmp_path / "moved")
    assert rows(aerodock, tmp_path / "moved/scenario.yaml", cwd="/") == expected
    assert rows(aerodock, preset, "--runs", 1, "--seed", 4).splitlines()[1] != lines[0]


@pytest.mark.slow
def test_a_million_recoveries_stay_under_200_mb(aerodock, tmp_path):
    # Memory grows with the successes and not with their length, so these all dock at once.
    brief = [
        "guidance.law=apf",
        "start={offset_m: [0, 0, 20], offset_spread_m: [9, 9, 9], speed_mps: 161}",
        "capture={distance_m: 100, speed_mps: 100}",
    ]
    run = [PROGRAM, "run", "recovery-straight", "--runs", "1e6", "--out", tmp_path, "--json"]
    result = subprocess.run(
        ["time", "--format", "%M", *run, *(f"--set={setting}" for setting in brief)],
        capture_output=True,
        check=True,
    )
    assert json.loads(result.stdout)["outcomes"]["success"] == 1_000_000
    assert int(result.stderr.split()[-1]) < 200_000_000 / 1024
    assert (tmp_path / "runs.csv").read_bytes().count(b"\n") == 1_000_001
    (tmp_path / "runs.csv").unlink()
