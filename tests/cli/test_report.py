"""What report.html holds. report_in_browser.py checks what it shows."""

import base64

import numpy as np
import pytest
from test_run import APF, report_data, rows_of

OUTCOMES = ["success", "breach", "missed", "timeout", "diverged"]
# Short flights from near the drogue, of which some dock in time.
NEAR = (*APF, "--set", "start={offset_m: [3, 0, 0], offset_spread_m: [2, 2, 2]}")
MIXED = (*NEAR, "--set", "start={speed_mps: 161, gamma_rad: 0, psi_rad: 0}")
MIXED += ("--set", "start={speed_spread_mps: 1, gamma_spread_rad: 0, psi_spread_rad: 0}")
MIXED += ("--set", "time_limit_s=3")


def floats(packed, width):
    return np.frombuffer(base64.b64decode(packed, validate=True), "<f4").reshape(-1, width)


def episodes(data, packed):
    """Each row has the outcome, the point of contact, the starts and the metrics."""
    rows = floats(packed["rows"], 3 + len(data["starts"]) + len(data["metrics"]))
    return [int(index) for index in packed["indices"]], rows


def test_the_sample_the_bins_and_the_worst_agree_with_the_rows(aerodock, tmp_path):
    aerodock("run", *MIXED, "--runs", 5000, "--threads", 3, "--out", "out")
    data, rows = report_data(tmp_path / "out"), rows_of(tmp_path / "out/runs.csv")
    names = [column["name"] for column in data["starts"] + data["metrics"]]
    table = np.array([[row[name] or "nan" for name in names] for row in rows], np.float32)
    outcomes = np.array([OUTCOMES.index(row["outcome"]) for row in rows])
    sample = data["details"][0]["sample"]

    indices, kept = episodes(data, sample["episodes"])
    later_failures = [i for i in range(2000, 5000) if outcomes[i]]
    assert 500 < len(later_failures) < 2900
    assert indices == [*range(2000), *later_failures[:500]]
    assert np.array_equal(kept[:, 3:], table[indices], equal_nan=True)
    assert np.array_equal(kept[:, 0], outcomes[indices])

    bins = sample["bins"][0]
    inner_edges = np.linspace(bins["low"], bins["high"], 13)[1:-1]
    expected = np.zeros((12, 5))
    np.add.at(expected, (np.digitize(table[:, 0], inner_edges), outcomes), 1)
    assert np.array_equal(bins["outcomes"], expected)

    worst = []
    for outcome in range(5):
        by = table[:, names.index("position_error_m" if outcome else "time_s")]
        worst += sorted(np.flatnonzero(outcomes == outcome), key=lambda i, by=by: -by[i])[:5]
    assert episodes(data, sample["worst"])[0] == worst

    aerodock("run", *MIXED, "--runs", 5000, "--threads", 1, "--lanes", 4, "--out", "again")
    assert report_data(tmp_path / "again")["details"][0]["sample"] == sample


@pytest.mark.parametrize(
    ("preset", "metric"),
    [("landing-fleet", "touchdown_error_m"), ("recovery-towed", "position_error_m")],
)
def test_the_scatter_is_as_far_from_the_centre_as_the_metric_says(
    aerodock, tmp_path, preset, metric
):
    aerodock("run", preset, "--runs", 8, "--out", "out")
    data = report_data(tmp_path / "out")
    _, kept = episodes(data, data["details"][0]["sample"]["episodes"])
    errors = [float(row[metric]) for row in rows_of(tmp_path / "out/runs.csv")]
    assert np.hypot(kept[:, 1], kept[:, 2]) == pytest.approx(errors, abs=1e-5)


def test_a_replay_is_the_trace_with_its_cable(aerodock, tmp_path):
    aerodock("run", "recovery-towed", "--episode", 3, "--out", "out")
    data, trace = report_data(tmp_path / "out"), rows_of(tmp_path / "out/trace.csv")
    flight = data["details"][0]["flights"][0]
    rows, columns = floats(flight["rows"], flight["width"]), len(data["trace"])
    for ours, theirs in (rows[0], trace[0]), (rows[-1], trace[-1]):
        assert np.array_equal(ours[:columns], np.array(list(theirs.values()), np.float32))
    drogue = [float(trace[-1][f"drogue_{axis}_m"]) for axis in "xyz"]
    nodes = np.vstack([rows[-1, columns + 1 :].reshape(-1, 3), drogue])
    links = np.linalg.norm(np.diff(nodes, axis=0), axis=1)
    assert len(links) > 1 and links == pytest.approx(links[0], rel=0.01)


@pytest.mark.slow
def test_the_largest_sweep_has_a_report_under_10_mb(aerodock, tmp_path):
    values = ",".join(f"{0.5 + i / 100:.2f}" for i in range(100))
    sweeps = ("--sweep", f"wind.speed_mps={values}", "--sweep", f"carrier.speed_mps={values}")
    aerodock("run", "landing-slow", "--set", "time_limit_s=1", "--runs", 1, *sweeps, "--out", "out")
    assert len(report_data(tmp_path / "out")["briefs"]) == 10_000
    # So few steps and runs leave most of the room for flights and samples, 4.2 MB, unused.
    assert (tmp_path / "out/report.html").stat().st_size < 10e6 - 4.2e6
