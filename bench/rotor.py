"""RK4 steps per second of the 6-DOF multirotor, against l2f and Crazyflow."""

import json

from harness import PEERS, Result, build, driver, figures_of, peer_python, run_pinned

TARGET = 20.0
LANES_TARGET = 5.0  # for 16 lanes against one
UNIT = "steps/s"


def peer_rate(*arguments: str, **environment: str) -> float:
    command = [peer_python("rotor"), "-W", "ignore", PEERS / "rotor_peer.py", *arguments]
    return float(figures_of([*command], 1, environment)["steps_per_s"])


def peer_rates() -> dict[str, float]:
    # pip compiles l2f for this CPU. XLA keeps to 256-bit vectors unless it is told otherwise.
    xla = "--xla_cpu_prefer_vector_width=512 --xla_cpu_enable_fast_math=true"
    return {
        "l2f": peer_rate("l2f", "64", "256", "1024", "4096", OMP_NUM_THREADS="1"),
        "Crazyflow": peer_rate("crazyflow", "1024", "4096", XLA_FLAGS=xla),
    }


def landings_per_s(lanes: int) -> float:
    program = build("aerodock") / "aerodock"
    options = ["--runs", str(500 * lanes), "--lanes", str(lanes), "--threads", "1", "--json"]
    runs = [json.loads(run_pinned([program, "run", "landing-slow", *options])) for _ in range(3)]
    return max(float(run["runs"] / run["wall_s"]) for run in runs)


def measure() -> Result:
    program = driver("rotor")
    peers = peer_rates()
    fastest = max(peers, key=lambda name: peers[name])
    widest = figures_of([program, "0"])
    ours, lanes = widest["steps_per_s"], widest["lanes"]
    also = {name: Result(ours, rate, name, UNIT) for name, rate in peers.items()}
    one_lane = figures_of([program, "1"])["steps_per_s"]
    also["one lane"] = Result(one_lane, peers[fastest], fastest, UNIT)
    also[f"landing-slow at {lanes} lanes"] = Result(
        landings_per_s(lanes),
        landings_per_s(1),
        "one lane",
        "landings/s",
        LANES_TARGET if lanes == 16 else None,
    )
    return Result(ours, peers[fastest], fastest, UNIT, TARGET, also)
