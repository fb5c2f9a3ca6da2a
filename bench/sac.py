"""SAC updates per second at batch 512 and 256x256, against SBX, RLtools and Stable-Baselines3."""

from pathlib import Path

from harness import CORES, PEERS, WORK, Result, driver, figures_of, peer_python

TARGET = 2.0
UNIT = "updates/s"


def openblas_settings() -> dict[str, str]:
    """Debian's OpenBLAS takes CPUs newer than itself for ones without AVX-512."""
    has_avx512 = "avx512vl" in Path("/proc/cpuinfo").read_text()
    return {"OPENBLAS_CORETYPE": "SkylakeX"} if has_avx512 else {}


def peer_rates() -> dict[str, float]:
    python = peer_python("sac")
    peers: dict[str, tuple[str, dict[str, str]]] = {
        "SBX": ("sbx", {}),
        "RLtools (MKL)": ("rltools_mkl", {}),
        "RLtools (OpenBLAS)": (
            "rltools_openblas",
            {"RL_TOOLS_DISABLE_MKL": "1", **openblas_settings()},
        ),
        "Stable-Baselines3 (fp32)": ("sb3_fp32", {}),
        "Stable-Baselines3 (bf16)": ("sb3_bf16", {}),
    }
    scratch = {"TMPDIR": str(WORK)}  # RLtools keeps what it compiles there
    return {
        name: figures_of([python, PEERS / "sac_peer.py", peer], 1, scratch | settings)[
            "updates_per_s"
        ]
        for name, (peer, settings) in peers.items()
    }


def measure() -> Result:
    program = driver("sac")
    peers = peer_rates()
    fastest = max(peers, key=lambda name: peers[name])
    default = figures_of([program, "speed", "auto", "1"])
    ours, precision = default["updates_per_s"], default["precision"]
    also = {name: Result(ours, rate, name, UNIT) for name, rate in peers.items()}
    also[precision] = Result(ours, peers[fastest], fastest, UNIT)
    if precision != "fp32":
        fp32 = figures_of([program, "speed", "fp32", "1"])["updates_per_s"]
        also["fp32"] = Result(fp32, peers[fastest], fastest, UNIT)
    if len(CORES) > 1:
        both = figures_of([program, "speed", "auto", "2"], cores=2)["updates_per_s"]
        also["two threads"] = Result(both, ours, "one thread", UNIT)
    return Result(ours, peers[fastest], fastest, UNIT, TARGET, also)
