"""Measure aerodock beside its peers, on this machine, and compare with the speed targets."""

import argparse
import importlib
import json
import subprocess
import sys

from harness import BENCH, Result

# A benchmark is any NAME.py in this folder with a function `measure() -> Result`.
BENCHMARKS = sorted(
    path.stem
    for path in BENCH.glob("*.py")
    if "\ndef measure()" in path.read_text(encoding="utf-8")
)


def as_json(result: Result) -> dict[str, object]:
    return {
        "ours": result.ours,
        "peer": result.peer,
        "peer_name": result.peer_name,
        "unit": result.unit,
        "ratio": result.ratio,
        "target": result.target,
        "also": {name: as_json(other) for name, other in result.also.items()},
    } | ({"table": result.table} if result.table else {})


def rounded(rate: float) -> str:
    return f"{rate:,.0f}" if rate >= 100 else f"{rate:.3g}"


def print_result(name: str, result: Result, indent: str = "") -> None:
    if result.table:
        print(result.table)
    verdict = ""
    if result.target is not None:
        met = "met" if result.ratio >= result.target else "MISSED"
        verdict = f" (target {result.target:g}x: {met})"
    print(
        f"{indent}{name}: {rounded(result.ours)} {result.unit} against {rounded(result.peer)}"
        f" for {result.peer_name}: {result.ratio:.2f}x{verdict}"
    )
    for other_name, other in result.also.items():
        print_result(other_name, other, indent + "  ")


def try_measuring(name: str) -> Result | None:
    try:
        result: Result = importlib.import_module(name).measure()
    except (subprocess.CalledProcessError, OSError) as failure:
        print(f"bench/run {name}: {failure}", file=sys.stderr)
        return None
    return result


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("name", nargs="?", choices=BENCHMARKS, help="default: all of them")
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    arguments = parser.parse_args()
    names = [arguments.name] if arguments.name else BENCHMARKS
    figures = {}
    for name in names:
        result = try_measuring(name)
        if result is None:
            continue  # the others' figures are still worth having
        figures[name] = as_json(result)
        if not arguments.json:
            print_result(name, result)
    if arguments.json and figures:
        print(json.dumps(figures[arguments.name] if arguments.name else figures, indent=2))
    if len(figures) < len(names):
        sys.exit(1)


if __name__ == "__main__":
    main()
