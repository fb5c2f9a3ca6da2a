"""The whole pad pipeline on 640x480 frames, with no tracking, against libapriltag."""

import os
from pathlib import Path

from harness import Result, driver, figures_of

TARGET = 2.0
UNIT = "frames/s"
FRAMES = 300
FULL, HALF = "libapriltag at full resolution", "libapriltag at half resolution"


def photos() -> list[Path]:
    """Real backgrounds by day and by night, if the outside test data is there."""
    data = os.environ.get("AERODOCK_TEST_DATA")
    return [Path(data, "backgrounds-day"), Path(data, "backgrounds-thermal")] if data else []


def measure() -> Result:
    """The headline is the light in which we lead by less."""
    figures = figures_of([driver("vision"), "speed", str(FRAMES), *photos()])
    also = {}
    for light, rates in figures.items():
        also[light] = Result(rates["ours"], rates["full"], FULL, UNIT)
        also[f"{light}, its default"] = Result(rates["ours"], rates["half"], HALF, UNIT)
    worse = min(also["day"], also["night"], key=lambda result: result.ratio)
    return Result(worse.ours, worse.peer, FULL, UNIT, TARGET, also)
