"""Flying scenarios into NumPy arrays."""

import ctypes
import json
import threading
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aerodock import _abi
from aerodock._library import OUTCOMES, c, call, interruptible, whole
from aerodock._scenario import Changes, Scenario, Source


class Runs(dict[str, NDArray[Any]]):
    """The columns of runs.csv, by name. `pandas.DataFrame` takes it as it is."""

    summary: dict[str, Any]  #: what `aerodock run --json` prints
    success_rate: float
    success_ci95: tuple[float, float]


class Trace(dict[str, NDArray[Any]]):
    """The columns of trace.csv, by name."""

    outcome: str


def _columns(table: Any) -> dict[str, NDArray[Any]]:
    columns = np.ctypeslib.as_array(table.values, (table.rows, table.columns)).T.copy()
    return {table.names[i].decode(): column for i, column in enumerate(columns)}


def _taken(flown: Any, first: int) -> Runs:
    count = flown.table.rows
    runs = Runs(
        episode=np.arange(first, first + count),
        outcome=OUTCOMES[np.ctypeslib.as_array(flown.outcomes, (count,))],
        **_columns(flown.table),
    )
    runs.summary = json.loads(flown.summary_json)
    runs.success_rate, runs.success_ci95 = flown.success_rate, tuple(flown.success_ci95)
    return runs


def run(
    scenario: Source,
    changes: Changes | None = None,
    *,
    runs: int | None = None,
    seed: int | None = None,
    first: int = 0,
    threads: int = 0,
    progress: Callable[[float], object] | None = None,
) -> Runs:
    """Fly `runs` episodes from `first`, with the results that `aerodock run` gives.

    `runs` and `seed` default to the scenario's, and `threads` to one for each core. `progress` gets
    the share that is done, on another thread.
    """
    flying = Scenario(scenario, changes)
    options = _abi.RunOptions(
        seed=whole("seed", flying.seed if seed is None else seed),
        first=whole("first", first, 62),
        runs=whole("runs", flying.runs if runs is None else runs),
        threads=whole("threads", threads, 31),
    )

    def job(abandoned: threading.Event) -> Runs:
        failures: list[BaseException] = []

        def goes_on(_: object, done: float) -> bool:
            try:
                if progress and not abandoned.is_set():
                    progress(done)
            except BaseException as failure:  # it cannot pass through C
                failures.append(failure)
            return not failures and not abandoned.is_set()

        options.progress = _abi.ProgressCallback(goes_on)
        flown = _abi.Runs()
        try:
            call(c.ad_run_scenario, flying._pointer, ctypes.byref(options), ctypes.byref(flown))
            return _taken(flown, options.first)
        finally:
            c.ad_free_runs(ctypes.byref(flown))
            if failures:
                raise failures[0] from None

    return interruptible(job)


def trace(
    scenario: Source, changes: Changes | None = None, *, episode: int = 0, seed: int | None = None
) -> Trace:
    """Fly one episode, and return a row for each step of it."""
    flying = Scenario(scenario, changes)
    which = whole("seed", flying.seed if seed is None else seed), whole("episode", episode)

    def job(_: threading.Event) -> Trace:
        table, code = _abi.NamedTable(), ctypes.c_int()
        call(c.ad_trace_scenario, flying._pointer, *which, ctypes.byref(table), ctypes.byref(code))
        try:
            rows = Trace(_columns(table))
        finally:
            c.free(table.values)
        rows.outcome = str(OUTCOMES[code.value])
        return rows

    return interruptible(job)
