import importlib
import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("AERODOCK", ROOT / "build" / "aerodock")).resolve()


class Aerodock:
    """Runs the program in a test's own folder, and checks its exit status."""

    program = PROGRAM
    root = ROOT

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, status=0, **options):
        result = subprocess.run(
            [PROGRAM, *map(str, arguments)],
            capture_output=True,
            text=True,
            **{"cwd": self.folder, "timeout": 600, **options},
        )
        assert result.returncode == status, result.stderr
        return result

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def refuses(self, *arguments, **options):
        """Return the message of a command that has to end as bad input."""
        return self(*arguments, status=2, **options).stderr


@pytest.fixture
def aerodock(tmp_path):
    return Aerodock(tmp_path)


@pytest.fixture
def onboard(aerodock, tmp_path):
    """Starts flights with the stand-in autopilot. Each is checked for a disarm in the air."""
    stand_in = importlib.import_module("stand_in")  # only these tests need pymavlink
    flights = []

    def start(firmware, *options, **vehicle):
        flights.append(stand_in.Flight(aerodock.program, tmp_path, firmware, *options, **vehicle))
        return flights[-1]

    yield start
    for flight in flights:
        flight.close()
        assert flight.disarms_in_air == 0


@pytest.fixture
def test_data():
    if not os.environ.get("AERODOCK_TEST_DATA"):
        pytest.skip("AERODOCK_TEST_DATA does not name a folder of outside test files")
    return Path(os.environ["AERODOCK_TEST_DATA"]).resolve()


@pytest.fixture(scope="session")
def ad():
    """The Python package, over the library that was built with the program."""
    os.environ["AERODOCK_LIBRARY"] = str(PROGRAM.with_name("libaerodock.so"))
    return importlib.import_module("aerodock")
