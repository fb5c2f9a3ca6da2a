"""Steps per second of the vector environments through Python, against l2f's and Crazyflow's.

Every entrant has 100 Hz physics, takes random actions, and gives observations, rewards and endings,
with new episodes as they are needed. A step is one of the physics, for one flight.
"""

from dataclasses import replace

from harness import BENCH, PEERS, Pinned, Result, build, peer_python, take_turns

TARGET = 5.0
UNIT = "steps/s"
ROUNDS = 3

# An entrant's name, and then the steps of the physics for which it holds each action. The first is
# the peers' own task: one quad, flown by its motors to a target. A landing has a second vehicle.
OURS = [
    "tracking, motors, true state/1",
    "landing, motors, true state/1",
    "recovery, commands/1",
    "tracking, motors, true state/10",
    "landing, motors, true state/10",
    "landing, commands, sensors/10",
    "recovery, commands/10",
]
THEIRS = ["l2f/1", "Crazyflow/1", "l2f/10", "Crazyflow/10"]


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

    def like(name: str, entrants: list[str]) -> list[str]:
        return [each for each in entrants if each.split("/")[1] == name.split("/")[1]]

    def against(ours: str, peer: str) -> Result:
        return Result(rate[ours], rate[peer], peer, UNIT)

    also = {name: against(name, max(like(name, THEIRS), key=rate.__getitem__)) for name in OURS}
    also |= {f"beside {name}": against(like(name, OURS)[0], name) for name in THEIRS}
    return replace(also.pop(OURS[0]), target=TARGET, also=also)
