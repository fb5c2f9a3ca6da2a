"""What every benchmark needs: a release build, its peers, and a core to itself."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent
PEERS = BENCH / "peers"
WORK = BENCH.parent / "build" / "benchmarks"
CORES = sorted(os.sched_getaffinity(0))

# Settings that hold a BLAS below its best on some machines.
HANDICAPS = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


@dataclass(frozen=True)
class Result:
    """Two rates measured in the same run, so that more is better."""

    ours: float
    peer: float
    peer_name: str
    unit: str
    target: float | None = None  # the least ratio that the project accepts
    also: Mapping[str, Result] = field(default_factory=dict)  # further comparisons
    table: str = ""  # in Markdown, for figures that are not comparisons

    @property
    def ratio(self) -> float:
        return self.ours / self.peer


def _prepare(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=sys.stderr)  # standard output is for the figures


def build(target: str) -> Path:
    """Build a CMake target for release and return the build folder."""
    folder = WORK / "release"
    if not (folder / "build.ninja").exists():
        _prepare("cmake", "-S", BENCH.parent, "-B", folder, "-G", "Ninja")
    _prepare("cmake", "--build", folder, "--target", target)
    return folder


def driver(name: str) -> Path:
    """Build bench/NAME.c and return the program."""
    return build(f"bench_{name}") / "bench" / f"bench_{name}"


def peer_python(name: str) -> Path:
    """Return a Python that has the packages pinned in peers/NAME.txt."""
    requirements = PEERS / f"{name}.txt"
    folder = WORK / f"venv-{name}"
    python = folder / "bin" / "python"
    installed = folder / "installed.txt"
    if not installed.exists() or installed.read_text() != requirements.read_text():
        _prepare(sys.executable, "-m", "venv", folder)
        _prepare(python, "-m", "pip", "install", "--no-compile", "-r", requirements)
        installed.write_text(requirements.read_text())
    return python


@dataclass(frozen=True)
class Pinned:
    """A command on so many cores, with these additions to its environment."""

    command: Sequence[str | Path]
    cores: int = 1
    environment: Mapping[str, str] | None = None

    def start(self) -> subprocess.Popen[str]:
        inherited = {key: value for key, value in os.environ.items() if key not in HANDICAPS}
        return subprocess.Popen(
            ["taskset", "--cpu-list", ",".join(map(str, CORES[-self.cores :])), *self.command],
            env={**inherited, **(self.environment or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )


def run_pinned(
    command: Sequence[str | Path], cores: int = 1, environment: Mapping[str, str] | None = None
) -> str:
    """Run a command on so many cores and return what it prints."""
    process = Pinned(command, cores, environment).start()
    output, _ = process.communicate()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return output


def figures_of(
    command: Sequence[str | Path], cores: int = 1, environment: Mapping[str, str] | None = None
) -> dict[str, Any]:
    """Like run_pinned, for a command whose last line is a JSON object."""
    figures: dict[str, Any] = json.loads(run_pinned(command, cores, environment).splitlines()[-1])
    return figures


def _run_round(process: subprocess.Popen[str]) -> dict[str, Any]:
    assert process.stdin and process.stdout
    print(file=process.stdin, flush=True)
    for line in process.stdout:
        if line.startswith("{"):  # peers print other things too
            figures: dict[str, Any] = json.loads(line)
            return figures
    raise subprocess.CalledProcessError(process.wait(), process.args)


def take_turns(entrants: Mapping[str, Pinned], rounds: int) -> dict[str, list[dict[str, Any]]]:
    """Run the entrants' rounds in turn, so that a busy spell on the machine slows all of them.

    An entrant runs one round for each line that it reads, and answers with a line of JSON. Its
    first round is a warm-up and does not count.
    """
    with ExitStack() as running:
        processes = {}
        for name, entrant in entrants.items():
            print(f"Starting {name}", file=sys.stderr)
            processes[name] = running.enter_context(entrant.start())
            _run_round(processes[name])
        turns = [
            {name: _run_round(each) for name, each in processes.items()} for _ in range(rounds)
        ]
    return {name: [turn[name] for turn in turns] for name in entrants}
