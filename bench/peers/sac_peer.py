"""sac_peer.py PEER: a peer's SAC updates per second, at the sizes that bench/sac.c uses.

It times one round for each line of input. Every update trains both critics, the actor and the
temperature, and moves the targets. Each peer is imported only when asked for, because RLtools
cannot share a process with PyTorch.
"""

import importlib
import json
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

OBSERVATIONS, ACTIONS, HIDDEN, BATCH = 6, 2, 256, 512
REPLAY_STEPS, UPDATES_PER_ROUND = 10_000, 50

Round = Callable[[], object]


def noise_environment() -> Any:
    """Random observations and rewards, at next to no cost."""
    gymnasium = importlib.import_module("gymnasium")
    random = importlib.import_module("numpy").random.default_rng(0)

    def observe() -> Any:
        return random.uniform(-1, 1, OBSERVATIONS).astype("float32")

    members = {
        "observation_space": gymnasium.spaces.Box(-1, 1, (OBSERVATIONS,)),
        "action_space": gymnasium.spaces.Box(-1, 1, (ACTIONS,)),
        "spec": gymnasium.envs.registration.EnvSpec("Noise-v0", max_episode_steps=200),
        "reset": lambda self, **options: (observe(), {}),
        "step": lambda self, action: (observe(), random.uniform(-1, 1), False, False, {}),
    }
    return type("Noise", (gymnasium.Env,), members)()


def baselines_round(package: str, **policy: object) -> Round:
    """One call makes a whole round, which lets SBX compile it as a single loop."""
    model = importlib.import_module(package).SAC(
        "MlpPolicy",
        noise_environment(),
        batch_size=BATCH,
        learning_rate=1e-3,
        learning_starts=REPLAY_STEPS,
        policy_kwargs={"net_arch": [HIDDEN, HIDDEN], **policy},
        device="cpu",
    )
    model.learn(REPLAY_STEPS)
    return partial(model.train, gradient_steps=UPDATES_PER_ROUND, batch_size=BATCH)


def stable_baselines_round(precision: str) -> Round:
    torch = importlib.import_module("torch")
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.distributions.Distribution.set_default_validate_args(False)
    torch.backends.mkldnn.matmul.fp32_precision = precision
    return baselines_round("stable_baselines3", optimizer_kwargs={"fused": True})


def rltools_round(name: str) -> Round:
    """RLtools offers no update alone, so each includes one step of the environment."""
    module = importlib.import_module("rltools").SAC(
        noise_environment,
        interface_name=name,
        enable_evaluation=False,
        ACTOR_BATCH_SIZE=BATCH,
        CRITIC_BATCH_SIZE=BATCH,
        ACTOR_HIDDEN_DIM=HIDDEN,
        CRITIC_HIDDEN_DIM=HIDDEN,
        N_WARMUP_STEPS=REPLAY_STEPS,
        STEP_LIMIT=2 * REPLAY_STEPS,
    )
    state = module.State(0)
    for _ in range(REPLAY_STEPS):
        state.step()
    return lambda: [state.step() for _ in range(UPDATES_PER_ROUND)]


PEERS: dict[str, Callable[[], Round]] = {
    "sbx": partial(baselines_round, "sbx"),
    "sb3_fp32": partial(stable_baselines_round, "ieee"),
    "sb3_bf16": partial(stable_baselines_round, "bf16"),
    "rltools_mkl": partial(rltools_round, "mkl"),
    "rltools_openblas": partial(rltools_round, "openblas"),
}


def updates_per_s(run_round: Round) -> float:
    start = time.perf_counter()
    run_round()
    return UPDATES_PER_ROUND / (time.perf_counter() - start)


if __name__ == "__main__":
    one_round = PEERS[sys.argv[1]]()
    for _ in sys.stdin:
        print(json.dumps({"updates_per_s": updates_per_s(one_round)}), flush=True)
