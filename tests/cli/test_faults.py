"""Every command that writes, under a kill, a full disk and a folder that it may not write in."""

import itertools
import json
import os
import re
import resource
import shutil
import signal
import struct
import subprocess
import zlib
from dataclasses import dataclass

import pytest
from conftest import PROGRAM, ROOT
from test_detect import png
from test_train_detector import SMALL_NETWORK, write_clip

pytestmark = pytest.mark.slow

APF = "recovery-straight --set guidance.law=apf --threads 1"


@dataclass
class Writer:
    """A command line, and what to add to it for an earlier result and for a different one."""

    line: str
    old: str
    new: str
    last: str = ""  # the file that stands for a whole set
    can_force: bool = True


WRITERS = {
    "run": Writer(f"run {APF} --out out", "--runs 2", "--runs 3", "summary.json"),
    "hazard": Writer(
        "hazard recovery-towed --threads 1 --set hazard.model=paper --out out",
        "--set cable.clearance_m=4",
        "--set cable.clearance_m=6",
        "hazard.json",
    ),
    "vehicle": Writer(
        "vehicle --out out --stand ../stand.csv", "", "--air-density 1.1", "vehicle.json"
    ),
    "pad": Writer("pad --out out/pad.pdf", "", "--pad-size-m 0.3"),
    "export": Writer("export --out out/x.onnx", "shipped-detector", "shipped-policy"),
    "detect": Writer("detect --out out", "../a/frame.png", "../b/frame.png"),
    "cfd": Writer("cfd recovery-straight --write-only --out out", "", "--mesh coarse"),
    "train-detector": Writer(
        "train-detector --data ../data --cfg ../small.cfg --steps 1 --threads 1 --out out/model",
        "--seed 1",
        "--seed 2",
    ),
    "tune": Writer(f"tune {APF} --evaluations 1 --runs 1 --out out/t.yaml", "--seed 1", "--seed 2"),
    "train": Writer(
        "train recovery-straight --threads 1 --set training.updates=2 --set time_limit_s=1 "
        "--set training.decision_interval_s=0.01 --set training.validation_runs=16 --out out/p",
        "--seed 1",
        "--seed 2",
    ),
    "onboard": Writer(
        "onboard landing-slow --out out --link", "file:../1.tlog", "file:../2.tlog", can_force=False
    ),
}
# sitl writes its folder with onboard's code, and needs an autopilot to get that far.
OTHERS = {"sitl"}
# They grow during a flight, on purpose: what has been logged must outlive a crash.
LOGS = {"flight.tlog", "trace.csv", "events.txt"}


def heartbeat_log(count):
    packet = bytes.fromhex("fd090000000101000000") + struct.pack("<I5B", 0, 2, 12, 129, 4, 3)
    crc = 0xFFFF
    for byte in packet[1:] + b"\x32":
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x8408 if crc & 1 else 0)
    stamps = (struct.pack(">Q", 17 * 10**14 + i * 10**5) for i in range(count))
    return b"".join(stamp + packet + struct.pack("<H", crc) for stamp in stamps)


def content_of(path):
    """Its checksum, less the time that a run took."""
    return zlib.crc32(re.sub(rb'("wall_s": ?|after )[-+.e0-9]+', b"", path.read_bytes()))


class Place:
    """A folder in which one command runs again and again, each time over its earlier result."""

    def __init__(self, folder, name):
        self.name, self.writer = name, WRITERS[name]
        self.work, self.out = folder / name, folder / name / "out"
        self.work.mkdir()
        assert self.run(self.writer.new).returncode == 0
        self.new = self.files()
        shutil.rmtree(self.out)
        assert self.run(self.writer.old).returncode == 0
        self.old = self.files()
        assert self.old != self.new
        shutil.copytree(self.out, self.work / "saved")

    def run(self, words, before=(), **options):
        line = [*before, PROGRAM, *self.writer.line.split(), *words.split()]
        return subprocess.run(line, cwd=self.work, capture_output=True, text=True, **options)

    def restore(self):
        shutil.rmtree(self.out)
        shutil.copytree(self.work / "saved", self.out)

    def over_old(self, force, **options):
        self.restore()
        return self.run(self.writer.new + " --force" * force, **options)

    def files(self):
        """Those that look like results, which what is kept for resuming does not."""
        found = {str(path.relative_to(self.out)): path for path in self.out.rglob("*")}
        return {
            name: content_of(path)
            for name, path in found.items()
            if path.is_file() and not re.search(r"\.(partial|checkpoint|so-far)|^unfinished-", name)
        }

    def check(self, force):
        files = self.files()
        whole = {*self.old.values(), *self.new.values()}
        assert all(files[n] in whole or n in LOGS for n in files), files
        if not force:
            assert set(self.old.values()) <= set(files.values())
        on_top = {name: files[name] for name in self.new if name in files}
        assert "summary.json" not in on_top or on_top in (self.old, self.new)
        if self.writer.last:
            assert on_top.items() <= self.old.items() or on_top.items() <= self.new.items()
            assert self.writer.last not in on_top or on_top in (self.old, self.new)

    def check_failure(self, result, force):
        assert result.returncode == 1, result.stderr
        assert re.search("(cannot|could not) (write|make|move)", result.stderr), result.stderr
        self.check(force)
        assert not list(self.out.rglob("*.partial"))
        # Even when forced, a file goes only in exchange for a whole new one, and a set for a set.
        files = self.files()
        assert all(name in files or self.old[name] in files.values() for name in self.old)
        assert not self.writer.last or files == self.old


@pytest.fixture(scope="module", params=WRITERS)
def place(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults é")
    shutil.copy(ROOT / "examples/parts/hexacopter-stand.csv", folder / "stand.csv")
    (folder / "small.cfg").write_text(SMALL_NETWORK)
    write_clip(folder / "data", "clip", 5)
    for number, name in enumerate("ab", 1):
        (folder / name).mkdir()
        (folder / name / "frame.png").write_bytes(png(bytes([90 * number]) * 4096, 64, 64))
        (folder / f"{number}.tlog").write_bytes(heartbeat_log(5 * number))
    return Place(folder, request.param)


def ways_of(place):
    """Whether to force. Training takes a second a try, and unforced it takes every step."""
    return (False, True) if place.writer.can_force and place.name != "train" else (False,)


def with_fault(variable, step):
    library = PROGRAM.parent / "tests" / "libfault.so"
    assert library.exists(), "build the target `fault`"
    return os.environ | {"LD_PRELOAD": str(library), variable: str(step)}


def test_every_command_with_an_output_is_tried(aerodock):
    commands = re.findall(r"^  ([a-z-]+) ", aerodock("--help").stdout, re.MULTILINE)
    writers = {name for name in commands if "  --out" in aerodock(name, "--help").stdout}
    assert writers == {*WRITERS, *OTHERS}


def test_nothing_is_replaced_unless_forced(place):
    result = place.over_old(force=False)
    place.check(force=False)
    if result.returncode == 0:
        assert "kept" in result.stderr + result.stdout
    else:
        assert (result.returncode, place.files()) == (2, place.old)
        assert "--force" in result.stderr
    if place.writer.can_force:
        assert place.over_old(force=True).returncode == 0
        assert place.files() == place.new


def test_a_kill_at_any_step_damages_nothing(place):
    for force in ways_of(place):
        for step in itertools.count(1, 3 if place.name == "train" else 1):
            result = place.over_old(force, env=with_fault("FAULT_KILL", step))
            place.check(force)
            if result.returncode != -signal.SIGKILL:
                break
        assert step > 1 or result.returncode == 2


def test_a_disk_that_fills_at_any_step_damages_nothing(place):
    for force in ways_of(place):
        for step in itertools.count(1):
            result = place.over_old(force, env=with_fault("FAULT_FULL", step))
            if result.returncode != 1:
                break
            place.check_failure(result, force)
        assert step > 1 or result.returncode == 2
        assert result.returncode in (0, 2)


def test_a_write_that_is_cut_short_damages_nothing(place):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    force = place.writer.can_force
    place.check_failure(place.over_old(force, preexec_fn=limit), force)


def humble_in(folder):
    """What to put before a command so that it cannot write there, even as root."""
    folder.chmod(0o555)
    humble = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if subprocess.run([*humble, "test", "!", "-w", folder], check=False).returncode != 0:
        pytest.skip("this user cannot be kept from writing")
    return humble


def test_a_folder_that_cannot_be_written_is_named(place):
    place.restore()
    try:
        words = place.writer.new + " --force" * place.writer.can_force
        result = place.run(words, before=humble_in(place.out))
    finally:
        place.out.chmod(0o755)
    place.check_failure(result, force=False)
    assert "out/" in result.stderr
    assert "Permission denied" in result.stderr


# Each would go on for days, or wait for ever on a pipe that nothing writes to.
@pytest.mark.parametrize(
    "line",
    [
        "run recovery-straight --runs 1e9",
        "tune recovery-straight --runs 1e7 --evaluations 1e7",
        "train recovery-straight --set training.updates=1e8",
        "train-detector --steps 1e8",
        "hazard recovery-towed --field pipe",
        "vehicle --stand pipe",
        "detect pipe.png",
        "sitl landing-day --autopilot px4",
    ],
)
def test_a_place_that_cannot_be_written_is_refused_before_the_work(tmp_path, line):
    os.mkfifo(tmp_path / "pipe")
    os.mkfifo(tmp_path / "pipe.png")
    words = [*humble_in(tmp_path), PROGRAM, *line.split(), "--out", "new/out"]
    result = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert result.returncode == 1
    assert re.search("cannot .* new.*: Permission denied", result.stderr)


def test_an_unset_variable_does_not_stand_for_the_current_folder(place):
    place.restore()
    line = re.sub(r"--out \S+", "--out=", f"{place.writer.line} {place.writer.new}")
    result = subprocess.run([PROGRAM, *line.split()], cwd=place.work, capture_output=True)
    assert result.returncode == 2
    assert sorted(path.name for path in place.work.iterdir()) == ["out", "saved"]


def test_paths_may_hold_anything_and_stay_text(place):
    odd = place.work.parent / f"{place.name} é 東京 $(exit) 'a' \"b\" #1 %s <script>*"
    (odd / "out").mkdir(parents=True)
    for name in ("a", "b", "data", "small.cfg", "stand.csv", "2.tlog"):
        copy = shutil.copytree if (odd.parent / name).is_dir() else shutil.copy
        copy(odd.parent / name, odd / name)
    words = f"{place.writer.line} {place.writer.new} --json".split()
    words = [re.sub(r"\.\./|^(?=out\b)", lambda _: f"{odd}/", word) for word in words]
    result = subprocess.run([PROGRAM, *words], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout)["format"] == 1
    written = {str(path.relative_to(odd / "out")): path for path in (odd / "out").rglob("*.*")}
    assert written.keys() <= place.new.keys()
    pages = [path for path in written.values() if path.suffix in (".html", ".svg")]
    assert not any("%s <script>" in page.read_text() for page in pages)


def test_a_replay_command_can_be_pasted(tmp_path):
    program = tmp_path / "it's a b" / "aerodock"
    program.parent.mkdir()
    program.symlink_to(PROGRAM)
    line = [program, "run", *APF.split(), "--runs=1", "--set=time_limit_s=1", "--out", "a;b $c"]
    said = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    replay = re.search("'.* --episode 0 .*", said)[0]
    subprocess.run(["sh", "-c", replay], cwd=tmp_path, capture_output=True, check=True)
    assert (tmp_path / "a;b $c/episode-0/trace.csv").exists()


def test_an_empty_folder_has_nothing_to_lose(aerodock, tmp_path):
    (tmp_path / "frame.png").write_bytes(png(bytes(4096), 64, 64))
    (tmp_path / "out").mkdir()
    aerodock("detect", "frame.png", "--out", "out")
    assert len(list((tmp_path / "out").iterdir())) == 1


def test_a_vehicle_without_a_stand_does_not_keep_an_earlier_ones_plot(aerodock, tmp_path):
    aerodock("vehicle", ROOT / "examples/parts/hexacopter-5kg.yaml", "--out", "out")
    aerodock("vehicle", ROOT / "examples/parts/quad-250g.yaml", "--out", "out", "--force")
    assert {path.name for path in tmp_path.glob("out/*")} == {"scenario.yaml", "vehicle.json"}
