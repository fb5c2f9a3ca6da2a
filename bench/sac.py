"""SAC updates per second at batch 512 and 256x256, against SBX, RLtools and Stable-Baselines3."""

from pathlib import Path
from statistics import median

from harness import CORES, PEERS, WORK, Pinned, Result, driver, peer_python, take_turns

TARGET = 2.0
UNIT = "updates/s"
ROUNDS = 7

# A few percent faster than JAX's defaults. Its bf16 and oneDNN products are slower on a CPU.
XLA_FLAGS = (
    "--xla_cpu_prefer_vector_width=512",
    "--xla_cpu_multi_thread_eigen=false",
    "--xla_cpu_enable_fast_math=true",
)


def cpu_has(flag: str) -> bool:
    return flag in Path("/proc/cpuinfo").read_text()


def openblas_settings() -> dict[str, str]:
    """Debian's OpenBLAS takes CPUs newer than itself for ones without AVX-512."""
    return {"OPENBLAS_CORETYPE": "SkylakeX"} if cpu_has("avx512vl") else {}


def peer_entrants() -> dict[str, Pinned]:
    python = peer_python("sac")
    peers: dict[str, tuple[str, dict[str, str]]] = {
        "SBX": ("sbx", {"XLA_FLAGS": " ".join(XLA_FLAGS)}),
        "RLtools (MKL)": ("rltools_mkl", {}),
        "RLtools (OpenBLAS)": (
            "rltools_openblas",
            {"RL_TOOLS_DISABLE_MKL": "1", **openblas_settings()},
        ),
        "Stable-Baselines3 (fp32)": ("sb3_fp32", {}),
    }
    if cpu_has("bf16"):
        peers["Stable-Baselines3 (bf16)"] = ("sb3_bf16", {})
    scratch = {"TMPDIR": str(WORK)}  # RLtools keeps what it compiles there
    return {
        name: Pinned([python, PEERS / "sac_peer.py", peer], 1, scratch | settings)
        for name, (peer, settings) in peers.items()
    }


def measure() -> Result:
    program = driver("sac")
    peers = peer_entrants()
    ours = {
        "default": Pinned([program, "speed", "auto", "1"]),
        "fp32": Pinned([program, "speed", "fp32", "1"]),
        "untrained networks": Pinned([program, "fresh", "auto", "1"]),
    }
    if len(CORES) > 1:
        ours["two threads"] = Pinned([program, "speed", "auto", "2"], cores=2)
    rounds = take_turns(ours | peers, ROUNDS)
    rates = {name: median(each["updates_per_s"] for each in rounds[name]) for name in rounds}
    fastest = max(peers, key=lambda name: rates[name])

    def compare(entrant: str, peer: str = fastest) -> Result:
        return Result(rates[entrant], rates[peer], peer, UNIT)

    also = {rounds["default"][0]["precision"]: compare("default")}
    also |= {name: compare(name) for name in ("fp32", "untrained networks")}
    also |= {name: compare("default", name) for name in peers}
    if "two threads" in ours:
        also["two threads"] = Result(rates["two threads"], rates["default"], "one thread", UNIT)
    return Result(rates["default"], rates[fastest], fastest, UNIT, TARGET, also)
