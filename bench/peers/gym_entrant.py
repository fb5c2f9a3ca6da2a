"""gym_entrant.py NAME HELD: for each line that it reads, steps per second at its best batch size.

Each action is held for HELD steps of 100 Hz physics.
"""

import importlib
import itertools
import json
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

RATE_HZ = 100
ROUND_S = 0.15

np = importlib.import_module("numpy")
Step = Callable[[], object]


def random_actions(low: Any, high: Any, convert: Callable[[Any], Any] = np.asarray) -> Any:
    draws = np.random.default_rng(0).uniform(low, high, (61, *np.shape(low))).astype(np.float32)
    return itertools.cycle([convert(each) for each in draws])


def aerodock_step(name: str, batch: int, held: int, **options: Any) -> Step:
    importlib.import_module("aerodock")
    gymnasium = importlib.import_module("gymnasium")
    options |= {"changes": {"step_s": 1 / RATE_HZ}, "interval_s": held / RATE_HZ, "copy": False}
    envs = gymnasium.make_vec(f"aerodock/{name}-v0", batch, **options)
    assert envs.interval_steps == held
    envs.reset(seed=0)
    actions = random_actions(envs.action_space.low, envs.action_space.high)
    return lambda: envs.step(next(actions))


def l2f_step(batch: int, held: int) -> Step:
    """It has no Gymnasium class, so these are the calls that make one step of an environment."""
    l2f = importlib.import_module("l2f")
    vector = l2f.vector_selector[batch]
    device, rng = l2f.Device(), vector.VectorRng()
    world, parameters = vector.VectorEnvironment(), vector.VectorParameters()
    states = [vector.VectorState(), vector.VectorState()]
    vector.initialize_rng(device, rng, 0)
    vector.initialize_environment(device, world)
    common = device, world, parameters
    vector.sample_initial_parameters(*common, rng)
    vector.sample_initial_state(*common, states[0], rng)
    observations = np.zeros((batch, world.OBSERVATION_DIM), np.float32)
    rewards, ended = np.zeros(batch, np.float32), np.zeros(batch, bool)
    actions = random_actions(np.full((batch, 4), -1), 1)
    assert np.allclose(vector.step(*common, states[0], next(actions), states[1], rng), 1 / RATE_HZ)

    def step() -> None:
        action = next(actions)
        for _ in range(held):
            vector.step(*common, states[0], action, states[1], rng)
            states.reverse()  # which saves copying the state
        vector.reward(*common, states[1], action, states[0], rewards, rng)
        vector.terminated(*common, states[0], ended, rng)
        if ended.any():
            vector.sample_initial_state_if_truncated(*common, states[0], ended, rng)
        vector.observe(*common, states[0], observations, rng)

    return step


def crazyflow_step(batch: int, held: int) -> Step:
    """With its default dynamics, its simplest: a fitted response, with no rotors or inertia."""
    os.chdir(sys.prefix)  # MuJoCo leaves a log in the current directory
    crazyflow, jax = importlib.import_module("crazyflow"), importlib.import_module("jax")
    # Its environments have no option for the rate of their physics.
    base: Any = importlib.import_module("crazyflow.envs.drone_env")
    base.Sim = partial(
        crazyflow.Sim, freq=RATE_HZ, attitude_freq=RATE_HZ, force_torque_freq=RATE_HZ
    )
    task = importlib.import_module("crazyflow.envs.reach_pos_env").ReachPosEnv
    envs = task(num_envs=batch, freq=RATE_HZ // held)
    assert envs.n_substeps == held
    envs.reset(seed=0)
    actions = random_actions(envs.action_space.low, envs.action_space.high, jax.numpy.asarray)
    return lambda: jax.block_until_ready(envs.step(next(actions)))


BATCHES = 256, 1024, 4096
ENTRANTS: dict[str, tuple[Callable[[int, int], Step], tuple[int, ...]]] = {
    "tracking, motors, true state": (
        partial(aerodock_step, "Tracking", actions="motors", true_state=True),
        BATCHES,
    ),
    "landing, motors, true state": (
        partial(aerodock_step, "Landing", actions="motors", true_state=True),
        BATCHES,
    ),
    "landing, commands, sensors": (partial(aerodock_step, "Landing", actions="commands"), BATCHES),
    "recovery, commands": (partial(aerodock_step, "Recovery", actions="commands"), BATCHES),
    "l2f": (l2f_step, (64, *BATCHES)),
    "Crazyflow": (crazyflow_step, (4096, 16384, 65536)),
}


def calls_per_s(step: Step) -> float:
    start, calls = time.perf_counter(), 0
    while (taken_s := time.perf_counter() - start) < ROUND_S:
        step()
        calls += 1
    return calls / taken_s


def main(name: str, held: int) -> None:
    make, batches = ENTRANTS[name]
    steps = {batch: make(batch, held) for batch in batches}
    for step in steps.values():
        for _ in range(3 if name == "Crazyflow" else 500 // held):
            step()  # until it is compiled, or until episodes are ending at a steady rate
    for _ in sys.stdin:
        rates = {batch: calls_per_s(step) * batch * held for batch, step in steps.items()}
        print(json.dumps({"steps_per_s": max(rates.values()), "by_batch": rates}), flush=True)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
