#!/usr/bin/env python3
"""Sweeps landing-cruise over platform speed and wind, and draws the outcomes as an SVG grid.

Usage: scripts/plot_envelope.py build/aerodock > docs/landing-envelope.svg
"""

import itertools
import json
import subprocess
import sys

SPEEDS = [0, 2, 4, 6, 8, 10, 12, 14, 16]
WINDS = [0, 3, 6, 9, 12, 15, 18, 21, 24]
RUNS, SEED = 500, 60221
LEFT, TOP, WIDTH, HEIGHT = 70, 56, 68, 40


def sweep(program: str) -> list[dict[str, int]]:
    """The outcomes of each variant, with the wind changing fastest."""
    command = [program, "run", "landing-cruise", "--json", "--runs", str(RUNS), "--seed", str(SEED)]
    for key, values in [("carrier.speed_mps", SPEEDS), ("wind.speed_mps", WINDS)]:
        command += ["--sweep", f"{key}={','.join(map(str, values))}"]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    return [variant["outcomes"] for variant in json.loads(printed)["variants"]]


def label(x: float, y: float, text: object, extra: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" {extra}>{text}</text>'


def cell(speed: int, wind: int, outcomes: dict[str, int]) -> str:
    x = LEFT + SPEEDS.index(speed) * WIDTH
    y = TOP + (len(WINDS) - 1 - WINDS.index(wind)) * HEIGHT
    share = outcomes["success"] / RUNS
    shades = zip((245, 245, 240), (20, 90, 150), strict=True)
    fill = ",".join(str(round(none + share * (every - none))) for none, every in shades)
    ink = f'fill="{"white" if share > 0.6 else "black"}"'
    faults = [f"{outcomes[name]} {name}" for name in ("breach", "missed") if outcomes[name]]
    parts = [
        f'<rect x="{x}" y="{y}" width="{WIDTH - 2}" height="{HEIGHT - 2}" fill="rgb({fill})"/>',
        label(x + WIDTH / 2, y + 18, f"{100 * share:.4g}%", ink),
    ]
    if faults:
        parts.append(label(x + WIDTH / 2, y + 32, ", ".join(faults), f'font-size="10" {ink}'))
    return "".join(parts)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    results = sweep(sys.argv[1])
    right, bottom = LEFT + len(SPEEDS) * WIDTH, TOP + len(WINDS) * HEIGHT
    middle = (LEFT + right) / 2
    breaches = sum(outcomes["breach"] for outcomes in results)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {right + 20} {bottom + 54}" '
        'font-family="sans-serif" font-size="13" text-anchor="middle">',
        '<rect width="100%" height="100%" fill="white"/>',
        label(middle, 22, f"landing-cruise: share landed of {RUNS} simulated runs in each cell"),
        label(middle, 42, f"Breaches in all: {breaches}. Runs not landed or listed stayed clear."),
        label(middle, bottom + 42, "platform speed (m/s)"),
        label(-(TOP + bottom) / 2, 24, "wind (m/s), from any direction", 'transform="rotate(-90)"'),
    ]
    lines += [label(LEFT + (i + 0.5) * WIDTH, bottom + 16, s) for i, s in enumerate(SPEEDS)]
    lines += [label(LEFT - 18, bottom - (i + 0.4) * HEIGHT, w) for i, w in enumerate(WINDS)]
    for (speed, wind), outcomes in zip(itertools.product(SPEEDS, WINDS), results, strict=True):
        lines.append(cell(speed, wind, outcomes))
    print("\n".join([*lines, "</svg>"]))


if __name__ == "__main__":
    main()
