"""What each release stored still opens, and what a later one stores is refused with the cause.

An archive in released/ holds what that release wrote, and is never written again. To keep it small,
it has no pages, and each tensor of over 100 kB repeats its first values, under a new checksum.
answers.json has what that release computed from its policy and its detector.
"""

import json
import tarfile

import numpy as np
import pytest
import yaml
from conftest import ROOT

ARCHIVES = sorted((ROOT / "tests/cli/released").glob("*.tar.xz"))
RESUME = (
    "train recovery-straight --threads 1 --out resumed.safetensors --set time_limit_s=1 "
    "--set training.updates=60 --set training.precision=fp32 "
    "--set training.decision_interval_s=0.01 --set training.validation_runs=16"
)


@pytest.fixture(params=ARCHIVES, ids=lambda path: path.name.removesuffix(".tar.xz"))
def stored(request, tmp_path):
    with tarfile.open(request.param) as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (tmp_path / member.name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / member.name).write_bytes(archive.extractfile(member).read())
    return tmp_path


def leaves(tree, key=""):
    if not isinstance(tree, dict | list):
        return {key: tree}
    items = tree.items() if isinstance(tree, dict) else enumerate(tree)
    return {k: v for name, item in items for k, v in leaves(item, f"{key}.{name}").items()}


def settings_in(folder):
    return leaves(yaml.safe_load((folder / "scenario.yaml").read_text()))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize("name", ["recovery", "towed", "landing", "tracking", "hazard", "vehicle"])
def test_a_scenario_keeps_every_setting(aerodock, stored, name):
    aerodock("run", f"{name}/scenario.yaml", "--runs", 2, "--out", "again")
    before = settings_in(stored / name) | {".runs": 2}
    before.pop(".base", None)
    assert before.items() <= settings_in(stored / "again").items()


@pytest.mark.parametrize("name", ["recovery", "towed", "landing", "tracking"])
def test_results_are_kept_and_the_new_ones_have_all_their_fields(aerodock, stored, name):
    before = contents(stored / name)
    summary = aerodock.json("run", f"{name}/scenario.yaml", "--out", name)
    assert contents(stored / name / "earlier-1") == before
    assert leaves(json.loads(before["summary.json"])).keys() <= leaves(summary).keys()
    tables = before["runs.csv"], (stored / name / "runs.csv").read_bytes()
    old_columns, new_columns = (set(table.split()[0].split(b",")) for table in tables)
    assert old_columns <= new_columns


@pytest.mark.slow  # Python cannot load the library under the sanitizers
def test_weights_give_the_same_answers(aerodock, ad, stored):
    answers = json.loads((stored / "answers.json").read_text())
    gains = ad.Policy(stored / "policy.safetensors").gains_per_s(answers["errors"])
    np.testing.assert_allclose(gains, answers["gains_per_s"], rtol=1e-5)
    (frame,) = aerodock.json("detect", "frame.png", "--model", "detector.safetensors")["frames"]
    (found,), (expected,) = frame["detections"], answers["detections"]
    assert found["name"] == expected["name"]
    assert found["box_px"] == pytest.approx(expected["box_px"], abs=0.5)


@pytest.mark.slow
def test_training_resumes(aerodock, stored):
    assert aerodock.json(*RESUME.split())["resumed_at"] > 0


def test_a_stopped_campaign_is_left_whole_and_its_scenario_flies(aerodock, stored):
    (folder,) = (stored / "stopped").iterdir()
    before = contents(folder)
    said = aerodock("run", folder / "scenario.yaml", "--runs", 2, "--out", "stopped").stderr
    assert f"not resuming {folder.name}" in said
    assert contents(folder) == before


def test_a_cfd_case_is_known_as_ours(aerodock, stored):
    line = ("cfd", "recovery-straight", "--write-only", "--out", "case")
    assert "already holds a case" in aerodock.refuses(*line)


@pytest.mark.parametrize(
    ("name", "key", "line"),
    [
        ("policy.safetensors", "format", "export policy.safetensors --out p.c"),
        ("detector.safetensors", "version", "detect frame.png --model detector.safetensors"),
        ("resumed.safetensors.checkpoint", "format", RESUME),
    ],
)
def test_later_weights_are_refused_and_left(aerodock, stored, name, key, line):
    later = (stored / name).read_bytes().replace(b'"cfg"', b'"net"', 1)
    later = later.replace(f'"{key}":"1"'.encode(), f'"{key}":"9"'.encode(), 1)
    (stored / name).write_bytes(later)
    assert "update aerodock" in aerodock.refuses(*line.split())
    assert (stored / name).read_bytes() == later


@pytest.mark.parametrize("command", ["run", "vehicle"])
def test_a_later_yaml_file_is_refused_before_its_new_keys(aerodock, tmp_path, command):
    (tmp_path / "later.yaml").write_text("new_key: 1\nformat: 2\n")
    assert "later.yaml:2: format 2 needs a newer" in aerodock.refuses(command, "later.yaml")


@pytest.mark.parametrize(
    "line",
    [
        "pad --out pad.svg",
        "export shipped-policy --out policy.onnx",
        "presets",
        "presets landing-slow",
        "detect frame.png --lines",
    ],
)
def test_json_has_its_format(aerodock, stored, line):
    assert aerodock.json(*line.split())["format"] == 1
