"""Every feature through each interface that offers it, on a usual input and on ten times that.

`python3 bench/features.py PATTERN` times only the features whose names match.
"""

import os
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from feature_inputs import FOLDER, field, frames, images_in, stand_log
from harness import BENCH, PEERS, Result, build, driver, peer_python

SEED = "seed=90210"  # nothing was tuned on it
PARTS = BENCH.parent / "examples/parts/hexacopter-5kg.yaml"
GROWTH_TARGET = 0.7  # of the usual input's rate, at ten times its size; the rest is for noise
HEADER = (
    "| feature | usual input | command, ms | C, ms | Python, ms | peak MB |\n" + "|---" * 6 + "|"
)
REPEATS, PATIENCE_S = 5, 0.25


@dataclass(frozen=True)
class Feature:
    """Each line is made from a size, which is the usual one or ten times that."""

    name: str
    size: int  # 0 if the feature has none
    unit: str
    command: Callable[[int], str] | None = None  # after `aerodock`
    call: Callable[[int], str] | None = None  # as features.c and features_entrant.py take it


def sets(*changes: str) -> str:
    return " ".join(f"--set {change}" for change in (SEED, *changes))


def campaign(preset: str, runs: int, *changes: str) -> Feature:
    return Feature(
        " ".join((preset, *changes)),
        runs,
        "episodes",
        lambda n: f"run {preset} --runs {n} {sets(*changes)} --out out --force",
        lambda n: f"run {preset} {n} {SEED} {' '.join(changes)}",
    )


def spiral(seconds: int) -> tuple[str, ...]:
    return f"time_limit_s={seconds}", f"path.hover_from_s={seconds}", "disturbance.growth_nps=0"


def sweep(variants: int) -> str:
    speeds = ",".join(f"{140 + 30 * i / variants:.1f}" for i in range(variants))
    return f"run recovery-straight --runs 100 {sets()} --sweep carrier.speed_mps={speeds}"


def large_frame(megapixels: int) -> str:
    scale = (megapixels / 1.08) ** 0.5
    return frames(1, round(1200 * scale), round(900 * scale))


FEATURES = [
    Feature("start-up", 0, "", lambda _: "presets", lambda _: "presets"),
    Feature(
        "traced recovery",
        0,
        "",
        lambda _: f"run recovery-straight --episode 0 {sets()} --out out --force",
        lambda _: f"trace recovery-straight {SEED}",
    ),
    Feature(
        "traced long flight",
        160,
        "seconds flown",
        lambda n: f"run track-spiral --episode 0 {sets(*spiral(n))} --out out --force",
        lambda n: f"trace track-spiral {SEED} {' '.join(spiral(n))}",
    ),
    Feature(
        "traced rendered landing",
        0,
        "",
        lambda _: f"run landing-day --episode 0 {sets()} --out out --force",
        lambda _: f"trace landing-day {SEED}",
    ),
    campaign("recovery-straight", 250, "guidance.law=apf"),
    campaign("recovery-straight", 250, "guidance.law=prl"),
    campaign("recovery-straight", 1000, "guidance.law=min-time"),
    campaign("recovery-towed", 100),
    campaign("landing-slow", 1000),
    campaign("landing-cruise", 100),
    campaign("landing-fleet", 20),
    campaign("track-spiral", 50, "control.law=pid"),
    campaign("track-spiral", 50, "control.law=rbf-pid"),
    campaign("track-spiral", 50, "control.law=geometric"),
    campaign("landing-day", 1, "time_limit_s=2"),
    campaign("landing-night", 1, "time_limit_s=2"),
    Feature("sweep", 10, "variants", lambda n: f"{sweep(n)} --out out --force"),
    Feature(
        "tune",
        100,
        "evaluations",
        lambda n: (
            f"tune recovery-wide {sets('guidance.law=apf')} --evaluations {n} --runs 256"
            " --out tuned.yaml --force"
        ),
    ),
    Feature("environment", 1000, "steps", call=lambda n: f"step recovery-straight 1 {n}"),
    Feature("vector environment", 256, "flights", call=lambda n: f"step landing-slow {n} 50"),
    Feature("policy", 5000, "decisions", call=lambda n: f"policy {n}"),
    Feature(
        "hazard",
        0,
        "",
        lambda _: "hazard recovery-towed --out hazard --force",
        lambda _: "hazard recovery-towed",
    ),
    Feature(
        "field import",
        100_000,
        "points",
        lambda n: f"hazard recovery-towed --field {field(n)} --out hazard --force",
        lambda n: f"hazard recovery-towed {field(n)}",
    ),
    Feature("cfd case", 0, "", lambda _: "cfd recovery-towed --write-only --out flow --force"),
    Feature(
        "vehicle",
        10_000,
        "rows",
        lambda n: (
            f"vehicle {shlex.quote(str(PARTS))} --stand {stand_log(n)} --balance"
            " --out vehicle --force"
        ),
    ),
    Feature("pad", 0, "", lambda _: "pad --out pad.pdf --paper a4 --force"),
    Feature(
        "detect frames",
        20,
        "frames",
        lambda n: f"detect {frames(n)}",
        lambda n: f"detect {' '.join(images_in(frames(n)))}",
    ),
    Feature(
        "detect one photo",
        2,
        "megapixels",
        lambda n: f"detect {large_frame(n)}",
        lambda n: f"detect {images_in(large_frame(n))[0]}",
    ),
    Feature("export policy", 0, "", lambda _: "export shipped-policy --out policy.c --force"),
    Feature("export detector", 0, "", lambda _: "export shipped-detector --out pad.onnx --force"),
    Feature(
        "train policy",
        100,
        "updates",
        lambda n: (
            f"train recovery-straight {sets(f'training.updates={n}')}"
            " --set training.validation_runs=64 --out policy.safetensors --force"
        ),
    ),
    Feature(
        "train detector",
        8,
        "steps",
        lambda n: f"train-detector --steps {n} --seed 90210 --out pad.safetensors --force",
    ),
]


@dataclass(frozen=True)
class Usage:
    seconds: float
    megabytes: float


def use(program: list[str | Path], line: str, times_itself: bool) -> Usage:
    """The best of a few runs. GNU time reads the memory: our own child would inherit ours."""
    library = {"AERODOCK_LIBRARY": str(FOLDER.parent / "release/libaerodock.so")}
    environment = os.environ | library | {"PYTHONPATH": str(BENCH.parent / "python")}
    command = ["time", "--format=%M", *program, *shlex.split(line)]
    runs: list[Usage] = []
    began = time.perf_counter()
    while len(runs) < REPEATS and time.perf_counter() - began < PATIENCE_S:
        start = time.perf_counter()
        done = subprocess.run(command, cwd=FOLDER, env=environment, capture_output=True, text=True)
        whole_s = time.perf_counter() - start
        if done.returncode:
            raise OSError(f"{line}: {done.stderr}")
        megabytes = int(done.stderr.split()[-1]) * 1024e-6
        runs.append(Usage(float(done.stdout) if times_itself else whole_s, megabytes))
    return min(runs, key=lambda run: run.seconds)


def usages(feature: Feature, programs: dict[str, list[str | Path]]) -> dict[str, list[Usage]]:
    """For each interface that offers the feature, its usage at each size."""
    sizes = [feature.size, 10 * feature.size] if feature.size else [0]
    return {
        interface: [use(program, line(size), interface != "command") for size in sizes]
        for interface, program in programs.items()
        if (line := feature.command if interface == "command" else feature.call)
    }


def cell(values: list[float]) -> str:
    return " / ".join(f"{value:,.0f}" if value >= 10 else f"{value:.1f}" for value in values)


def row(feature: Feature, by_interface: dict[str, list[Usage]]) -> str:
    size = f"{feature.size:,} {feature.unit}" if feature.size else ""
    times = [
        cell([1e3 * usage.seconds for usage in by_interface.get(interface, [])])
        for interface in ("command", "C", "Python")
    ]
    memory = cell([usage.megabytes for usage in next(iter(by_interface.values()))])
    return f"| {' | '.join((feature.name, size, *times, memory))} |"


def measured(pattern: str) -> Iterator[tuple[Feature, dict[str, list[Usage]]]]:
    FOLDER.mkdir(parents=True, exist_ok=True)
    build("aerodock_shared")
    programs: dict[str, list[str | Path]] = {
        "command": [build("aerodock") / "aerodock"],
        "C": [driver("features")],
        "Python": [peer_python("features"), PEERS / "features_entrant.py"],
    }
    return ((each, usages(each, programs)) for each in FEATURES if re.search(pattern, each.name))


def measure() -> Result:
    """The headline is the feature whose time grows most with its input."""
    features = list(measured(""))
    growths = [
        Result(
            10 * feature.size / sizes[1].seconds,
            feature.size / sizes[0].seconds,
            f"a tenth of the input ({feature.name}, {interface})",
            f"{feature.unit}/s",
            GROWTH_TARGET,
        )
        for feature, by_interface in features
        for interface, sizes in by_interface.items()
        if feature.size
    ]
    table = "\n".join([HEADER, *(row(*each) for each in features)])
    return replace(min(growths, key=lambda growth: growth.ratio), table=table)


if __name__ == "__main__":
    print(HEADER)
    for each in measured(sys.argv[1] if sys.argv[1:] else ""):
        print(row(*each), flush=True)
