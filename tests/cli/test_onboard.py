"""`onboard` against the stand-in autopilot: its flights, its modes and its logs."""

import csv
import math
import struct

import numpy as np
import pytest
from PIL import Image
from pymavlink import mavutil
from stand_in import DISARM, FEED_FRAME, FEED_RECORD, FIRMWARES, LEG_M, SETPOINT, mavlink


@pytest.mark.parametrize("firmware", FIRMWARES)
def test_it_lands_and_disarms_with_no_landed_report_and_takes_off_again(onboard, firmware):
    flight = onboard(firmware)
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
def test_while_px4_spools_up_on_the_deck_it_is_asked_only_to_climb(onboard, gnss_error_m):
    flight = onboard("px4", "--on-deck")
    flight.gnss_error[2], flight.spooling_s = gnss_error_m, 3
    flight.position = flight.pad - np.array([0, 0, LEG_M])
    flight.standing, flight.armed = True, False
    flight.engage()
    flight.armed, armed_s = True, flight.time_s
    assert flight.fly(8, lambda: flight.height_m > 0.3)
    for wanted in flight.sent(SETPOINT, armed_s):
        assert np.allclose([wanted.vx, wanted.vy], flight.pad_velocity[:2], atol=0.15)


def test_it_leaves_a_tlog_a_trace_and_a_report(onboard):
    flight = onboard("ardupilot", heading_deg=-150, speed_mps=1)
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


def test_it_asks_the_platform_for_the_rate_that_was_simulated(onboard):
    flight = onboard("ardupilot", "--set", "sensors.report_rate_hz=20")
    flight.platform.rates_hz[mavlink.MAVLINK_MSG_ID_GLOBAL_POSITION_INT] = 10
    flight.fly(4)
    assert flight.platform.rates_hz[mavlink.MAVLINK_MSG_ID_GLOBAL_POSITION_INT] == 20


@pytest.mark.parametrize("stated_deg", [0, 90])
def test_a_turned_camera_lands_only_if_it_is_stated(onboard, stated_deg):
    flight = onboard("px4", "--camera-turn-deg", stated_deg, heading_deg=200)
    flight.camera_turn = math.radians(90)
    flight.engage()
    assert flight.fly(25, lambda: not flight.armed) == bool(stated_deg)
    flight.end()
    assert ("mounted turned" in flight.events) == (not stated_deg)


def test_a_reset_of_the_autopilots_position_on_final_does_not_move_it(onboard):
    flight = onboard("px4")
    flight.descend_to(1)
    flight.origin += (2, 0, 0)
    flight.gnss_error += (2, 0, 0)
    flight.fly(30, lambda: flight.off_centre_m > 0.2 or not flight.armed)
    assert not flight.armed
    assert flight.touchdown_error_m < 0.05


@pytest.mark.parametrize("firmware", FIRMWARES)
def test_target_mode_sends_only_the_landing_target(onboard, firmware):
    flight = onboard(firmware, "--mode", "target", speed_mps=0)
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


def test_frames_go_through_the_detector(onboard, aerodock, tmp_path):
    aerodock("pad", "--out", "pad.png")
    pad = np.asarray(Image.open(tmp_path / "pad.png").convert("L").resize((200, 200), 4))
    frame = np.full((480, 640), 110, np.uint8)
    frame[60:260, 340:540] = pad
    flight = onboard("ardupilot", "--mode", "target", speed_mps=0)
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
