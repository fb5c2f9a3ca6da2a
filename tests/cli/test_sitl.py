"""`sitl`'s protocols and refusals, and rehearsals with real autopilots, if they are named."""

import json
import os
import shlex
import subprocess
import sys

import pytest

AUTOPILOTS = {"ardupilot": "AERODOCK_ARDUCOPTER", "px4": "AERODOCK_PX4"}

# Each runs its motors at a fixed output for a while, and prints what it was last told.
JSON_BACKEND = """
import json, socket, struct
link = socket.socket(type=socket.SOCK_DGRAM)
for frame in range(600):
    pwm = [1000 if frame < 100 else 1600] * 16
    for _ in range(1 + (frame == 50)):
        link.sendto(struct.pack("<HHI16H", 18458, 1000, frame, *pwm), ("127.0.0.1", 9002))
    state = json.loads(link.recv(4096))
    if frame in (99, 599):
        print(json.dumps([state["timestamp"], state["imu"]["accel_body"][2], state["velocity"][2]]))
"""
HIL_LOCKSTEP = """
import json, socket
from pymavlink.dialects.v20 import common
link = socket.create_connection(("127.0.0.1", 4560))
mav, climb = common.MAVLink(link.makefile("wb", 0), 1, 1), 0
while True:
    for said in mav.parse_buffer(link.recv(4096)) or []:
        if said.get_type() == "HIL_GPS":
            climb = said.vd / 100
            continue
        if said.time_usec in (100000, 604000):
            print(json.dumps([said.time_usec / 1e6, said.zacc, climb]))
        if said.time_usec == 604000:
            raise SystemExit
        armed = 128 * (said.time_usec >= 100000)
        mav.hil_actuator_controls_send(said.time_usec, [0.56] * 16, armed, 1)
"""
ONE_PARAMETER = """
import socket
from pymavlink.dialects.v20 import common
link, pilot = socket.create_connection(("127.0.0.1", 4560)), socket.socket(type=socket.SOCK_DGRAM)
mav = common.MAVLink(link.makefile("wb", 0), 1, 1)
known = mav.param_value_encode(b"KNOWN", 1, 9, 1, 0).pack(mav)
while True:
    for said in mav.parse_buffer(link.recv(4096)) or []:
        if said.get_type() == "HIL_GPS":
            pilot.sendto(known, ("127.0.0.1", 14550))
        else:
            mav.hil_actuator_controls_send(said.time_usec, [0] * 16, 0, 1)
"""
WITH_LOOPBACK = """
import fcntl, os, socket, struct, sys
SIOCSIFFLAGS, IFF_UP = 0x8914, 1
fcntl.ioctl(socket.socket(), SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
os.execv(sys.argv[1], sys.argv[1:])
"""


@pytest.fixture
def private_network():
    if subprocess.run(["unshare", "--user", "--net", "true"], check=False).returncode:
        pytest.skip("this machine does not allow a private network namespace")


@pytest.mark.usefixtures("private_network")
@pytest.mark.parametrize(
    ("autopilot", "script"),
    [("ardupilot", JSON_BACKEND), ("px4", HIL_LOCKSTEP)],
    ids=list(AUTOPILOTS),
)
def test_the_uav_rests_on_its_stand_until_its_motors_lift_it(aerodock, tmp_path, autopilot, script):
    binary = tmp_path / "autopilot"
    binary.write_text(f"#!{sys.executable}\n{script}")
    binary.chmod(0o755)
    words = [
        "sitl",
        "landing-slow",
        "--autopilot",
        autopilot,
        "--binary",
        binary,
        "--param",
        "MINE=2",
    ]
    assert "has ended" in aerodock(*words, status=1).stderr
    folder = tmp_path / "rehearsal" / "episode-0"
    resting, rising = map(json.loads, (folder / "autopilot.txt").read_text().splitlines())
    assert resting == pytest.approx([0.1, -9.81, 0], abs=0.5)
    assert rising[0] == pytest.approx(0.6, abs=0.005) and rising[1] < -15 and rising[2] < -2
    assert "MINE 2\n" in (folder / "autopilot" / "setup").read_text()
    assert (folder / "onboard" / "flight.tlog").exists()


@pytest.mark.usefixtures("private_network")
def test_a_parameter_that_the_autopilot_lacks_is_refused(aerodock, tmp_path):
    binary = tmp_path / "autopilot"
    binary.write_text(f"#!{sys.executable}\n{ONE_PARAMETER}")
    binary.chmod(0o755)
    words = ["--autopilot", "px4", "--binary", binary, "--param", "KNOWN=1", "--param", "TYPO=1"]
    assert "has no parameter TYPO" in aerodock.refuses("sitl", "landing-slow", *words)


@pytest.mark.usefixtures("private_network")
def test_without_a_binary_it_prints_commands_that_can_be_pasted(aerodock, tmp_path):
    (tmp_path / "my quad.yaml").write_text("base: landing-slow\n")
    isolated = ["unshare", "--map-root-user", "--net", sys.executable, "-c", WITH_LOOPBACK]
    change = ["--set", "deck={pad_size_m: 0.5}"]
    words = ["sitl", "my quad.yaml", "--autopilot", "ardupilot", "--out", "my day", *change]
    with subprocess.Popen(
        [*isolated, aerodock.program, *words], cwd=tmp_path, stderr=subprocess.PIPE, text=True
    ) as sitl:
        lines = [sitl.stderr.readline() for _ in range(3)]
        sitl.kill()
    onboard, autopilot = map(shlex.split, lines[1:])
    assert onboard[1:3] == ["onboard", "my quad.yaml"] and onboard[-3:-1] == change
    assert autopilot[:4] == ["cd", "my day/episode-0/autopilot", "&&", "arducopter"]
    assert (tmp_path / autopilot[1] / autopilot[autopilot.index("--defaults") + 1]).exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("landing-slow", "give --autopilot"),
        ("landing-slow --autopilot px4 --binary nothing", "No such file"),
        ("landing-slow --autopilot px4 --runs 2", "--runs needs --binary"),
        ("landing-slow --autopilot px4 --param A;B=1", "expected NAME=NUMBER"),
        ("landing-fleet --autopilot px4", "fleet.count"),
        ("landing-slow --autopilot ardupilot --set uav.rotor_count=6", "a quad in an X or H"),
    ],
)
def test_bad_input_is_refused(aerodock, words, message):
    assert message in aerodock.refuses("sitl", *words.split())


@pytest.mark.slow
@pytest.mark.parametrize("speed_mps", [1, 3])
@pytest.mark.parametrize("autopilot", AUTOPILOTS)
def test_a_real_autopilot_lands_disarms_and_takes_off_again(aerodock, autopilot, speed_mps):
    binary = os.environ.get(AUTOPILOTS[autopilot])
    if not binary:
        pytest.skip(f"{AUTOPILOTS[autopilot]} does not name a SITL binary")
    runs = int(os.environ.get("AERODOCK_REHEARSALS", 1))
    summary = aerodock.json(
        *("sitl", "landing-day", "--autopilot", autopilot, "--binary", os.path.abspath(binary)),
        *("--runs", runs, "--set", f"carrier.speed_mps={speed_mps}"),
        timeout=600 * runs,
    )
    assert summary["success_rate"] >= 0.95
    assert summary["metrics"]["touchdown_error_m"]["mean"] <= 0.075
