"""`onboard` against the stand-in autopilot. Every flight is checked for a disarm in the air."""

import contextlib
import csv
import hashlib
import itertools
import math
import os
import random
import select
import signal
import socket
import struct
import subprocess
import time
import tty
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pymavlink import mavutil
from stand_in import (
    FACTORY_PARAMETERS,
    FEED_FRAME,
    FEED_RECORD,
    LEG_M,
    Flight,
    Speaker,
    StandIn,
    mavlink,
)

SETPOINT = "SET_POSITION_TARGET_LOCAL_NED"
DISARM = mavlink.MAV_CMD_COMPONENT_ARM_DISARM
both = pytest.mark.parametrize("firmware", ["px4", "ardupilot"])


@pytest.fixture
def start(aerodock, tmp_path):
    flights = []

    def start_flight(firmware, *options, **vehicle):
        flights.append(Flight(aerodock.program, tmp_path, firmware, *options, **vehicle))
        return flights[-1]

    yield start_flight
    for flight in flights:
        flight.close()
        assert flight.disarms_in_air == 0


@both
def test_it_lands_and_disarms_with_no_landed_report_and_takes_off_again(start, firmware):
    flight = start(firmware)
    flight.engage()
    flight.land()
    assert flight.standing and flight.touchdown_error_m < 0.05
    flight.mode = "sticks"
    flight.fly(3)
    assert not flight.armed and flight.hand_over()
    flight.fly(1)
    flight.armed = True
    assert flight.fly(10, lambda: flight.height_m > 0.8)
    assert flight.off_centre_m < 0.3
    flight.fly(10)
    assert flight.height_m > 2 and 2 < flight.off_centre_m < 6
    summary = flight.end()
    assert (summary["handovers"], summary["landings"], summary["takeoffs"]) == (2, 1, 1)


@pytest.mark.parametrize("gnss_error_m", [-2.5, 2.5])
def test_while_px4_spools_up_on_the_deck_it_is_asked_only_to_climb(start, gnss_error_m):
    flight = start("px4", "--on-deck")
    flight.gnss_error[2], flight.spooling_s = gnss_error_m, 3
    flight.position = flight.pad - np.array([0, 0, LEG_M])
    flight.standing, flight.armed = True, False
    flight.engage()
    flight.armed, armed_s = True, flight.time_s
    assert flight.fly(8, lambda: flight.height_m > 0.3)
    for wanted in flight.sent(SETPOINT, armed_s):
        assert np.allclose([wanted.vx, wanted.vy], flight.pad_velocity[:2], atol=0.15)


def test_it_leaves_a_tlog_a_trace_and_a_report(start):
    flight = start("ardupilot", heading_deg=-150, speed_mps=1)
    flight.descend_to(2)
    summary = flight.end()
    log = mavutil.mavlink_connection(str(flight.out / "flight.tlog"))
    kinds = [message.get_type() for message in iter(log.recv_msg, None)]
    log.close()
    assert len(kinds) == summary["messages"]["received"] + summary["messages"]["sent"]
    assert kinds.count(SETPOINT) == summary["setpoints"] and "BAD_DATA" not in kinds
    with open(flight.out / "trace.csv") as trace:
        assert float(list(csv.DictReader(trace))[-1]["z_m"]) == pytest.approx(2, abs=0.1)
    assert "Position from the pad" in (flight.out / "report.html").read_text()


@both
def test_it_commands_nothing_until_the_handover(start, firmware):
    flight = start(firmware)
    flight.fly(8)
    commands = {message.command for message in flight.sent("COMMAND_LONG")}
    requests = {mavlink.MAV_CMD_SET_MESSAGE_INTERVAL, mavlink.MAV_CMD_REQUEST_MESSAGE}
    assert commands and commands <= requests and not flight.sent("PARAM_SET")
    # PX4 needs a stream before it will enter Offboard. That asks for the velocity that it has.
    primers = flight.sent(SETPOINT)
    assert bool(primers) == flight.is_px4
    assert all(np.allclose([p.vx, p.vy, p.vz], flight.velocity, atol=1e-4) for p in primers)
    assert flight.end()["handovers"] == 0


def test_it_asks_the_platform_for_the_rate_that_was_simulated(start):
    flight = start("ardupilot", "--set", "sensors.report_rate_hz=20")
    flight.platform.rates_hz[mavlink.MAVLINK_MSG_ID_GLOBAL_POSITION_INT] = 10
    flight.fly(4)
    assert flight.platform.rates_hz[mavlink.MAVLINK_MSG_ID_GLOBAL_POSITION_INT] == 20


def test_a_mode_that_was_set_before_it_was_ready_is_no_handover(start):
    flight = start("ardupilot", speed_mps=0)
    flight.mode = "ours"
    flight.fly(6)
    flight.has_camera, flight.mode = False, "sticks"
    flight.fly(2)
    flight.hand_over()
    flight.fly(1)
    flight.has_camera = True
    flight.fly(3)
    assert not flight.sent(SETPOINT) and flight.end()["handovers"] == 0
    assert "handover refused: waiting for camera frames" in flight.events


@both
def test_it_lets_go_at_once_and_only_the_pilot_gives_control_back(start, firmware):
    flight = start(firmware)
    flight.descend_to(1)
    flight.mode, taken_s = "hold", flight.time_s
    flight.fly(1)
    flight.mode = "ours"  # as when a failsafe clears
    flight.fly(2)
    assert not flight.sent(SETPOINT, taken_s + 0.1)
    flight.mode, flight.failsafe = "sticks", False
    flight.engage()
    flight.land()
    assert flight.end()["handovers"] == 2


@pytest.mark.parametrize("heartbeats_are_lost", [False, True])
def test_a_takeover_at_the_moment_of_contact_stops_the_disarm(start, heartbeats_are_lost):
    flight = start("px4")
    flight.engage()
    assert flight.fly(60, lambda: flight.standing)
    flight.beats = not heartbeats_are_lost
    flight.mode = "sticks"
    flight.demand = lambda: np.array([0, 0, 5])  # the throttle stick is down
    flight.fly(4)
    assert flight.armed and not flight.sent(DISARM)


@both
def test_when_telemetry_stops_it_climbs_and_then_stays_out(start, firmware):
    flight = start(firmware)
    flight.descend_to(1.2)
    flight.wire.is_up = False
    assert not flight.fly(4, lambda: flight.standing)
    assert flight.height_m > 1.5
    flight.wire.is_up, back_s = True, flight.time_s
    flight.fly(4)
    assert not flight.sent(SETPOINT, back_s)
    assert flight.end()["handovers"] == 1 and "link lost" in flight.events


def test_telemetry_that_comes_a_second_late_counts_as_lost(start):
    flight = start("ardupilot")
    flight.descend_to(2)
    send, queue = flight.wire.write, []

    def send_late(data):  # as a congested line does, it falls behind without a gap
        queue.append(data)
        if next(count) % 2:
            send(queue.pop(0))

    count, flight.wire.write = itertools.count(), send_late
    flight.fly(1.5)
    flight.end()
    assert "the autopilot's telemetry has stopped" in flight.events


def test_px4_is_not_drawn_back_into_offboard_after_our_setpoints_were_lost(start):
    flight = start("px4")
    flight.descend_to(3)
    flight.hears = False
    flight.fly(2)
    flight.hears = True
    flight.fly(3)
    assert flight.mode == "hold" and flight.failsafe


def test_without_the_platforms_telemetry_it_does_not_land(start):
    flight = start("ardupilot")
    flight.descend_to(4)
    flight.radio.is_up = False
    assert not flight.fly(12, lambda: flight.standing)
    flight.end()
    assert "the platform's telemetry has stopped" in flight.events


def is_clear(flight):
    track = flight.pad_velocity / np.linalg.norm(flight.pad_velocity)
    apart = flight.position - flight.pad
    return flight.height_m > 1.5 and abs(apart[0] * track[1] - apart[1] * track[0]) > 2.5


@both
def test_on_sigterm_it_moves_clear_before_it_ends(start, firmware):
    flight = start(firmware)
    flight.descend_to(0.5)
    flight.process.send_signal(signal.SIGTERM)
    flight.fly(0.5)
    flight.process.send_signal(signal.SIGTERM)
    assert not flight.fly(20, lambda: flight.height_m < 0.8 and flight.off_centre_m > 0.3)
    assert flight.has_ended and flight.mode == "hold" and is_clear(flight)
    flight.end()


def test_sigterm_between_two_ticks_of_a_long_approach_still_moves_it_clear(start):
    flight = start("ardupilot")
    flight.sees = False
    flight.engage()
    flight.fly(16)
    flight.process.send_signal(signal.SIGTERM)
    flight.feed.sendall(flight.feed_record())  # at the same time as the last
    flight.feed.recv(1)
    flight.fly(20)
    assert flight.has_ended and is_clear(flight)


@pytest.mark.parametrize("stated_deg", [0, 90])
def test_a_turned_camera_lands_only_if_it_is_stated(start, stated_deg):
    flight = start("px4", "--camera-turn-deg", stated_deg, heading_deg=200)
    flight.camera_turn = math.radians(90)
    flight.engage()
    assert flight.fly(25, lambda: not flight.armed) == bool(stated_deg)
    flight.end()
    assert ("mounted turned" in flight.events) == (not stated_deg)


def test_with_the_camera_lost_it_moves_clear_and_stays_there(start):
    flight = start("ardupilot")
    flight.descend_to(1.5)
    flight.has_camera = False
    flight.fly(10)
    assert is_clear(flight)
    flight.has_camera = True
    flight.fly(5)
    assert is_clear(flight) and flight.touchdown_error_m is None


@both
def test_a_descent_that_stalls_in_the_air_is_not_contact(start, firmware):
    flight = start(firmware)
    flight.stalls_at_m = 0.02
    flight.descend_to(0.03)
    assert flight.fly(8, lambda: flight.height_m > 1)
    flight.end()
    assert not flight.sent(DISARM) and "contact not confirmed" in flight.events


def test_a_deck_that_is_not_where_the_camera_says_is_not_contact(start):
    flight = start("px4")
    flight.deck_drop_m = 50
    flight.descend_to(0)
    flight.fly(6)
    assert flight.armed and not flight.sent(DISARM)


def test_a_false_landed_report_in_the_air_is_not_contact(start):
    flight = start("ardupilot")
    flight.descend_to(3)

    def lie():
        flight.uav.mav.extended_sys_state_send(0, mavlink.MAV_LANDED_STATE_ON_GROUND)

    flight.each_step = lie
    flight.land()
    assert flight.standing


@both
def test_factory_parameters_are_refused_with_the_values_to_set(start, firmware):
    flight = start(firmware)
    flight.parameters = FACTORY_PARAMETERS[firmware]
    flight.fly(5)
    message = flight.end(status=2)["error"]
    wanted = {
        "px4": ["COM_OBL_RC_ACT to 5 (it is 0)", "COM_RC_OVERRIDE to 3", "EKF2_RNG_CTRL to 0"],
        "ardupilot": ["GUID_TIMEOUT to 0.5 (it is 3)", "FS_EKF_ACTION to 2"],
    }[firmware]
    assert all(f"set {each}" in message for each in wanted) and message.count("set ") == len(wanted)
    assert not flight.sent(SETPOINT)


def test_a_parameter_that_is_never_given_keeps_it_out(start):
    flight = start("ardupilot")
    del flight.parameters["FS_THR_ENABLE"]
    flight.engage()
    flight.fly(1)
    assert flight.end()["handovers"] == 0 and "waiting for FS_THR_ENABLE" in flight.events


@pytest.mark.parametrize(
    ("firmware", "name", "value"),
    [("px4", "COM_LOW_BAT_ACT", 2), ("ardupilot", "BATT_FS_LOW_ACT", 1)],
)
def test_a_parameter_that_turns_unsafe_in_flight_makes_it_leave(start, firmware, name, value):
    flight = start(firmware)
    flight.engage()
    flight.parameters[name] = value
    flight.fly(20)
    assert flight.has_ended and is_clear(flight)
    assert name in flight.end(status=2)["error"]


def test_foreign_ids_are_ignored(start):
    flight = start("ardupilot", "--system-id", 7, system=7)
    others = [Speaker(flight.wire, 1, 0), Speaker(flight.wire, 7, 0, component=154)]
    others += [Speaker(flight.radio, 3, 0), Speaker(flight.radio, 7, 0), Speaker(flight.wire, 2, 0)]

    def chatter():
        other = others[flight.steps % len(others)]
        flight.send_heartbeat(other, "sticks" if flight.mode == "ours" else "ours")
        other.send_place(flight.time_s, flight.pad + np.array([20, 0, 0]), (0, 0, 0))

    flight.each_step = chatter
    flight.engage()
    flight.land()
    summary = flight.end()
    assert summary["handovers"] == 1 and summary["messages"]["foreign"] > 1000
    assert flight.touchdown_error_m < 0.05


@both
def test_it_lands_through_corrupt_and_absurd_messages(start, firmware):
    flight = start(firmware)
    dice, uav, nan = random.Random(5), flight.uav.mav, math.nan
    absurdities = [
        lambda now: uav.attitude_send(now, nan, 0, 0, 0, 0, 0),
        lambda now: uav.attitude_send(now, 0, 2, 0, 0, 0, 0),
        lambda now: uav.attitude_send(now, 0, 0, 0, 0, 1e9, 0),
        lambda now: uav.attitude_send((now + 10**6) % 2**32, 1, 1, 1, 0, 0, 0),
        lambda now: uav.local_position_ned_send(now, 0, 0, 0, math.inf, 0, 0),
        lambda now: uav.local_position_ned_send(now, 0, 0, 0, 0, 0, 60),
        lambda now: uav.global_position_int_send(now, 0, 0, 0, 0, 0, 0, 0, 0),
        lambda now: uav.global_position_int_send(now, 2**31 - 1, 5, 0, 0, 0, 0, 0, 0),
        lambda now: uav.attitude_target_send(now, 0, [1, 0, 0, 0], 0, 0, 0, -3),
        lambda now: uav.param_value_send(b"GUID_TIMEOUT", nan, 9, 1, 0),
        lambda now: uav.timesync_send(2**63 - 1, -(2**63)),
        lambda now: flight.platform.send_place(flight.time_s, (0, 0, -9e4), (0, 0, 0)),
        lambda now: flight.platform.send_place(
            flight.time_s, flight.pad + np.array([9e3, 0, 0]), (0, 0, 0)
        ),
        lambda now: flight.platform.send_place(flight.time_s, flight.pad, (300, 0, 0)),
        lambda now: flight.wire.write(dice.randbytes(40)),
    ]

    def spoil(data):
        spoilt = bytearray(data)
        if dice.random() < 0.03:
            spoilt[dice.randrange(len(data))] ^= 1 << dice.randrange(8)
        return spoilt

    def babble():
        if flight.steps % 3 == 0:
            dice.choice(absurdities)(flight.uav.boot_ms(flight.time_s))

    flight.engage()
    flight.wire.spoil, flight.each_step = spoil, babble
    flight.land()
    counts = flight.end()["messages"]
    assert flight.touchdown_error_m < 0.075 and counts["corrupt"] > 20 and counts["absurd"] > 100


def test_a_reset_of_the_autopilots_position_on_final_does_not_move_it(start):
    flight = start("px4")
    flight.descend_to(1)
    flight.origin += (2, 0, 0)
    flight.gnss_error += (2, 0, 0)
    flight.fly(30, lambda: flight.off_centre_m > 0.2 or not flight.armed)
    assert not flight.armed
    assert flight.touchdown_error_m < 0.05


def test_signed_links_ignore_what_is_unsigned_or_signed_otherwise(start, tmp_path):
    digest = hashlib.sha256(b"passphrase")
    (tmp_path / "key").write_text(f"{digest.hexdigest().upper()}  -\r\n")
    flight = start("px4", "--key", tmp_path / "key", key=digest.digest())
    others = [Speaker(flight.wire, 1, 0), Speaker(flight.wire, 1, 0, key=bytes(32))]
    flight.each_step = lambda: flight.send_heartbeat(others[flight.steps % 2], "hold")
    flight.descend_to(3)
    assert flight.uav.mav.signing.goodsig_count == len(flight.received)
    assert flight.end()["messages"]["badly_signed"] >= flight.steps - 2


@both
def test_target_mode_sends_only_the_landing_target(start, firmware):
    flight = start(firmware, "--mode", "target", speed_mps=0)
    flight.position = flight.pad + np.array([-1, 0.5, -4])
    flight.fly(3)
    flight.mode = "ours" if firmware == "ardupilot" else "hold"
    flight.fly(1)
    target, in_body = flight.sent("LANDING_TARGET")[-1], flight.pad_in_body()
    expected = flight.pad - flight.origin if flight.is_px4 else in_body
    assert target.frame == (mavlink.MAV_FRAME_LOCAL_NED if flight.is_px4 else 12)
    assert (
        np.allclose([target.x, target.y, target.z], expected, atol=0.08) and target.position_valid
    )
    assert target.distance == pytest.approx(np.linalg.norm(in_body), abs=0.08)
    assert not flight.sent(SETPOINT) and not flight.sent(DISARM)


def test_frames_go_through_the_detector(start, aerodock, tmp_path):
    aerodock("pad", "--out", "pad.png")
    pad = np.asarray(Image.open(tmp_path / "pad.png").convert("L").resize((200, 200), 4))
    frame = np.full((480, 640), 110, np.uint8)
    frame[60:260, 340:540] = pad
    flight = start("ardupilot", "--mode", "target", speed_mps=0)
    flight.fly(2)

    def with_pixels():
        now_us = round(1e6 * flight.time_s)
        header = FEED_RECORD.pack(b"ADF1", FEED_FRAME, now_us, now_us, 640, 480, *[0] * 5)
        return header + frame.tobytes()

    flight.feed_record, since_s = with_pixels, flight.time_s
    flight.fly(0.2)
    target = flight.sent("LANDING_TARGET", since_s)[-1]
    assert target.x / target.z == pytest.approx(80 / 475, abs=0.02)
    assert target.y / target.z == pytest.approx(120 / 475, abs=0.02)


class StreamWire:
    """A serial line on a pseudo-terminal, or a TCP connection."""

    def __init__(self, kind):
        if kind == "serial":
            self.fd, self.other = os.openpty()
            tty.setraw(self.other)
            self.url = f"serial:{os.ttyname(self.other)}:115200"
        else:
            self.fd, self.server = None, socket.create_server(("127.0.0.1", 0))
            self.url = f"tcp:127.0.0.1:{self.server.getsockname()[1]}"

    def read(self):
        if self.fd is None and select.select([self.server], [], [], 0)[0]:
            self.fd = self.server.accept()[0].detach()
        has_data = self.fd is not None and select.select([self.fd], [], [], 0)[0]
        return os.read(self.fd, 1 << 16) if has_data else b""

    def write(self, data):
        if self.fd is not None:
            os.write(self.fd, data)

    def close(self):
        os.close(self.fd)


@pytest.mark.parametrize("kind", ["serial", "tcp"])
def test_in_real_time_it_reads_parameters_over_a_stream(aerodock, tmp_path, kind):
    vehicles = StandIn("px4", wire=StreamWire(kind))
    vehicles.parameters["NAV_RCL_ACT"] = 3
    with socket.create_server(("127.0.0.1", 0)) as feed:
        process = subprocess.Popen(
            [
                aerodock.program,
                "onboard",
                "landing-slow",
                "--link",
                vehicles.wire.url,
                "--video",
                f"tcp:{feed.getsockname()[1]}",
                "--out",
                tmp_path,
            ],
            stderr=subprocess.PIPE,
            text=True,
        )
        give_up = time.monotonic() + 300
        while process.poll() is None and time.monotonic() < give_up:
            with contextlib.suppress(ConnectionError):  # it hangs up a moment before it ends
                vehicles.listen()
                vehicles.send_heartbeat()
            time.sleep(0.1)
        process.kill()
        assert "set NAV_RCL_ACT to 1 (it is 3)" in process.communicate()[1]


def test_it_listens_only_on_loopback_unless_told(aerodock, tmp_path):
    with socket.socket(type=socket.SOCK_DGRAM) as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    with socket.create_server(("127.0.0.1", 0)) as feed:
        process = subprocess.Popen(
            [
                aerodock.program,
                "onboard",
                "landing-slow",
                "--link",
                f"udp:{port}",
                "--lockstep",
                "--video",
                f"tcp:{feed.getsockname()[1]}",
                "--out",
                tmp_path,
            ],
        )
        feed.settimeout(300)
        with feed.accept()[0]:
            sockets = Path("/proc/net/udp").read_text()
    assert process.wait(300) == 0
    loopback = struct.unpack("=I", socket.inet_aton("127.0.0.1"))[0]
    assert f"{loopback:08X}:{port:04X}" in sockets


def test_it_parses_a_real_tlog(aerodock, test_data, tmp_path):
    path = test_data / "autopilot" / "ardupilot_vtol.tlog"
    log = mavutil.mavlink_connection(str(path))
    messages = [m for m in iter(log.recv_msg, None) if m.get_type() != "BAD_DATA"]
    log.close()
    heeded = sum((m.get_srcSystem(), m.get_srcComponent()) == (1, 1) for m in messages)
    summary = aerodock.json("onboard", "landing-slow", "--link", f"file:{path}", "--out", "log")
    counts = summary["messages"]
    assert (counts["received"], counts["foreign"]) == (heeded, len(messages) - heeded)
    assert counts["sent"] == counts["corrupt"] == summary["handovers"] == 0 and heeded > 10000
    with open(tmp_path / "log" / "trace.csv") as trace:
        fastest = max(abs(float(row["vx_mps"])) for row in csv.DictReader(trace))
    logged = max(abs(m.vy) for m in messages if m.get_type() == "LOCAL_POSITION_NED")
    assert fastest == pytest.approx(logged, rel=0.02)


def test_it_says_why_it_hears_no_heartbeat(aerodock, tmp_path):
    packet = mavlink.MAVLink_heartbeat_message(2, 3, 0, 0, 0, 3).pack(mavlink.MAVLink(None, 7, 1))
    stamps_us = (1_700_000_000_000_000 + 1_000_000 * second for second in range(12))
    (tmp_path / "log").write_bytes(b"".join(struct.pack(">Q", us) + packet for us in stamps_us))
    (tmp_path / "key").write_text("ab" * 32)
    words = ["onboard", "landing-slow", "--link", "file:log", "--out", "out"]
    assert "check --system-id" in aerodock(*words).stderr
    assert "heartbeat" not in aerodock(*words, "--system-id", 7).stderr
    refusal = aerodock.refuses(*words, "--system-id", 7, "--key", "key")
    assert "not signed with --key" in refusal and "no message is signed" in refusal


def test_earlier_logs_are_kept(aerodock, tmp_path):
    packet = mavlink.MAVLink_heartbeat_message(2, 3, 0, 0, 0, 3).pack(mavlink.MAVLink(None, 1, 1))
    entry = struct.pack(">Q", 1_700_000_000_000_000) + packet
    (tmp_path / "flight.tlog").write_bytes(entry + b"damage" + entry + entry[:12])
    summary = aerodock.json("onboard", "landing-slow", "--link", "file:flight.tlog", "--out", ".")
    assert summary["messages"]["received"] == 2 and summary["autopilot"] == "ArduCopter"
    assert b"damage" in (tmp_path / "flight.tlog.earlier-1").read_bytes()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("landing-slow", "give --link"),
        ("recovery-straight --link file:text", "expected a landing"),
        ("landing-slow --link pigeon", "expected udp:PORT"),
        ("landing-slow --link udp:70000", "port from 1 to 65535"),
        ("landing-slow --link serial:text:12345", "baud rate"),
        ("landing-slow --link serial:nothing", "No such file"),
        ("landing-slow --link file:text", "not a telemetry log"),
        ("landing-slow --link file:text --key text", "64 hexadecimal digits"),
        ("landing-slow --link file:text --mode fly", "expected guide or target"),
        ("landing-slow --link file:text --platform-id 1", "are both 1"),
    ],
)
def test_bad_input_is_refused(aerodock, tmp_path, words, message):
    (tmp_path / "text").write_text("only some text\n")
    assert message in aerodock.refuses("onboard", *words.split())
