"""Stands in for OpenFOAM's programs, whichever one it is linked as.

Lift is linear in the angle of attack, and the wake is a pair of vortices that carries it.
"""

import math
import os
import re
import struct
import sys
import time
from pathlib import Path

WEIGHT = 65000 * 9.80665
SPEED, DENSITY, SPACING = 161, 0.6601, 30


def numbers(text, key):
    return [float(word) for word in re.search(rf"{key} \(?([^;)]*)", text)[1].split()]


def turn(x, z, angle):
    return x * math.cos(angle) - z * math.sin(angle), x * math.sin(angle) + z * math.cos(angle)


def inflow_tilt(text, key):
    u, _, w = numbers(text, key)
    return math.atan2(w, -u)


def state():
    tilt, iteration, lift = Path("constant/polyMesh/state").read_text().split()
    return float(tilt), int(iteration), float(lift)


def save(tilt, iteration, lift):
    Path("constant/polyMesh").mkdir(exist_ok=True)
    Path("constant/polyMesh/state").write_text(f"{tilt} {iteration} {lift}")


def pitch():
    """From the nose, which is drawn 1.1 m below the origin and 13.6 m ahead of it."""
    facets = struct.iter_unpack(
        "<12x3f26x", Path("constant/triSurface/carrier.stl").read_bytes()[84:]
    )
    x, _, z = max(facets)
    return math.atan2(z, x) - math.atan2(-1.1, 13.6)


def solve():
    tilt, first, _ = state()
    last = int(numbers(Path("flight").read_text(), "lastIteration")[0])
    share = float(os.environ["MOCK_LIFT"]) + float(os.environ["MOCK_SLOPE"]) * (tilt + pitch())
    x, z = turn(-2e4, WEIGHT * share / 2, -tilt)
    folder = Path(f"postProcessing/forces/{first}")
    folder.mkdir(parents=True)
    rows = "".join(f"{i}\t({x} 1e4 {z})\t(0 0 0)\n" for i in range(first + 1, last + 1))
    (folder / "force.dat").write_text("# Time\n" + rows)
    save(tilt, last, WEIGHT * share)


def sample():
    tilt, iteration, lift = state()
    strength = lift / (DENSITY * SPEED * SPACING) / (4 * math.pi)
    rows = ["x,y,z,U_0,U_1,U_2"]
    for line in Path("system/samplePoints").read_text().splitlines()[2:-1]:
        at = [float(word) for word in line.strip("()").split()]
        x, z = turn(at[0], at[2], tilt)
        if round(x) % 30:
            continue
        v = w = 0
        for side in (1, -1):
            y = at[1] - side * SPACING / 2
            squared = y * y + z * z
            swirl = side * strength * -math.expm1(-squared / 4) / squared
            swirl *= 1 - x / math.sqrt(x * x + squared)
            v, w = v - swirl * z, w + swirl * y
        u, w = turn(-SPEED, w, -tilt)
        rows.append(",".join(map(str, [*at, u, v, w])))
    folder = Path(f"postProcessing/sample/{iteration}")
    folder.mkdir(parents=True)
    (folder / "grid_U.csv").write_text("\n".join(rows))


def main():
    program = Path(sys.argv[0]).name
    if program == "mpirun":
        os.execvp(sys.argv[3], sys.argv[3:])
    os.chdir(sys.argv[sys.argv.index("-case") + 1])
    print(*sys.argv[1:])
    if program == os.environ.get("MOCK_FAILS"):
        sys.exit("--> FOAM FATAL ERROR:\nno room at the inlet")
    if program == os.environ.get("MOCK_HANGS"):
        print("pid", os.getpid(), flush=True)
        time.sleep(60)
    if program == "snappyHexMesh":
        print("Snapped mesh : cells:1234  faces:5")
        save(0, 0, 0)
    elif program == "changeDictionary":
        tilt = inflow_tilt(Path("system/changeDictionaryDict").read_text(), "uniform")
        save(tilt, *state()[1:])
    elif program == "rhoSimpleFoam":
        solve()
    elif program == "postProcess":
        sample()


main()
