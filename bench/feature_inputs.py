"""Input files of any size for the features benchmark. Each is made once, and named for its size."""

import math
import random
import subprocess
from collections.abc import Iterator
from pathlib import Path

from harness import WORK, driver

FOLDER = WORK / "features"


def _kept(name: str, header: str, rows: Iterator[str]) -> str:
    path = FOLDER / name
    if not path.exists():
        unfinished = path.with_suffix(".unfinished")
        with unfinished.open("w", encoding="utf-8") as file:
            file.write(header + "\n")
            file.writelines(row + "\n" for row in rows)
        unfinished.rename(path)
    return name


def field(points: int) -> str:
    """Two trailing vortices, sampled at scattered points like the cells of a mesh."""

    def rows() -> Iterator[str]:
        draw = random.Random(points).uniform
        for _ in range(points):
            x, y, z = draw(-140, 40), draw(-42, 42), draw(-32, 32)
            grown = 15.2 * (1 - x / math.hypot(x, 8))
            left, right = (grown / ((y - side) ** 2 + z * z + 5) for side in (15.6, -15.6))
            v, w = z * (right - left), left * (y - 15.6) - right * (y + 15.6)
            yield f"{x:.3f},{y:.3f},{z:.3f},-161,{v:.4f},{w:.4f}"

    return _kept(f"field-{points}.csv", "x,y,z,u,v,w", rows())


def stand_log(count: int) -> str:
    """A slow ramp of the throttle, with 1% of noise."""

    def rows() -> Iterator[str]:
        noise = random.Random(count).gauss
        for row in range(count):
            throttle = 10 + 90 * row / count
            rpm = 450 + 49.5 * throttle
            thrust, torque = (factor * rpm**2 * noise(1, 0.01) for factor in (6.6e-5, 1.37e-8))
            yield f"{throttle:.3f},{rpm:.0f},{thrust:.1f},{torque:.4f}"

    return _kept(f"stand-{count}.csv", "Throttle (%),Speed (RPM),Thrust (gf),Torque (N.m)", rows())


def frames(count: int, width: int = 640, height: int = 480) -> str:
    """A folder of rendered JPEG frames, by day and by night."""
    name = f"frames-{count}-{width}x{height}"
    if len(images_in(name)) != count:
        (FOLDER / name).mkdir(exist_ok=True)
        sizes = map(str, (count, width, height))
        subprocess.run([driver("frames"), FOLDER / name, *sizes], check=True)
    return name


def images_in(name: str) -> list[str]:
    return sorted(str(Path(name, path.name)) for path in (FOLDER / name).glob("*.jpg"))
