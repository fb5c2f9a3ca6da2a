"""Whole campaigns of both missions: the widest lanes against one, and two threads against one."""

import json
import time
from dataclasses import replace
from pathlib import Path

from harness import CORES, WORK, Result, build, run_pinned

PRESETS = ("recovery-straight", "landing-slow")
LANES_TARGET = 5.0  # for 16 lanes, which need AVX-512
THREADS_TARGET = 1.8
UNIT = "episodes/s"
SECONDS, REPEATS = 1.0, 3


def fly(program: Path, preset: str, runs: int, threads: int, *more: str) -> tuple[float, int]:
    """Return the rate and the lanes of a whole command, from its start to its written report."""
    options = ["--runs", str(runs), "--threads", str(threads), "--json", "--force", *more]
    start = time.perf_counter()
    printed = run_pinned([program, "run", preset, "--out", WORK / "campaign", *options], threads)
    return runs / (time.perf_counter() - start), json.loads(printed)["lanes"]


def best_rate(program: Path, preset: str, guess: float, threads: int, *more: str) -> float:
    runs = round(SECONDS * guess)
    return max(fly(program, preset, runs, threads, *more)[0] for _ in range(REPEATS))


def compare(program: Path, preset: str) -> dict[str, Result]:
    guess, lanes = fly(program, preset, 1000, 1)
    wide = best_rate(program, preset, guess, 1)
    narrow = best_rate(program, preset, guess / 8, 1, "--lanes", "1")
    target = LANES_TARGET if lanes == 16 else None
    results = {f"{preset}, {lanes} lanes": Result(wide, narrow, "one lane", UNIT, target)}
    if len(CORES) > 1:
        both = best_rate(program, preset, 2 * guess, 2)
        results[f"{preset}, two threads"] = Result(both, wide, "one thread", UNIT, THREADS_TARGET)
    return results


def measure() -> Result:
    """The headline is the mission that gains least from lanes."""
    program = build("aerodock") / "aerodock"
    also = {name: result for preset in PRESETS for name, result in compare(program, preset).items()}
    by_lanes = [result for result in also.values() if result.peer_name == "one lane"]
    return replace(min(by_lanes, key=lambda result: result.ratio), also=also)
