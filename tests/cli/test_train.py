import csv
import json
import os
import signal
import struct
import subprocess
import time
from pathlib import Path

import pytest

UNFILTERED = ("--set", "safety.filter=false")
PRL = ("--set", "guidance.law=prl", *UNFILTERED)
SHIPPED = "models/recovery-policy.safetensors"


def training(out, updates, *more):
    brief = f"training={{updates: {updates}, validation_runs: 32}}"
    return ("train", "recovery-straight", "--out", out, "--set", brief, "--threads", 1, *more)


def stop_midway(aerodock, arguments, how, after_cpu_s):
    """Send a signal once the command has worked for a while, however loaded the machine is."""
    command = [aerodock.program, *map(str, arguments)]
    with subprocess.Popen(command, cwd=aerodock.folder, stderr=subprocess.PIPE, text=True) as job:
        ticks = after_cpu_s * os.sysconf("SC_CLK_TCK")
        while int(Path(f"/proc/{job.pid}/stat").read_text().split()[13]) < ticks:
            assert job.poll() is None, job.stderr.read()
            time.sleep(0.01)
        job.send_signal(how)
        message = job.stderr.read()
    assert job.returncode == -how
    return message


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["recovery-straight", "recovery-circle", "recovery-wide"])
def test_the_shipped_policy_is_faster_than_tuned_apf(aerodock, preset):
    flown = aerodock.json(
        "run", preset, "--runs", 2000, "--seed", 41, *UNFILTERED, "--sweep", "guidance.law=apf,prl"
    )
    apf, prl = flown["variants"]
    assert prl["success_rate"] >= 0.998
    assert prl["metrics"]["time_s"]["mean"] <= 0.95 * apf["metrics"]["time_s"]["mean"]


@pytest.mark.parametrize(
    ("options", "note"),
    [
        (["--set", "carrier.speed_mps=130"], None),
        (["--set", "carrier.speed_mps=80"], "carrier.speed_mps 100 to 181 (here 80)"),
        (["--set", "hazard.model=computed"], "hazard.model paper (here computed)"),
        (["--sweep", "uav.max_acceleration_mps2=5,2"], "uav.max_acceleration_mps2 5 (here 2)"),
        (["--set", "hazard.model=computed", "--set", "guidance.law=apf"], None),
    ],
)
def test_a_policy_flown_outside_its_training_says_so(aerodock, options, note):
    said = aerodock("run", "recovery-wide", "--runs", 1, *PRL, *options).stderr
    assert (note in said and "aerodock train" in said) if note else said == ""


@pytest.mark.parametrize(
    "change",
    [
        "start={offset_m: [-1500, 0, 0], offset_spread_m: [500, 0, 0]}",
        "start={offset_m: [1500, 0, 0], offset_spread_m: [500, 0, 0]}",
        "carrier.speed_mps=130",
        "carrier.speed_mps=180",
    ],
)
def test_the_shipped_policy_docks_from_ahead_and_astern_and_at_other_speeds(aerodock, change):
    flown = aerodock.json("run", "recovery-straight", "--runs", 200, *PRL, "--set", change)
    assert flown["success_rate"] >= 0.99


@pytest.mark.slow
def test_a_short_training_learns_to_dock_and_keeps_its_best(aerodock, tmp_path):
    result = aerodock.json(*training("p", 3000))
    curve = list(csv.DictReader((tmp_path / "p.curve.csv").open()))
    assert [point["updates"] for point in curve] == ["1000", "2000", "3000"]
    assert result["best_at"] == int(min(curve, key=lambda point: float(point["cost_s"]))["updates"])
    assert result["stability"]["holds"]
    assert result["stability"]["falling_share"] > 0.8
    flown = aerodock.json("run", "recovery-wide", *PRL, "--set", "guidance.policy=p")
    assert flown["success_rate"] > 0.95


@pytest.mark.slow
def test_training_resumes_exactly_after_ctrl_c_and_after_a_kill(aerodock, tmp_path):
    aerodock(*training("whole", 1200))
    arguments = training("broken", 1200)
    assert "resumes from broken.checkpoint" in stop_midway(aerodock, arguments, signal.SIGINT, 0.8)
    assert not (tmp_path / "broken").exists()
    assert "`seed: 1`" in aerodock.refuses(*arguments, "--seed", 2)
    stop_midway(aerodock, arguments, signal.SIGKILL, 0.3)
    assert aerodock.json(*arguments)["resumed_at"] > 0
    for suffix in "", ".curve.csv":
        whole = (tmp_path / f"whole{suffix}").read_bytes()
        assert (tmp_path / f"broken{suffix}").read_bytes() == whole
    assert sorted(path.name for path in tmp_path.glob("broken*")) == [
        "broken",
        "broken.curve.csv",
        "broken.curve.html",
    ]


def test_the_papers_form_trains_and_an_earlier_policy_is_kept(aerodock, tmp_path):
    (tmp_path / "p").write_text("earlier")
    paper = "training={action: two-gains, reward: paper, decision_interval_s: 0.2}"
    # The scenario may already name the policy that is about to be trained.
    aerodock(*training("p", 4), "--set", paper, *PRL, "--set", "guidance.policy=p")
    assert (tmp_path / "p.earlier-1").read_text() == "earlier"
    flown = ("--set", "guidance.policy=p", "--set", "time_limit_s=1", "--episode", 0, "--out", "r")
    aerodock("run", "recovery-straight", *PRL, *flown)
    trace = list(csv.DictReader((tmp_path / "r" / "trace.csv").open()))
    assert all(row["attraction_x_per_s"] == row["attraction_z_per_s"] for row in trace)
    assert len({row["attraction_x_per_s"] for row in trace}) == 5


def test_train_refuses_what_it_cannot_do_before_it_starts(aerodock, tmp_path):
    assert "--out FILE" in aerodock.refuses("train", "recovery-straight")
    assert "mission: recovery" in aerodock.refuses("train", "landing-slow", "--out", "p")
    (tmp_path / "p.checkpoint").write_text("not a checkpoint")
    assert "--force starts over" in aerodock.refuses(*training("p", 4))
    (tmp_path / "folder").mkdir()
    assert "folder" in aerodock.refuses("train", "recovery-straight", "--out", "folder")


def with_nan(policy):
    length = struct.unpack("<Q", policy[:8])[0]
    at = 8 + length + json.loads(policy[8 : 8 + length])["layer2.bias"]["data_offsets"][0]
    return policy[:at] + struct.pack("<f", float("nan")) + policy[at + 4 :]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda policy: policy[:-100], "guidance.policy: "),
        (with_nan, "layer2.bias holds nan"),
        (lambda policy: policy.replace(b'"format":"1"', b'"format":"9"'), "format 9"),
        (lambda policy: policy.replace(b'"policy"', b'"detect"'), "not a policy"),
    ],
)
def test_a_damaged_policy_is_refused_with_the_cause(aerodock, tmp_path, damage, cause):
    (tmp_path / "p").write_bytes(damage((aerodock.root / SHIPPED).read_bytes()))
    assert cause in aerodock.refuses("run", "recovery-straight", *PRL, "--set", "guidance.policy=p")
