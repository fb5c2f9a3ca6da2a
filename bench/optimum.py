"""How near min-time guidance comes to the least time that CasADi finds offline, start by start."""

import csv
import json
import math
import statistics
import subprocess
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness import PEERS, WORK, Result, build, peer_python

TURN_RADPS = {"recovery-straight": 0.0, "recovery-circle": 161 / 72000, "recovery-wide": 0.0}
DROGUE_M = [-15, 0, -15]
STARTS, SEED = 36, 2718
TARGET = 0.8  # the optimum's time over ours


def flight(program: Path, preset: str, episode: int) -> dict[str, Any]:
    """One episode, with its state in the carrier's frame ten times a second."""
    folder = WORK / "optimum"
    options = ["--seed", str(SEED), "--episode", str(episode), "--set", "guidance.law=min-time"]
    command = [str(program), "run", preset, "--json", "--out", str(folder), "--force", *options]
    summary = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    if summary["success_rate"] != 1:
        raise OSError(f"episode {episode} of {preset} did not dock")
    with (folder / "trace.csv").open(encoding="utf-8") as file:
        rows = [{key: float(text) for key, text in row.items()} for row in csv.DictReader(file)]
    path = [
        [row[key] for key in ("x_m", "y_m", "z_m", "speed_mps", "gamma_rad")]
        + [row["psi_rad"] - TURN_RADPS[preset] * row["t_s"]]
        for row in rows[::10]
    ]
    return {"path": path, "time_s": rows[-1]["t_s"]}


def compare(program: Path, python: Path, preset: str) -> dict[str, Result]:
    flights = [flight(program, preset, episode) for episode in range(STARTS)]
    case = {"turn_radps": TURN_RADPS[preset], "drogue_m": DROGUE_M, "flights": flights}
    solver = [python, PEERS / "optimum_peer.py"]
    printed = subprocess.check_output(solver, input=json.dumps(case), text=True)
    least = json.loads(printed.splitlines()[-1])
    if not all(map(math.isfinite, least)):
        raise OSError(f"IPOPT failed on a start of {preset}")
    ours = [each["time_s"] for each in flights]
    worst = max(zip(ours, least, strict=True), key=lambda pair: pair[0] / pair[1])

    def rates(ours_s: float, least_s: float, target: float | None) -> Result:
        return Result(3600 / ours_s, 3600 / least_s, "the optimum", "dockings/h", target)

    return {
        preset: rates(statistics.mean(ours), statistics.mean(least), TARGET),
        f"{preset}, worst start": rates(*worst, None),
    }


def measure() -> Result:
    """The headline is the preset that is farthest from its optimum."""
    program, python = build("aerodock") / "aerodock", peer_python("optimum")
    also = {
        name: result
        for preset in TURN_RADPS
        for name, result in compare(program, python, preset).items()
    }
    worst = min((also[preset] for preset in TURN_RADPS), key=lambda result: result.ratio)
    return replace(worst, also=also)
