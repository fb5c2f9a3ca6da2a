"""The cfd command, on a stand-in for OpenFOAM. `make test-cfd` runs the real one."""

import math
import signal
import struct
import subprocess
import sys
import time
from pathlib import Path

import pytest

PROGRAMS = (
    "blockMesh snappyHexMesh decomposePar rhoSimpleFoam changeDictionary reconstructPar "
    "postProcess mpirun"
)
CFD = ("cfd", "recovery-straight", "--out")


@pytest.fixture
def mock(tmp_path, monkeypatch):
    folder = tmp_path / "bin"
    folder.mkdir()
    source = Path(__file__).with_name("mock_openfoam.py").read_text()
    for program in PROGRAMS.split():
        (folder / program).write_text(f"#!{sys.executable} -S\n{source}")
        (folder / program).chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("MOCK_LIFT", "0.88")
    monkeypatch.setenv("MOCK_SLOPE", "8")
    return monkeypatch


def corners_of(case):
    data = (case / "constant/triSurface/carrier.stl").read_bytes()[84:]
    return [row[i : i + 3] for row in struct.iter_unpack("<12x9f2x", data) for i in (0, 3, 6)]


@pytest.mark.parametrize(("lift", "threads"), [(0.88, 2), (0.4, 1)])
def test_lift_is_trimmed_and_the_field_is_in_the_wind_s_axes(
    aerodock, mock, tmp_path, lift, threads
):
    mock.setenv("MOCK_LIFT", str(lift))
    result = aerodock.json(*CFD, "my flöw", "--threads", threads)
    assert result["lift_n"] == pytest.approx(65000 * 9.80665, rel=0.01)
    assert result["drag_n"] == pytest.approx(4e4, rel=1e-3)
    assert result["angle_of_attack_deg"] == pytest.approx(math.degrees((1 - lift) / 8), abs=0.08)
    assert result["wake_lift_n"] == pytest.approx(result["lift_n"], rel=0.02)
    assert result["cells"] == 1234
    case = tmp_path / "my flöw"
    assert ("-parallel" in (case / "log.rhoSimpleFoam").read_text()) == (threads > 1)
    rows = {tuple(row.split(",")[:3]): row for row in (case / "field.csv").read_text().split()}
    left, right = ([float(v) for v in rows["-150", y, "4"].split(",")[3:]] for y in ("48", "-48"))
    assert left == [right[0], -right[1], right[2]]
    assert left == pytest.approx([-161, -0.09, 0.45], abs=0.03)


def test_a_carrier_that_cannot_fly_gives_no_field(aerodock, mock, tmp_path):
    mock.setenv("MOCK_LIFT", "-3")
    assert "more than 15 degrees" in aerodock(*CFD, "flow", status=1).stderr
    assert not (tmp_path / "flow/field.csv").exists()


def test_a_failure_quotes_openfoam_and_keeps_the_old_field(aerodock, mock, tmp_path):
    aerodock(*CFD, "flow", "--write-only")
    (tmp_path / "flow/field.csv").write_text("old")
    (tmp_path / "flow/notes.txt").write_text("mine")
    assert "--force" in aerodock.refuses(*CFD, "flow")
    mock.setenv("MOCK_FAILS", "rhoSimpleFoam")
    message = aerodock(*CFD, "flow", "--force", status=1).stderr
    assert "flow/log.rhoSimpleFoam" in message
    assert "no room at the inlet" in message
    assert (tmp_path / "flow/field.csv").read_text() == "old"
    assert (tmp_path / "flow/notes.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["system", "2024"])
def test_someone_else_s_folders_are_never_replaced(aerodock, tmp_path, name):
    (tmp_path / "flow" / name).mkdir(parents=True)
    assert "in the way" in aerodock.refuses(*CFD, "flow", "--write-only", "--force")
    assert [path.name for path in (tmp_path / "flow").iterdir()] == [name]


def test_a_running_case_is_locked_and_ctrl_c_stops_the_solver(aerodock, mock, tmp_path):
    mock.setenv("MOCK_HANGS", "rhoSimpleFoam")
    log = tmp_path / "flow/log.rhoSimpleFoam"
    with subprocess.Popen([aerodock.program, *CFD, tmp_path / "flow"]) as job:
        while job.poll() is None and not (log.exists() and "pid" in log.read_text()):
            time.sleep(0.05)
        assert "another aerodock cfd" in aerodock.refuses(*CFD, "flow", "--force")
        job.send_signal(signal.SIGINT)
        assert job.wait(timeout=30) != 0
    assert not Path("/proc", log.read_text().split()[-1]).exists()


def test_without_openfoam_it_says_how_to_install_it(aerodock, tmp_path):
    message = aerodock(*CFD, "flow", status=1, env={"PATH": str(tmp_path)}).stderr
    assert "apt-get install openfoam" in message
    assert not (tmp_path / "flow").exists()


def test_the_case_has_the_scenario_s_carrier_and_the_paper_s_air(aerodock, tmp_path):
    aerodock(*CFD, "flow", "--write-only", "--set", "carrier={span_m: 20, mass_kg: 16000}")
    flight = (tmp_path / "flow/flight").read_text()
    assert "pressure 47217." in flight
    assert "temperature 249.18" in flight
    corners = corners_of(tmp_path / "flow")
    assert max(y for _, y, _ in corners) == pytest.approx(10)
    # Closed, and wound one way: each edge is met once in each direction.
    edges = [(corners[i], corners[i - 2 if i % 3 == 2 else i + 1]) for i in range(len(corners))]
    assert sorted(edges) == sorted((b, a) for a, b in edges)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--set", "carrier.speed_mps=250"], "Mach 0.79"),
        (["--set", "carrier.mass_kg=500000"], "would stall"),
        (["--mesh", "huge"], "coarse, standard and fine"),
        (["--axes", "aft,right,up"], "go with --stl"),
        (["--stl", "absent.stl"], "cannot read absent.stl"),
    ],
)
def test_bad_input_writes_nothing(aerodock, tmp_path, options, cause):
    assert cause in aerodock.refuses(*CFD, "flow", "--write-only", *options)
    assert not (tmp_path / "flow").exists()


def test_only_a_winged_carrier_is_solved(aerodock):
    assert "recovery scenario" in aerodock.refuses("cfd", "landing-slow", "--out", "flow")


def test_an_stl_from_cad_is_put_into_the_carrier_s_frame(aerodock, tmp_path):
    aerodock(*CFD, "drawn", "--write-only")
    corners = corners_of(tmp_path / "drawn")
    # In millimetres from the nose, with x aft and y up.
    vertices = [f"vertex {13600 - 1e3 * x:e} {1e3 * z:e} {1e3 * y:e}\r\n" for x, y, z in corners]
    facets = "".join(
        f"facet normal 0 0 0\r\nouter loop\r\n{''.join(vertices[i : i + 3])}endloop\r\nendfacet\r\n"
        for i in range(0, len(vertices), 3)
    )
    (tmp_path / "cad.STL").write_text(f"solid vertex\r\n{facets}endsolid\r\n")
    command = [*CFD, "flow", "--write-only", "--stl", "cad.STL"]
    for option in (["--axes", "aft,up,left"], ["--length-unit", "mm"], ["--origin", "13600,0,0"]):
        assert option[0] in aerodock.refuses(*command)
        command += option
    aerodock(*command)
    assert max(map(math.dist, corners_of(tmp_path / "flow"), corners)) < 1e-4

    binary = (tmp_path / "drawn/constant/triSurface/carrier.stl").read_bytes()
    command = [*CFD, "again", "--write-only", "--stl", "b.stl", "--axes", "forward,left,up"]
    (tmp_path / "b.stl").write_bytes(binary[:-20])
    assert "cut short" in aerodock.refuses(*command)
    (tmp_path / "b.stl").write_bytes(b"solid" + binary[5:])
    aerodock(*command)
    assert corners_of(tmp_path / "again") == corners
