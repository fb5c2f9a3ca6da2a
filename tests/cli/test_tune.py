"""`tune`, and the gains that it found for the presets."""

import pytest
import yaml

APF = ("--set", "guidance.law=apf")
POOR = (
    "--set",
    "guidance.apf={attraction_per_s: [0.08, 0.08, 0.15], repulsion_range_m: [9, 9, 9]}",
)
COARSE = ("recovery-straight", *APF, "--set", "step_s=0.05", "--set", "time_limit_s=200")


@pytest.mark.slow
def test_tuning_improves_poor_gains_on_other_starts(aerodock, tmp_path):
    options = ("--evaluations", 800, "--runs", 128, "--out", "tuned.yaml")
    result = aerodock.json("tune", *COARSE, *POOR, *options)
    written = yaml.safe_load((tmp_path / "tuned.yaml").read_text())["guidance"]["apf"]
    assert {f"guidance.apf.{key}": gains for key, gains in written.items()} == result["gains"]
    assert len(set(written["attraction_per_s"])) == 3
    assert (
        aerodock.json("run", "tuned.yaml", "--runs", 128)["metrics"] == result["after"]["metrics"]
    )
    poor = aerodock.json("run", *COARSE, *POOR, "--seed", 77, "--runs", 200)
    tuned = aerodock.json("run", "tuned.yaml", "--seed", 77, "--runs", 200)
    assert tuned["success_rate"] >= 0.95
    assert tuned["metrics"]["time_s"]["mean"] < 0.7 * poor["metrics"]["time_s"]["mean"]


def test_threads_do_not_change_the_gains_and_the_earlier_file_is_kept(aerodock, tmp_path):
    for threads in (1, 3):
        options = ("--evaluations", 30, "--runs", 8, "--threads", threads, "--out", "tuned.yaml")
        aerodock("tune", *COARSE, *POOR, *options)
    assert (tmp_path / "tuned.yaml").read_text() == (tmp_path / "tuned.yaml.earlier-1").read_text()


@pytest.mark.slow
def test_another_mission_is_tuned_through_its_own_table(aerodock):
    poor = ("--set", "control.law=geometric", "--set", "control.geometric.level_radps=1")
    options = ("--evaluations", 30, "--runs", 16, "--out", "tuned.yaml")
    result = aerodock.json("tune", "track-spiral", *poor, *options)
    assert result["gains"]["control.geometric.level_radps"] > 1
    errors = [result[when]["metrics"]["rms_error_m"]["mean"] for when in ("after", "before")]
    assert errors[0] < 0.8 * errors[1]


def test_a_hopeless_search_writes_nothing(aerodock, tmp_path):
    options = ("--set", "time_limit_s=1", "--evaluations", 20, "--runs", 4, "--out", "tuned.yaml")
    assert "no gains" in aerodock("tune", *COARSE, *options, status=1).stderr
    assert not list(tmp_path.iterdir())


def test_a_law_without_fixed_gains_points_to_one_with_them(aerodock):
    options = ("--set", "guidance.law=prl", "--out", "tuned.yaml")
    assert "add --set guidance.law=apf" in aerodock.refuses("tune", "recovery-straight", *options)


@pytest.mark.slow
@pytest.mark.parametrize(("preset", "most_s"), [("recovery-straight", 42), ("recovery-wide", 57)])
def test_the_shipped_gains_are_a_strong_baseline(aerodock, preset, most_s):
    requirements = ("--require", "success_rate>=0.99", "--require", f"time_s.mean<={most_s}")
    aerodock("run", preset, *APF, "--set", "safety.filter=false", "--runs", 10_000, *requirements)
