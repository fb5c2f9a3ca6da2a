"""scripts/tidy.py [FILE...]: run clang-tidy on every core, over these C files or all of them.

It reads the compile commands in build/. A *_lanes.c file is checked at one of its four widths.
"""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"

# Vectors, without the time that parsing AVX's intrinsics takes. The other files cover one lane.
CHECKED_WIDTH = "-DAD_LANES=4"

# A tenth of the analyser's usual limit on the paths of one function, for speed.
ANALYSER_LIMIT = ["-Xclang", "-analyzer-config", "-Xclang", "max-nodes=22500"]


def compile_flags() -> dict[Path, list[str]]:
    flags = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        source = Path(entry["directory"], entry["file"]).resolve()
        words = shlex.split(entry["command"])
        is_other_width = source.name.endswith("_lanes.c") and CHECKED_WIDTH not in words
        if BUILD not in source.parents and not is_other_width:
            flags[source] = words[1 : words.index("-o")]
    return flags


def passes(source: Path, flags: list[str]) -> bool:
    command = ["clang-tidy-22", "--quiet", str(source), "--", *flags, *ANALYSER_LIMIT]
    result = subprocess.run(command, cwd=BUILD, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main() -> None:
    flags = compile_flags()
    sources = [Path(name).resolve() for name in sys.argv[1:]] or list(flags)
    sources.sort(key=lambda source: -source.stat().st_size)  # so that the cores finish together
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = list(pool.map(lambda source: passes(source, flags[source]), sources))
    sys.exit(0 if all(verdicts) else f"clang-tidy: {verdicts.count(False)} files have findings")


if __name__ == "__main__":
    main()
