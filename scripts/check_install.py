"""check_install.py BUILD: install aerodock as its users do, outside the checkout, and fly it."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PRESETS = "recovery-straight", "landing-slow"
NOT_INHERITED = ("AERODOCK", "PYTHONPATH", "LD_LIBRARY_PATH", "VIRTUAL_ENV")

FLY = """
import sys, gymnasium, aerodock
assert aerodock.__file__.startswith(sys.prefix), aerodock.__file__
for preset, name in ("recovery-straight", "Recovery"), ("landing-slow", "Landing"):
    assert aerodock.run(preset, runs=32).success_rate > 0.9
    envs = gymnasium.make_vec(f"aerodock/{name}-v0", 4)
    envs.reset(seed=1)
    assert envs.step(envs.action_space.sample())[1].all()
"""


def run(*command: str | Path, fails: bool = False, **environment: str) -> str:
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(NOT_INHERITED)}
    done = subprocess.run(command, env=inherited | environment, capture_output=True, text=True)
    if bool(done.returncode) != fails:
        words = " ".join(map(str, command))
        sys.exit(f"{words}\nended with status {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stderr if fails else done.stdout


def expect(text: str, within: str) -> None:
    if text not in within:
        sys.exit(f"Expected {text!r} in:\n{within}")


def check_command(program: Path) -> None:
    for preset in PRESETS:
        run(program, "run", preset, "--runs", "32", "--require", "success_rate>0.9")


def check_runtime(binary: Path) -> None:
    """Without the loader's cache, which may have been told of it, libgomp is still GCC's own."""
    wanted = Path(run("cc", "-print-file-name=libgomp.so").strip()).resolve()
    loader = next(line for line in run("ldd", binary).splitlines() if "/ld-linux" in line)
    listed = run(loader.split()[0], "--inhibit-cache", "--list", binary).split()
    expect(str(wanted), str(Path(listed[listed.index("libgomp.so.1") + 2]).resolve()))


def check_prefix(build: Path, work: Path) -> None:
    run("cmake", "--install", build, "--prefix", work / "staged")
    prefix = (work / "staged").rename(work / "prefix")
    example = shutil.copytree(ROOT / "examples" / "c", work / "example")
    search = str(next(prefix.glob("**/pkgconfig")))
    flags = run("pkg-config", "--cflags", "--libs", "aerodock", PKG_CONFIG_PATH=search).split()
    strict = "-std=c11", "-Wall", "-Wextra", "-pedantic", "-Werror"
    run("cc", *strict, example / "fly.c", *flags, "-o", work / "fly")
    run("cmake", "-S", example, "-B", work / "built", "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", work / "built")
    for program, preset in zip((work / "fly", work / "built" / "fly"), PRESETS, strict=True):
        expect("Episode 0: success", run(program, preset))
    check_command(prefix / "bin" / "aerodock")
    check_runtime(next(prefix.glob("**/libaerodock.so")))
    print("The C example builds against an installed prefix, by pkg-config and by CMake.")


def snapshot(work: Path) -> str:
    """Commit the working tree to a new repository, and return its URL."""
    git: list[str | Path] = ["git", "--git-dir", work / "repository.git"]
    run(*git, "init", "--bare")
    git += ["--work-tree", ROOT, "-c", "user.name=check", "-c", "user.email=check@example.com"]
    run(*git, "add", "--all")
    run(*git, "commit", "--no-gpg-sign", "--message", "Check")
    return f"git+file://{work}/repository.git@{run(*git, 'rev-parse', 'HEAD').strip()}"


def check_package(venv: Path, requirement: str | Path, cache: Path) -> None:
    run(sys.executable, "-m", "venv", venv)
    # Byte-compiling all of pymavlink's dialects would take longer than the rest of the install.
    run(venv / "bin" / "pip", "install", "--cache-dir", cache, requirement, PIP_COMPILE="0")
    run(venv / "bin" / "python", "-c", FLY)
    check_command(venv / "bin" / "aerodock")
    check_runtime(venv / "bin" / "aerodock")
    check_runtime(next(venv.glob("**/aerodock/libaerodock.so")))
    next(venv.glob("**/aerodock/py.typed"))


def check_pip(work: Path) -> None:
    url, cache = snapshot(work), work / "cache"
    check_package(work / "from-git", url, cache)
    print("An install from a git URL flies both missions.")
    # pip keeps the wheel that it built for a commit, so nothing is compiled again.
    wheel = next(cache.glob("wheels/**/aerodock-*.whl"))
    check_package(work / "from-wheel", wheel, cache)
    print(f"An install from {wheel.name} flies both missions.")


def check_missing_packages(work: Path) -> None:
    message = run(
        "cmake", "-S", ROOT, "-B", work / "bare", "-GNinja", fails=True, PKG_CONFIG_LIBDIR=str(work)
    )
    expect("sudo apt-get install libyaml-dev libjansson-dev", message)
    print("A build without the system's libraries says how to install them.")


if __name__ == "__main__":
    build = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory(prefix="aerodock-install-") as folder:
        os.chdir(folder)
        check_prefix(build, Path(folder))
        check_missing_packages(Path(folder))
        check_pip(Path(folder))
