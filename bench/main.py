"""Measure aerodock beside its peers, on this machine, and compare with the speed targets."""

import argparse
import importlib
import json
import subprocess
import sys

from harness import Result

# Each name is a module in this folder with a function `measure() -> Result`.
BENCHMARKS = [
    "sac",
]


def as_json(result: Result) -> dict[str, object]:
    return {
        "ours": result.ours,
        "peer": result.peer,
        "peer_name": result.peer_name,
        "unit": result.unit,
        "ratio": result.ratio,
        "target": result.target,
        "also": {name: as_json(other) for name, other in result.also.items()},
    }


def print_result(name: str, result: Result, indent: str = "") -> None:
    verdict = ""
    if result.target is not None:
        met = "met" if result.ratio >= result.target else "MISSED"
        verdict = f" (target {result.target:g}x: {met})"
    print(
        f"{indent}{name}: {result.ours:,.0f} {result.unit} against {result.peer:,.0f}"
        f" for {result.peer_name}: {result.ratio:.2f}x{verdict}"
    )
    for other_name, other in result.also.items():
        print_result(other_name, other, indent + "  ")


def measure(name: str) -> Result:
    try:
        result: Result = importlib.import_module(name).measure()
    except (subprocess.CalledProcessError, OSError) as failure:
        sys.exit(f"bench/run {name}: {failure}")
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", nargs="?", choices=BENCHMARKS, help="default: all of them")
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    arguments = parser.parse_args()
    figures = {}
    for name in [arguments.name] if arguments.name else BENCHMARKS:
        result = measure(name)
        figures[name] = as_json(result)
        if not arguments.json:
            print_result(name, result)
    if arguments.json:
        print(json.dumps(figures[arguments.name] if arguments.name else figures, indent=2))
