import pytest


@pytest.mark.parametrize("preset", ["landing-day", "landing-night"])
def test_a_landing_on_rendered_frames_is_exact(aerodock, preset):
    summary = aerodock.json("run", preset, "--runs", 2, "--set", "camera.rate_hz=8")
    assert summary["success_rate"] == 1
    assert summary["metrics"]["touchdown_error_m"]["mean"] < 0.075
    assert summary["lanes"] == 1


def test_an_episode_does_not_depend_on_those_flown_before_it(aerodock, tmp_path):
    common = ["run", "landing-night", "--set", "camera.rate_hz=8", "--threads", 1]
    aerodock(*common, "--runs", 2, "--out", "both")
    aerodock(*common, "--episode", 1, "--out", "second")
    both, second = ((tmp_path / name / "runs.csv").read_text() for name in ("both", "second"))
    assert both.splitlines()[-1] == second.splitlines()[-1]


def test_it_is_the_pixels_that_land_it(aerodock):
    """With too few of them to show the pad, the UAV never descends."""
    sets = ["width_px=32", "height_px=32", "min_pad_px=1", "rate_hz=4"]
    options = [word for each in sets for word in ("--set", f"camera.{each}")]
    options += ["--set", "time_limit_s=40", "--runs", 1]
    assert aerodock.json("run", "landing-day", *options)["outcomes"]["timeout"] == 1


def test_a_missing_detector_is_named(aerodock):
    message = aerodock.refuses("run", "landing-day", "--set", "camera.detector=none.safetensors")
    assert "camera.detector" in message


def test_a_model_camera_that_drops_every_frame_never_lands(aerodock):
    sets = ["--set", "camera.dropout=1", "--set", "time_limit_s=40"]
    assert aerodock.json("run", "landing-slow", "--runs", 4, *sets)["outcomes"]["timeout"] == 4
