"""`run`: its outputs, sweeps and requirements, and what becomes of earlier results."""

import csv
import json
import re
import resource
import shlex
import shutil
import signal
import subprocess

import numpy as np
import pytest

APF = ("recovery-straight", "--set", "guidance.law=apf")
SOME_FAIL = (*APF, "--set", "time_limit_s=32", "--runs", 100)


def rows_of(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def report_data(folder):
    page = (folder / "report.html").read_text()
    return json.loads(re.search(r'<script id="data"[^>]*>(.*?)</script>', page, re.DOTALL)[1])


def test_the_summary_agrees_with_the_rows(aerodock, tmp_path):
    summary = aerodock.json("run", *SOME_FAIL, "--seed", 5, "--out", "out")
    out = tmp_path / "out"
    assert set(files_in(out)) == {"summary.json", "runs.csv", "scenario.yaml", "report.html"}
    assert summary == json.loads((out / "summary.json").read_text())
    assert [summary[key] for key in ("format", "mission", "runs", "seed")] == [
        1,
        "recovery",
        100,
        5,
    ]
    rows = rows_of(out / "runs.csv")
    assert [int(row["episode"]) for row in rows] == list(range(100))
    outcomes = [row["outcome"] for row in rows]
    names = ("success", "breach", "missed", "timeout", "diverged")
    assert summary["outcomes"] == {name: outcomes.count(name) for name in names}
    low, high = summary["success_ci95"]
    assert 0 < low < summary["success_rate"] == outcomes.count("success") / 100 < high < 1
    assert summary["steps"] == round(sum(float(row["time_s"]) for row in rows) / 0.01)
    for name, figures in summary["metrics"].items():
        values = [float(row[name]) for row in rows if row["outcome"] == "success"]
        expected = [np.mean(values), *np.percentile(values, [50, 95, 100])]
        assert [figures[key] for key in ("mean", "p50", "p95", "max")] == pytest.approx(expected)


def test_no_success_gives_valid_json(aerodock):
    summary = aerodock.json("run", *APF, "--set", "time_limit_s=1", "--runs", 5, "--out", "out")
    assert summary["success_ci95"] == pytest.approx([0, 1 - 0.025 ** (1 / 5)])
    assert summary["metrics"]["time_s"]["mean"] is None


def test_a_trace_has_a_row_for_each_step(aerodock, tmp_path):
    summary = aerodock.json("run", *APF, "--episode", 7, "--out", "out")
    trace = rows_of(tmp_path / "out/trace.csv")
    assert len(trace) == summary["steps"] + 1
    assert float(trace[0]["t_s"]) == 0
    assert trace[-1]["t_s"] == rows_of(tmp_path / "out/runs.csv")[0]["time_s"]


def test_the_printed_replay_command_works(aerodock, tmp_path):
    out = "it's $(here) é"
    text = aerodock("run", *SOME_FAIL, "--sweep", "wind.speed_mps=0,5", "--out", out).stdout
    replay = shlex.split(re.search(r"failed episode.*\n(.*)", text)[1])
    assert aerodock.json(*replay[1:])["success_rate"] == 0
    assert (tmp_path / replay[-1] / "trace.csv").exists()


def test_a_sweep_flies_each_combination_from_the_same_starts(aerodock, tmp_path):
    sweeps = ("--sweep", "carrier.speed_mps=150,161", "--sweep", "capture.distance_m=0.3,1,2")
    variants = aerodock.json("run", *APF, "--runs", 8, *sweeps, "--out", "out")["variants"]
    assert len(variants) == 6
    assert variants[1]["settings"] == {"carrier.speed_mps": 150, "capture.distance_m": 1}
    assert variants[3]["metrics"] == aerodock.json("run", *APF, "--runs", 8)["metrics"]
    rows = rows_of(tmp_path / "out/runs.csv")
    assert len(rows) == 48
    assert len({(row["episode"], row["start_offset_x_m"]) for row in rows}) == 8
    aerodock("run", "out/scenario.yaml", "--out", "again")
    assert rows_of(tmp_path / "again/runs.csv") == rows


@pytest.mark.parametrize(
    ("requirement", "status"),
    [
        ("success_rate>=0.1", 0),
        ("success_rate >= 0.99", 3),
        ("metrics.time_s.max<=32", 0),
        ("timeout==0", 3),
        ("success_rate>=99", 2),
        ("sucess_rate>=0.5", 2),
        ("success_rate", 2),
    ],
)
def test_a_requirement_sets_the_exit_status(aerodock, tmp_path, requirement, status):
    aerodock("run", *SOME_FAIL, "--require", requirement, "--out", "out", status=status)
    assert (tmp_path / "out/summary.json").exists() == (status != 2)


def test_earlier_results_are_kept_unless_forced(aerodock, tmp_path):
    out = tmp_path / "out"
    aerodock("run", *APF, "--episode", 1, "--out", out)
    first = files_in(out)
    (out / "notes.txt").write_text("mine")
    assert "earlier-1" in aerodock("run", *APF, "--runs", 2, "--out", out).stderr
    assert files_in(out / "earlier-1") == first
    assert set(files_in(out)) == set(first) - {"trace.csv"} | {"notes.txt"}
    aerodock("run", *APF, "--runs", 3, "--out", out, "--force")
    assert len(rows_of(out / "runs.csv")) == 3
    assert not (out / "earlier-2").exists()


def test_results_keep_a_copy_of_a_file_that_the_scenario_names(aerodock, tmp_path):
    weights = next((aerodock.root / "models").glob("*detector*.safetensors")).read_bytes()
    (tmp_path / "case").mkdir()
    (tmp_path / "case/mes poids é").write_bytes(weights)
    (tmp_path / "case/a.yaml").write_text("base: landing-slow\ncamera.detector: mes poids é\n")
    for _ in range(2):
        aerodock("run", "case/a.yaml", "--runs", 1, "--out", "out")
    shutil.rmtree(tmp_path / "case")
    aerodock("run", "out/earlier-1/scenario.yaml", "--out", "again")
    assert [path.read_bytes() for path in (tmp_path / "again/inputs").glob("*/*")] == [weights]


def test_a_failed_write_leaves_the_old_results(aerodock, tmp_path):
    aerodock("run", *APF, "--runs", 2, "--out", "out")
    before = files_in(tmp_path / "out")

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    options = ("--runs", 3, "--out", "out", "--force")
    failed = aerodock("run", *APF, *options, status=1, preexec_fn=limit_file_size)
    assert "cannot write" in failed.stderr
    assert files_in(tmp_path / "out") == before


def test_an_interrupted_run_leaves_the_old_results(aerodock, tmp_path):
    aerodock("run", *APF, "--runs", 2, "--out", "out")
    before = files_in(tmp_path / "out")
    command = [aerodock.program, "run", *APF, "--runs", "1e7", "--threads", "1", "--force"]
    with subprocess.Popen([*command, "--out", tmp_path / "out"], stderr=subprocess.PIPE) as run:
        while not list((tmp_path / "out").glob("unfinished-*/scenario.yaml")):
            with pytest.raises(subprocess.TimeoutExpired):
                run.wait(0.02)
        run.terminate()
        assert run.wait(60) == -signal.SIGTERM
    assert files_in(tmp_path / "out") == before


def test_the_report_is_offline_and_keeps_text_as_text(aerodock, tmp_path):
    name = "<script>alert(1)<!--.yaml"
    (tmp_path / name).write_text("base: recovery-straight\nguidance.law: apf\ntime_limit_s: 32\n")
    aerodock("run", name, "--runs", 50, "--out", "out")
    page = (tmp_path / "out/report.html").read_text()
    assert "<script>alert" not in page
    assert not re.search(r'<(script|link)[^>]*(src|href)="(?!data:)', page)
    data = report_data(tmp_path / "out")
    assert data["title"] == name
    successes = data["variants"][0]["outcomes"]["success"]
    assert sum(data["details"][0]["histograms"][0]) == successes
