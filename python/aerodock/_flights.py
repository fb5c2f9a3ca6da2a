"""The library's environment, with the arrays that it writes to."""

import ctypes
import threading
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from aerodock import _abi
from aerodock._library import BadInput, c, call, opened, whole
from aerodock._scenario import Scenario

Actions = Literal["gains", "commands", "motors"]


class Flights:
    def __init__(
        self,
        scenario: Scenario,
        count: int,
        actions: Actions,
        interval_s: float | None,
        true_state: bool,
        threads: int,
    ) -> None:
        if actions not in get_args(Actions):
            raise BadInput(f"actions: expected gains, commands or motors, got {actions!r}")
        options = _abi.EnvironmentOptions(
            flights=whole("num_envs", count, 31),
            actions=get_args(Actions).index(actions),
            interval_s=interval_s or 0,
            true_state=true_state,
            threads=whole("threads", threads, 31),
        )
        self._pointer = opened(
            c.ad_open_environment, c.ad_close_environment, scenario._pointer, ctypes.byref(options)
        )
        self._lock = threading.Lock()  # the GIL does not keep two threads apart here
        self.facts = facts = c.ad_describe_environment(self._pointer)
        self.metric_names = [name.decode() for name in facts.metric_names[: facts.metric_count]]
        self.actions = np.zeros((count, facts.action_count), np.float32)
        self.observations = np.zeros((count, facts.observation_count), np.float32)
        self.rewards = np.zeros(count, np.float32)
        self.terminated, self.truncated = np.zeros(count, np.bool_), np.zeros(count, np.bool_)
        self.outcomes, self.episodes = np.zeros(count, np.uint8), np.zeros(count, np.int64)
        self.metrics = np.zeros((count, facts.metric_count), np.float32)
        self._ended = ctypes.c_int()
        self._step_arguments = self._pointer, self.actions.ctypes.data, ctypes.byref(self._ended)

    def reset(self, seed: int, first: int) -> None:
        arrays = [getattr(self, name).ctypes.data for name, _ in _abi.Transitions._fields_]
        which = whole("seed", seed, 64), whole("episode", first, 62)
        with self._lock:
            c.ad_reset_flights(self._pointer, *which, ctypes.byref(_abi.Transitions(*arrays)))

    def restart(self, chosen: ArrayLike) -> None:
        mask = np.ascontiguousarray(chosen)
        if mask.shape != self.rewards.shape or mask.dtype != np.bool_:
            raise BadInput(f"reset_mask: expected booleans with a shape of {self.rewards.shape}")
        with self._lock:
            call(c.ad_restart_flights, self._pointer, mask.ctypes.data)

    def step(self) -> int:
        """Fly with `actions`, and return how many flights end."""
        with self._lock:
            call(c.ad_step_flights, *self._step_arguments)
        return self._ended.value
