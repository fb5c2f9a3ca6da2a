"""Finding the landing pad in images."""

import ctypes
import os
import threading
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from aerodock import _abi
from aerodock._library import BadInput, Floats, Path, c, call, encoded, opened, whole


@dataclass(frozen=True, eq=False)
class Detection:
    """A pad. The camera's axes are right, down and ahead. What cannot be known is None."""

    class_index: int
    name: str
    score: float
    box_px: Floats  #: left, top, width, height
    centre_px: Floats
    heading_rad: float | None  #: of the built-in pad, clockwise from the top of the image
    bearing_rad: Floats | None  #: needs a calibration
    position_m: Floats | None  #: needs that, and the size of a pad of your own
    covariance_m2: Floats | None


def _known(values: Any) -> Floats | None:
    array: Floats = np.array(values)
    return None if np.isnan(array).all() else array


def _detection(pad: Any) -> Detection:
    return Detection(
        pad.class_index,
        pad.name.decode(errors="replace"),
        pad.score,
        np.array(pad.box_px),
        np.array(pad.centre_px),
        None if np.isnan(pad.heading_rad) else pad.heading_rad,
        _known(pad.bearing_rad),
        _known(pad.position_m),
        _known(pad.covariance_m2),
    )


class Detector:
    """What `aerodock detect` runs, with that command's options. Threads take turns at one."""

    def __init__(
        self,
        *,
        camera: Path | None = None,
        pad_size_m: float | None = None,
        model: Path | None = None,
        cfg: Path | None = None,
        names: Path | None = None,
        threshold: float | None = None,
    ) -> None:
        paths = map(encoded, (model, cfg, names, camera))
        options = _abi.DetectorOptions(*paths, pad_size_m or 0, threshold or 0)
        self._pointer = opened(c.ad_open_detector, c.ad_close_detector, ctypes.byref(options))
        self._lock = threading.Lock()

    def detect(self, image: Path | ArrayLike, *, follows: bool = False) -> list[Detection]:
        """Find pads, best first, in a PNG or JPEG file, or in uint8 pixels that are grey or RGB.

        If the frame `follows` the last one in a video, a pad is tracked, which is quicker.
        """
        if isinstance(image, str | os.PathLike):
            return self._search(c.ad_detect_file, encoded(image), follows)
        pixels = np.ascontiguousarray(image)
        if pixels.dtype != np.uint8 or pixels.ndim not in (2, 3):
            raise BadInput(
                "image: expected uint8 pixels, as (height, width) or (height, width, 3), got "
                f"{pixels.dtype} as {pixels.shape}"
            )
        height, width, channels = (whole("image", size, 31) for size in np.atleast_3d(pixels).shape)
        return self._search(
            c.ad_detect_pixels, pixels.ctypes.data, width, height, channels, follows
        )

    def _search(self, function: Any, *arguments: object) -> list[Detection]:
        seen = _abi.SeenPads()
        with self._lock:
            call(function, self._pointer, *arguments, ctypes.byref(seen))
            return [_detection(seen.items[i]) for i in range(seen.count)]
