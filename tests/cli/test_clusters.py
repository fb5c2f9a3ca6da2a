"""Campaigns on several ranks, and campaigns that are killed and resumed."""

import contextlib
import fcntl
import json
import os
import resource
import shutil
import subprocess
import time

import pytest
from conftest import PROGRAM, ROOT, Aerodock

SWEEP = ("recovery-straight", "--runs", 701, "--sweep", "guidance.law=apf,prl,min-time")
TOTAL = 3 * 701
POLICY = ROOT / "models/recovery-policy.safetensors"

# On this machine alone, as root too, and with more ranks than cores. Open MPI leaks by design.
ENVIRONMENT = {
    **os.environ,
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_plm": "isolated",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "ASAN_OPTIONS": "detect_leaks=0",
}
needs_mpi = pytest.mark.skipif(
    not (PROGRAM.parent / "aerodock-mpi.so").exists(), reason="built without MPI"
)


def command(ranks, *arguments):
    launcher = ["mpirun", "-np", ranks] if ranks else []
    return [str(word) for word in (*launcher, PROGRAM, "run", *arguments)]


def launch(words, folder, status=0):
    result = subprocess.run(
        words, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True, timeout=600
    )
    assert result.returncode == status, result.stderr
    return result


def figures(folder):
    """Return the summary, less what says how the work was done."""
    how = {"wall_s", "threads", "lanes", "ranks", "resumed"}
    return json.loads(
        (folder / "summary.json").read_text(),
        object_hook=lambda fields: {key: fields[key] for key in fields.keys() - how},
    )


def resumed(folder):
    summary = json.loads((folder / "summary.json").read_text())
    return sum(variant["resumed"] for variant in summary.get("variants", [summary]))


def assert_same(folder, reference):
    assert (folder / "runs.csv").read_bytes() == (reference / "runs.csv").read_bytes()
    assert figures(folder) == figures(reference)
    assert not list(folder.glob("unfinished-*"))


@contextlib.contextmanager
def held(words, out, at_bytes):
    """Start a run that cannot finish, yield at a size of its checkpoint, and then SIGKILL it."""
    out.mkdir(exist_ok=True)
    lock = os.open(out, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)  # results move into place under this lock
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([*words, "--out", out], env=ENVIRONMENT, **pipes) as run:
        try:
            while not any(path.stat().st_size >= at_bytes for path in out.glob("*/checkpoint")):
                assert run.poll() is None, run.stdout.read()
                time.sleep(0.002)
            yield
        finally:
            run.kill()
    # A launcher's ranks outlive it for a moment, and must not finish meanwhile.
    with next(out.glob("*/checkpoint")).open() as checkpoint:
        fcntl.flock(checkpoint, fcntl.LOCK_EX)
    os.close(lock)


def kill(words, out, at_bytes=20_000):
    with held(words, out, at_bytes):
        pass
    return next(out.glob("unfinished-*"))


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reference")
    Aerodock(folder)("run", *SWEEP, "--out", ".")
    return folder


@needs_mpi
@pytest.mark.parametrize("ranks", [1, 2, 4])
def test_ranks_give_the_same_bytes(tmp_path, reference, ranks):
    result = launch(command(ranks, *SWEEP, "--threads", 2, "--out", ".", "--json"), tmp_path)
    assert_same(tmp_path, reference)
    first = json.loads(result.stdout)["variants"][0]  # printed once
    assert (first["ranks"], first["threads"]) == (ranks, 2 * ranks)


@needs_mpi
def test_landings_on_ranks_keep_their_exit_status(aerodock, tmp_path):
    landing = ("landing-cruise", "--runs", 300, "--require", "time_s.max<1")
    aerodock("run", *landing, "--out", "alone", status=3)
    launch(command(3, *landing, "--out", "ranks"), tmp_path, status=3)
    assert_same(tmp_path / "ranks", tmp_path / "alone")


@pytest.mark.parametrize(
    ("before", "after"),
    [(0, 0), pytest.param(0, 2, marks=needs_mpi), pytest.param(2, 0, marks=needs_mpi)],
)
def test_a_killed_run_resumes(tmp_path, reference, before, after):
    out = tmp_path / "out"
    unfinished = kill(command(before, *SWEEP, "--threads", 1), out)
    assert list(out.iterdir()) == [unfinished]
    assert "resuming after" in launch(command(after, *SWEEP, "--out", out), tmp_path).stderr
    assert resumed(out) > 0
    assert_same(out, reference)


def test_a_damaged_checkpoint_gives_only_what_is_whole(aerodock, tmp_path, reference):
    unfinished = kill(command(0, *SWEEP), tmp_path / "out", at_bytes=200_000)
    data = (unfinished / "checkpoint").read_bytes()
    damages = {
        "cut": data[:150_001],
        "flipped": data[:150_000] + bytes([data[150_000] ^ 1]) + data[150_001:],
        "zeroed": data[:150_000] + bytes(len(data)),
    }
    for name, damaged in damages.items():
        copy = shutil.copytree(unfinished, tmp_path / name / unfinished.name)
        (copy / "checkpoint").write_bytes(damaged)
        aerodock("run", *SWEEP, "--out", name, "--lanes", 4)
        assert 701 <= resumed(tmp_path / name) < TOTAL
        assert_same(tmp_path / name, reference)


def test_only_the_same_settings_files_and_build_resume(aerodock, tmp_path):
    policy = shutil.copy(POLICY, tmp_path / "policy.safetensors")
    case = ("recovery-straight", "--runs", 200, "--set", f"guidance.policy={policy}")
    out = tmp_path / "out"
    unfinished = kill(command(0, *case), out)

    def assert_starts_afresh(words):
        assert f"not resuming {unfinished.name}" in launch([*words, "--out", out], tmp_path).stderr
        assert resumed(out) == 0

    for change in (("--seed", 2), ("--runs", 199), ("--set", "carrier.speed_mps=160", "--force")):
        assert_starts_afresh(command(0, *case, *change))

    program = bytearray(PROGRAM.read_bytes())
    program[program.index(b"\x14\0\0\0\x03\0\0\0GNU\0") + 12] ^= 1  # its build id
    other = shutil.copy(PROGRAM, tmp_path / "other-build")
    other.write_bytes(program)
    assert_starts_afresh([other, *command(0, *case)[1:]])

    policy.write_bytes(b"other weights")  # unused by the default law, but part of the scenario
    assert_starts_afresh(command(0, *case))

    aerodock("run", unfinished / "scenario.yaml", "--out", out)  # names its own copy of the policy
    assert resumed(out) > 0
    assert not unfinished.exists()


def test_a_full_disk_keeps_the_episodes_flown(aerodock, tmp_path, reference):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))

    failed = aerodock("run", *SWEEP, "--out", ".", status=1, preexec_fn=limit_file_size)
    assert "the same command resumes" in failed.stderr
    assert {path.name for path in tmp_path.glob("*/*")} == {"checkpoint", "scenario.yaml"}
    aerodock("run", *SWEEP, "--out", ".")
    assert 0 < resumed(tmp_path) < TOTAL
    assert_same(tmp_path, reference)


@pytest.mark.slow
def test_two_runs_do_not_share_a_checkpoint(aerodock, tmp_path):
    case = ("recovery-straight", "--runs", 20)
    with held(command(0, *case), tmp_path / "out", 1):
        assert "another run is flying" in aerodock.refuses("run", *case, "--out", "out")


@needs_mpi
def test_bad_input_on_ranks_is_named_once(tmp_path):
    errors = launch(command(2, "recovery-strait"), tmp_path, status=2).stderr
    assert errors.count("the nearest preset") == 1
    mixed = [*command(1, *SWEEP), ":", *command(1, *SWEEP, "--seed", 2)[1:]]
    assert "rank 1 has other arguments" in launch(mixed, tmp_path, status=2).stderr


@pytest.mark.parametrize("variable", ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"])
def test_a_launcher_never_gets_silent_copies(aerodock, tmp_path, variable):
    launched = {**os.environ, variable: "4"}
    assert "does not spread" in aerodock.refuses("pad", "--out", "pad.svg", env=launched)
    without_mpi = [shutil.copy(PROGRAM, tmp_path), "run", "recovery-straight", "--runs", "1"]
    result = subprocess.run(without_mpi, env=launched, capture_output=True, text=True)
    assert result.returncode == 2
    assert "has no MPI" in result.stderr
    subprocess.run(without_mpi, env={**launched, "AERODOCK_MPI": "0"}, check=True)


def test_a_batch_script_is_not_a_launcher(aerodock):
    batch = {**os.environ, "SLURM_NTASKS": "4", "SLURM_PROCID": "0"}
    assert aerodock.json("run", "recovery-straight", "--runs", 1, env=batch)["ranks"] == 1
