"""A carrier's wake hazard."""

import ctypes
import json
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from aerodock import _abi
from aerodock._library import (
    BadInput,
    Floats,
    Owned,
    Path,
    c,
    call,
    encoded,
    in_parts,
    interruptible,
    opened,
    rows_of,
    whole,
)
from aerodock._scenario import Changes, Scenario, Source


@dataclass(frozen=True, eq=False)
class Hazard:
    """Positions are in the carrier's frame: forward, left, up."""

    scenario: Scenario  #: with this boundary, ready to fly
    summary: dict[str, Any]  #: what `aerodock hazard --json` prints

    @property
    def outline_m(self) -> NDArray[np.float64]:
        """The boundary as a closed polygon of (x, z), cut 1 km aft where the tail is open."""
        return np.array(self.summary["outline_m"])

    @property
    def drogue_m(self) -> NDArray[np.float64]:
        """Where the drogue rests."""
        return np.array(self.summary["drogue_m"])

    def clearance_m(self, points_m: ArrayLike) -> Floats:
        """The distance of each (x, y, z) from the hazard and the obstacles, negative inside."""
        points = rows_of("points_m", points_m, 3)
        clearances = np.empty((*points.shape[:-1], 1), np.float32)
        for count, (given, wanted) in in_parts(1 << 16, points, clearances):
            call(c.ad_measure_clearance, self.scenario._pointer, given, count, wanted)
        return clearances[..., 0]


def _as_typed(value: float | str | Sequence[float] | None) -> bytes | None:
    return None if value is None else encoded(",".join(map(str, np.atleast_1d(value))))


def hazard(
    scenario: Source,
    changes: Changes | None = None,
    *,
    field: Path | None = None,
    axes: str | None = None,
    freestream: float | Sequence[float] | None = None,
    origin: Sequence[float] | None = None,
    length_unit: str | None = None,
    threads: int = 0,
) -> Hazard:
    """Find a recovery's hazard boundary and place its drogue, as `aerodock hazard` does.

    `field` is a velocity field to fit the boundary to, and the four arguments after it are that
    command's options.
    """
    layout = [_as_typed(each) for each in (axes, freestream, origin, length_unit)]
    if field is None and any(layout):
        raise BadInput("axes, freestream, origin and length_unit describe a field")
    source = None if field is None else ctypes.pointer(_abi.FieldSource(encoded(field), *layout))
    studied, count = Scenario(scenario, changes), whole("threads", threads, 31)

    def job(_: threading.Event) -> Hazard:
        text = Owned(c.free)
        arguments = studied._pointer, source, count, ctypes.byref(text)
        fitted = opened(c.ad_find_hazard, c.ad_close_scenario, *arguments)
        return Hazard(Scenario._of(fitted), json.loads(text.text()))

    return interruptible(job)
