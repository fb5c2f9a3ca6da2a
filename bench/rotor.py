"""RK4 steps per second of the 6-DOF multirotor, against l2f and Crazyflow."""

from harness import PEERS, Result, driver, figures_of, peer_python

TARGET = 20.0
UNIT = "steps/s"


def peer_rate(*arguments: str, **environment: str) -> float:
    python, script = peer_python("rotor"), PEERS / "rotor_peer.py"
    figures = figures_of([python, "-W", "ignore", script, *arguments], 1, environment)
    return float(figures["steps_per_s"])


def peer_rates() -> dict[str, float]:
    # pip compiles l2f for this CPU. XLA keeps to 256-bit vectors unless it is told otherwise.
    xla = "--xla_cpu_prefer_vector_width=512 --xla_cpu_enable_fast_math=true"
    return {
        "l2f": peer_rate("l2f", "64", "256", "1024", "4096", OMP_NUM_THREADS="1"),
        "Crazyflow": peer_rate("crazyflow", "1024", "4096", XLA_FLAGS=xla),
    }


def measure() -> Result:
    program = driver("rotor")
    peers = peer_rates()
    fastest = max(peers, key=lambda name: peers[name])
    ours = figures_of([program, "0"])["steps_per_s"]
    also = {name: Result(ours, rate, name, UNIT) for name, rate in peers.items()}
    one_lane = figures_of([program, "1"])["steps_per_s"]
    also["one lane"] = Result(one_lane, peers[fastest], fastest, UNIT)
    return Result(ours, peers[fastest], fastest, UNIT, TARGET, also)
