"""Loading the C library, and calling it. ctypes releases the GIL for every call."""

import ctypes
import itertools
import operator
import os
import threading
from collections.abc import Callable, Iterator
from importlib import resources
from typing import Any, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from aerodock import _abi

T = TypeVar("T")
Path = str | os.PathLike[str]
Floats = NDArray[np.float32]

_BAD_INPUT = 2
_OMP_PAUSE_HARD = 2


class Error(RuntimeError):
    """Something went wrong in the library."""


class BadInput(Error, ValueError):
    """A file, setting or argument is wrong. The command would end with status 2."""


def _load() -> ctypes.CDLL:
    if built := os.environ.get("AERODOCK_LIBRARY"):
        return ctypes.CDLL(built)
    package = resources.files("aerodock")
    path = package / "libaerodock.so"
    if not path.is_file():
        raise ImportError("aerodock is not built: install it with pip, or set AERODOCK_LIBRARY")
    try:
        return ctypes.CDLL(str(path))
    except OSError as failure:
        raise ImportError(
            f"aerodock needs a system library that did not load: {failure}\n"
            "On Debian or Ubuntu, run this and then try again:\n"
            f"  sudo apt-get install {(package / 'system-packages.txt').read_text()}"
            "A wheel from another release of the system has to be built again on this one."
        ) from None


def _declare(library: ctypes.CDLL) -> ctypes.CDLL:
    fallible = {
        name: (ctypes.c_int, [*arguments, ctypes.c_void_p])
        for name, arguments in _abi.FALLIBLE.items()
    }
    others = {"free": (None, [ctypes.c_void_p])}
    for name, (result, arguments) in {**fallible, **_abi.INFALLIBLE, **others}.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library


c = _declare(_load())

# A forked child would wait for OpenMP's threads, which it does not inherit.
os.register_at_fork(before=lambda: c.omp_pause_resource_all(_OMP_PAUSE_HARD))

OUTCOMES = np.array(
    [name.decode() for name in itertools.takewhile(bool, map(c.ad_outcome_name, itertools.count()))]
)


def call(function: Callable[..., int], *arguments: object) -> None:
    """Make a call that takes an error last, and raise that if it fails."""
    error = _abi.Error()
    status = function(*arguments, ctypes.byref(error))
    if status:
        raise (BadInput if status == _BAD_INPUT else Error)(error.message.decode(errors="replace"))


def interruptible(job: Callable[[threading.Event], T]) -> T:
    """Run a long job on a thread of its own, so that this one is free to answer Ctrl-C.

    The job's event is set once nobody waits for it any more. It must own all that it uses.
    """
    results: list[T] = []
    failures: list[BaseException] = []
    abandoned, finished = threading.Event(), threading.Event()

    def work() -> None:
        try:
            results.append(job(abandoned))
        except BaseException as failure:
            failures.append(failure)
        finished.set()

    try:
        threading.Thread(target=work, name="aerodock", daemon=True).start()
        # The signal may go to any thread, and then does not end a wait.
        while not finished.wait(0.1):
            pass
    finally:
        abandoned.set()
    if failures:
        raise failures.pop()
    return results.pop()


class Owned(ctypes.c_void_p):
    """A pointer for the library to set, which is released with its last reference."""

    def __init__(self, release: Callable[[int | None], None]) -> None:
        super().__init__()
        self._release = release

    def __del__(self) -> None:
        self._release(self.value)

    def text(self) -> str:
        return ctypes.string_at(self).decode(errors="surrogateescape")


def opened(function: Callable[..., int], release: Callable[..., None], *arguments: object) -> Owned:
    """Make a call whose last argument before the error gets a pointer."""
    pointer = Owned(release)
    call(function, *arguments, ctypes.byref(pointer))
    return pointer


def encoded(text: Path | None) -> bytes | None:
    if text is None:
        return None
    data = os.fsencode(text)
    if b"\0" in data:
        raise BadInput(f"{text!r} has a zero byte")
    return data


def whole(name: str, value: SupportsIndex, bits: int = 63) -> int:
    """ctypes would silently wrap a number that does not fit."""
    number = operator.index(value)
    if not 0 <= number < 1 << bits:
        raise BadInput(f"{name}: expected a whole number from 0 to 2^{bits} - 1, got {number}")
    return number


def rows_of(name: str, values: ArrayLike, width: int) -> Floats:
    rows = np.ascontiguousarray(values, np.float32)
    if rows.shape[-1] != width:
        raise BadInput(f"{name}: expected a shape of (..., {width}), got {np.shape(values)}")
    return rows


def in_parts(size: int, *arrays: NDArray[Any]) -> Iterator[tuple[int, list[int]]]:
    """The counts and addresses of a few rows at a time, so that Ctrl-C is answered between them."""
    tables = [array.reshape(-1, array.shape[-1]) for array in arrays]
    for first in range(0, len(tables[0]), size):
        parts = [table[first : first + size] for table in tables]
        yield len(parts[0]), [part.ctypes.data for part in parts]
