"""Trained recovery policies."""

import numpy as np
from numpy.typing import ArrayLike

from aerodock._library import Floats, Path, c, encoded, in_parts, opened, rows_of


class Policy:
    """A policy that `aerodock train` wrote or, without `path`, the shipped one.

    An error is six numbers: the drogue's position (m) and velocity (m/s) less the UAV's, in the
    carrier's axes. The calls take one, or an array of any shape that ends in 6.
    """

    action_count: int
    interval_s: float  #: how long its gains hold
    damping_per_s: Floats
    repulsion_range_m: Floats

    def __init__(self, path: Path | None = None) -> None:
        self._pointer = opened(c.ad_open_policy, c.ad_close_policy, encoded(path))
        facts = c.ad_describe_policy(self._pointer)
        self.action_count, self.interval_s = facts.action_count, facts.interval_s
        self.damping_per_s = np.array(facts.damping_per_s)
        self.repulsion_range_m = np.array(facts.repulsion_range_m)

    def actions(self, errors: ArrayLike) -> Floats:
        """The network's outputs, from -1 to 1, as the recovery environment takes them."""
        return self._decide(errors)[0]

    def gains_per_s(self, errors: ArrayLike) -> Floats:
        """The potential field's attraction along x, y and z, and then its repulsion."""
        return self._decide(errors)[1]

    def _decide(self, errors: ArrayLike) -> tuple[Floats, Floats]:
        rows = rows_of("errors", errors, 6)
        actions = np.empty((*rows.shape[:-1], self.action_count), np.float32)
        gains = np.empty_like(rows)
        for count, (given, *wanted) in in_parts(1 << 13, rows, actions, gains):
            c.ad_decide_gains(self._pointer, given, count, *wanted)
        return actions, gains
