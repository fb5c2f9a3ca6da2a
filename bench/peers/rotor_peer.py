"""rotor_peer.py l2f|crazyflow BATCH...: RK4 steps per second of a quad, at the best batch."""

import importlib
import json
import os
import sys
import time
from collections.abc import Callable

ROUNDS = 7

np = importlib.import_module("numpy")


def best_rate(fly: Callable[[], int]) -> float:
    """`fly` returns how many steps it made."""
    fly()  # compiles, and warms the caches
    rates = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        steps = fly()
        rates.append(steps / (time.perf_counter() - start))
    return max(rates)


def l2f_rate(batch: int) -> float:
    l2f = importlib.import_module("l2f")
    vector = l2f.vector_selector[batch]
    device, rng = l2f.Device(), vector.VectorRng()
    world, parameters = vector.VectorEnvironment(), vector.VectorParameters()
    state, other = vector.VectorState(), vector.VectorState()
    vector.initialize_rng(device, rng, 0)
    vector.initialize_environment(device, world)
    vector.sample_initial_parameters(device, world, parameters, rng)
    vector.sample_initial_state(device, world, parameters, state, rng)
    action = np.zeros((batch, 4), dtype=np.float32)
    pairs = 250_000 // batch

    def fly() -> int:
        for _ in range(pairs):  # back and forth, which saves copying the state
            vector.step(device, world, parameters, state, action, other, rng)
            vector.step(device, world, parameters, other, action, state, rng)
        return 2 * pairs * batch

    return best_rate(fly)


def crazyflow_rate(batch: int) -> float:
    os.chdir(sys.prefix)  # MuJoCo leaves a log in the current directory
    crazyflow, jax = importlib.import_module("crazyflow"), importlib.import_module("jax")
    # Rotor speeds as the input leave out its controllers, and its floor is left out too.
    sim = crazyflow.Sim(
        n_worlds=batch, dynamics="first_principles", control="rotor_vel", integrator="rk4"
    )
    del sim.step_pipeline["clip_floor_pos"]
    sim.build_step_fn()
    sim.rotor_vel_control(np.full((batch, 1, 4), 15_000.0))
    steps = 2250_000 // batch

    def fly() -> int:
        sim.step(steps)
        jax.block_until_ready(sim.data)
        return steps * batch

    return best_rate(fly)


if __name__ == "__main__":
    rate = {"l2f": l2f_rate, "crazyflow": crazyflow_rate}[sys.argv[1]]
    rates = {batch: rate(batch) for batch in map(int, sys.argv[2:])}
    print(json.dumps({"steps_per_s": max(rates.values()), "by_batch": rates}))
