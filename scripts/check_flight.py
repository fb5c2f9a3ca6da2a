"""Cross-compile the flight library, and replay simulated flights on it under QEMU.

It fails if any output differs from the simulator's in any bit, and prints what each case needs of
flash, RAM, stack and instructions. `make test-embedded` builds what this needs, and runs it.
"""

import argparse
import shutil
import struct
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EPISODES = 3

# A name, and the preset and settings that are flown under it.
CASES = {
    "recovery-apf": ["recovery-straight", "guidance.law=apf"],
    "recovery-prl": ["recovery-circle", "guidance.law=prl"],
    "recovery-min-time": ["recovery-wide", "guidance.law=min-time"],
    "recovery-towed": ["recovery-towed"],
    "recovery-faults": [
        "recovery-towed",
        "faults={dropout_share: 0.2, jump_m: 3}",
        "obstacles=[{centre_m: [-300, 0, -40], size_m: [40, 400, 60], radius_m: 10}]",
    ],
    "landing-cruise": ["landing-cruise"],
    "landing-fleet": ["landing-fleet"],
    "landing-faults": [
        "landing-slow",
        "faults={corrupt_share: 0.1, link_outage_s: 3, gnss_jump_m: [2, 0, 0]}",
        "obstacles=[{centre_m: [8, 0, 0], size_m: [0, 0, 200], radius_m: 1}]",
    ],
}

# For each target: its GCC, and its QEMU.
TARGETS = {
    "cortex-m4f": ("arm-none-eabi-gcc", "qemu-system-arm -machine mps2-an386"),
    "aarch64": ("aarch64-linux-gnu-gcc", "qemu-system-aarch64 -machine virt -cpu cortex-a53"),
}
QEMU_OPTIONS = "-nodefaults -display none -nic none -semihosting -icount shift=7,sleep=off -kernel"

COLUMNS = ["target", "case", "steps", "code", "constants", "state", "stack", "mean", "most"]


@dataclass(frozen=True)
class Report:
    """What tests/embedded/board/semihosting.c writes."""

    differing_calls: int
    state_bytes: int
    steps: int
    most_ticks: int
    ticks: int
    stack_bytes: int
    ticks_per_4096: int

    @staticmethod
    def read(path: Path) -> "Report":
        return Report(*struct.unpack("<4IQ2I", path.read_bytes()))

    def instructions(self) -> list[int]:
        ticks = [self.ticks / self.steps, self.most_ticks]
        return [round(each * 4096 / self.ticks_per_4096) for each in ticks]


def run(*command: str | Path, folder: Path | None = None) -> bytes:
    done = subprocess.run(command, cwd=folder, capture_output=True, timeout=600, check=False)
    if done.returncode != 0:
        said = (done.stdout + done.stderr).decode(errors="replace")[-4000:]
        sys.exit(f"{said}\nfailed: {' '.join(map(str, command))}")
    return done.stdout


def record(build: Path, work: Path) -> None:
    for name, (preset, *settings) in CASES.items():
        options = [f"--set={setting}" for setting in settings]
        source = work / f"{name}.c"
        run(build / "aerodock", "export", preset, *options, "--name", "flight", "--out", source)
        calls = run(build / "tests/embedded/record", preset, str(EPISODES), *settings)
        (work / name).mkdir()
        (work / name / "recording").write_bytes(calls)


def cross_compile(target: str, work: Path, with_gcc: bool) -> None:
    options = [f"-DCMAKE_TOOLCHAIN_FILE={ROOT}/firmware/{target}.cmake", f"-DSCENARIOS={work}"]
    options.append(f"-DCMAKE_C_COMPILER={TARGETS[target][0] if with_gcc else 'clang-22'}")
    run("cmake", "-G", "Ninja", "-S", ROOT / "tests/embedded/board", "-B", work / target, *options)
    run("cmake", "--build", work / target)


def flash_bytes(folder: Path, source: str) -> int:
    (compiled,) = folder.rglob(f"{source}.c.obj")
    flash, data, zeroed = map(int, run("size", compiled).splitlines()[1].split()[:3])
    if zeroed or (data and compiled.is_relative_to(folder / "firmware")):
        sys.exit(f"{compiled} has mutable globals")
    return flash + data


def replay(target: str, name: str, work: Path) -> list[str | int]:
    qemu = f"{TARGETS[target][1]} {QEMU_OPTIONS}".split()
    run(*qemu, work / target / name, folder=work / name)
    report = Report.read((work / name / "report").rename(work / name / target))
    if report.differing_calls or not report.steps:
        sys.exit(
            f"{name} on {target}: {report.differing_calls} calls differ in {report.steps} steps"
        )
    code = flash_bytes(work / target / "firmware", name.split("-")[0])
    sizes = [code, flash_bytes(work / target, name), report.state_bytes, report.stack_bytes]
    return [target, name, report.steps, *sizes, *report.instructions()]


def print_row(cells: list[str | int]) -> None:
    texts = (cell if isinstance(cell, str) else f"{cell:,}" for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder where aerodock was built")
    parser.add_argument("--gcc", action="store_true", help="use GCC's cross-compilers, not Clang")
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    work = build / "flight-check"
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir()
    record(build, work)
    print_row([*COLUMNS])
    print("|---" * len(COLUMNS) + "|")
    for target in TARGETS:
        cross_compile(target, work, arguments.gcc)
        for name in CASES:
            print_row(replay(target, name, work))
    print("\nEvery call gave the simulator's bits. docs/embedded.md explains the columns.")


if __name__ == "__main__":
    main()
