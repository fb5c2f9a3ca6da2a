"""Scenarios."""

from __future__ import annotations

import ctypes
import json
import os
import tempfile
from collections.abc import Callable, Mapping
from typing import Any

from aerodock._library import BadInput, Owned, Path, c, encoded, opened

Changes = Mapping[str, object]


def presets() -> list[str]:
    """The names of the built-in scenarios."""
    return opened(c.ad_list_presets, c.free).text().split()


def _plain(value: Any) -> object:
    return os.fspath(value) if isinstance(value, os.PathLike) else value.tolist()


def _options(changes: Changes | None) -> object:
    texts = [  # JSON is YAML
        encoded(f"{key}={json.dumps(value, default=_plain, ensure_ascii=False)}")
        for key, value in (changes or {}).items()
    ]
    return (ctypes.c_char_p * (len(texts) + 1))(*texts)


class Scenario:
    """A mission's settings, read and checked. It is constant, so threads may share it.

    `source` is a YAML file, a preset's name or another scenario. `changes` maps dotted keys to
    values, as in `{"carrier.speed_mps": 150}`.
    """

    mission: str
    runs: int
    seed: int

    def __init__(self, source: Source, changes: Changes | None = None) -> None:
        if not isinstance(source, Scenario):
            self._own(_open(c.ad_open_scenario, encoded(source), _options(changes)))
        elif changes:
            self._own(_open(c.ad_open_variant, source._single(), 0, _options(changes)))
        else:
            self._own(source._pointer)

    def _own(self, pointer: Owned) -> Scenario:
        facts = c.ad_describe_scenario(pointer)
        self._pointer = pointer
        self._variant_count: int = facts.variants
        self.mission, self.runs, self.seed = facts.mission.decode(), facts.runs, facts.seed
        return self

    def _single(self) -> Owned:
        if self._variant_count:
            raise BadInput("the scenario has a sweep; change each of its variants() instead")
        return self._pointer

    @classmethod
    def _of(cls, pointer: Owned) -> Scenario:
        return cls.__new__(cls)._own(pointer)

    @classmethod
    def from_yaml(cls, text: str) -> Scenario:
        """Read what a scenario file would hold. The paths in it must be absolute."""
        with tempfile.NamedTemporaryFile(prefix="scenario-", suffix=".yaml") as file:
            file.write(text.encode(errors="surrogateescape"))
            file.flush()
            return cls(file.name)

    def to_yaml(self) -> str:
        """Every setting, as a commented file that `aerodock run` takes."""
        return opened(c.ad_scenario_yaml, c.free, self._pointer).text()

    def variants(self) -> list[Scenario]:
        """A scenario for each combination of values in the file's `sweep`, or only this one."""
        return [
            self._of(_open(c.ad_open_variant, self._pointer, index, None))
            for index in range(max(1, self._variant_count))
        ]

    def __getitem__(self, key: str) -> Any:
        """The value of a dotted key."""
        return json.loads(opened(c.ad_read_setting, c.free, self._pointer, encoded(key)).text())

    def __reduce__(self) -> tuple[Callable[[str], Scenario], tuple[str]]:
        return self.from_yaml, (self.to_yaml(),)

    def __deepcopy__(self, memo: object) -> Scenario:
        return self

    def __repr__(self) -> str:
        return f"<aerodock.Scenario: {self.mission}>"


Source = Scenario | Path


def _open(function: Callable[..., int], *arguments: object) -> Owned:
    return opened(function, c.ad_close_scenario, *arguments)
