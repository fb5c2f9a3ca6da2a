"""Steps per second of the vector environments through Python, against l2f's and Crazyflow's.

Every entrant has 100 Hz physics, takes random actions, and gives observations, rewards and endings,
with new episodes as they are needed. A step is one of the physics, for one flight.
"""

from harness import BENCH, PEERS, Pinned, Result, build, peer_python, take_turns

TARGET = 5.0
UNIT = "steps/s"
ROUNDS = 3

# An entrant's name, and then the steps of the physics for which it holds each action.
OURS = [
    "landing, motors, true state/1",
    "landing, motors, true state/10",
    "landing, commands, sensors/10",
    "recovery, commands/1",
    "recovery, commands/10",
]
THEIRS = [
    f"{peer}/{held}" for peer in ("l2f", "Crazyflow", "Crazyflow, fitted") for held in (1, 10)
]


def rates() -> dict[str, float]:
    environment = {
        "AERODOCK_LIBRARY": str(build("aerodock_shared") / "libaerodock.so"),
        "PYTHONPATH": str(BENCH.parent / "python"),
        "OMP_NUM_THREADS": "1",
        "XLA_FLAGS": "--xla_cpu_prefer_vector_width=512 --xla_cpu_enable_fast_math=true",
    }
    command = [str(peer_python("rotor")), "-W", "ignore", str(PEERS / "gym_entrant.py")]
    entrants = {
        name: Pinned([*command, *name.split("/")], 1, environment) for name in OURS + THEIRS
    }
    rounds = take_turns(entrants, ROUNDS)
    return {name: max(each["steps_per_s"] for each in rounds[name]) for name in rounds}


def measure() -> Result:
    rate = rates()

    def against(ours: str, peer: str) -> Result:
        return Result(rate[ours], rate[peer], peer, UNIT)

    def fastest_like(ours: str) -> str:
        alike = [name for name in THEIRS if name.endswith(ours[ours.index("/") :])]
        return max(alike, key=lambda name: rate[name])

    also = {name: against(name, fastest_like(name)) for name in OURS[1:]}
    also |= {name: against(OURS[name.endswith("/10")], name) for name in THEIRS}
    peer = fastest_like(OURS[0])
    return Result(rate[OURS[0]], rate[peer], peer, UNIT, TARGET, also)
