"""features_entrant.py CALL: the seconds that the Python package takes for a call of features.c."""

import importlib
import sys
import time
from typing import Any


def step(aerodock: Any, scenario: str, flights: int, steps: int) -> None:
    single = flights == 1
    env = aerodock.DockingEnv(scenario) if single else aerodock.DockingVectorEnv(flights, scenario)
    actions = 0 * env.action_space.low
    env.reset(seed=1)
    for _ in range(steps):
        _, _, terminated, truncated, _ = env.step(actions)
        if single and (terminated or truncated):
            env.reset()


def make(aerodock: Any, call: str, given: list[str]) -> None:
    pairs = (word.split("=") for word in given if "=" in word)
    changes = {key: int(value) if value.isdigit() else value for key, value in pairs}
    if call == "run":
        aerodock.run(given[0], changes, runs=int(given[1]))
    elif call == "trace":
        aerodock.trace(given[0], changes)
    elif call == "hazard":
        aerodock.hazard(given[0], field=given[1] if given[1:] else None)
    elif call == "detect":
        detector = aerodock.Detector()
        for path in given:
            detector.detect(path)
    elif call == "policy":
        values = importlib.import_module("numpy").arange(6 * int(given[0])) % 199 - 99
        aerodock.Policy().gains_per_s(values.reshape(-1, 6))
    elif call == "step":
        step(aerodock, given[0], int(given[1]), int(given[2]))
    else:
        aerodock.presets()


if __name__ == "__main__":
    before_import = time.perf_counter()
    package = importlib.import_module("aerodock")
    start = before_import if sys.argv[1] == "presets" else time.perf_counter()
    make(package, sys.argv[1], sys.argv[2:])
    print(time.perf_counter() - start)
