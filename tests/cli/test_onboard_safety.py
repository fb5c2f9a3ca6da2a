"""When `onboard` takes control, gives it up, moves clear and disarms."""

import itertools
import signal

import numpy as np
import pytest
from stand_in import DISARM, FACTORY_PARAMETERS, FIRMWARES, SETPOINT, mavlink


@pytest.mark.parametrize("firmware", FIRMWARES)
def test_it_commands_nothing_until_the_handover(onboard, firmware):
    flight = onboard(firmware)
    flight.fly(8)
    commands = {message.command for message in flight.sent("COMMAND_LONG")}
    requests = {mavlink.MAV_CMD_SET_MESSAGE_INTERVAL, mavlink.MAV_CMD_REQUEST_MESSAGE}
    assert commands and commands <= requests and not flight.sent("PARAM_SET")
    # PX4 needs a stream before it will enter Offboard. That asks for the velocity that it has.
    primers = flight.sent(SETPOINT)
    assert bool(primers) == flight.is_px4
    assert all(np.allclose([p.vx, p.vy, p.vz], flight.velocity, atol=1e-4) for p in primers)
    assert flight.end()["handovers"] == 0


def test_a_mode_that_was_set_before_it_was_ready_is_no_handover(onboard):
    flight = onboard("ardupilot", speed_mps=0)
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


@pytest.mark.parametrize("firmware", FIRMWARES)
def test_it_lets_go_at_once_and_only_the_pilot_gives_control_back(onboard, firmware):
    flight = onboard(firmware)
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
def test_a_takeover_at_the_moment_of_contact_stops_the_disarm(onboard, heartbeats_are_lost):
    flight = onboard("px4")
    flight.engage()
    assert flight.fly(60, lambda: flight.standing)
    flight.beats = not heartbeats_are_lost
    flight.mode = "sticks"
    flight.demand = lambda: np.array([0, 0, 5])  # the throttle stick is down
    flight.fly(4)
    assert flight.armed and not flight.sent(DISARM)


@pytest.mark.parametrize("firmware", FIRMWARES)
def test_when_telemetry_stops_it_climbs_and_then_stays_out(onboard, firmware):
    flight = onboard(firmware)
    flight.descend_to(1.2)
    flight.wire.is_up = False
    assert not flight.fly(4, lambda: flight.standing)
    assert flight.height_m > 1.5
    flight.wire.is_up, back_s = True, flight.time_s
    flight.fly(4)
    assert not flight.sent(SETPOINT, back_s)
    assert flight.end()["handovers"] == 1 and "link lost" in flight.events


def test_telemetry_that_comes_a_second_late_counts_as_lost(onboard):
    flight = onboard("ardupilot")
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


def test_px4_is_not_drawn_back_into_offboard_after_our_setpoints_were_lost(onboard):
    flight = onboard("px4")
    flight.descend_to(3)
    flight.hears = False
    flight.fly(2)
    flight.hears = True
    flight.fly(3)
    assert flight.mode == "hold" and flight.failsafe


def test_without_the_platforms_telemetry_it_does_not_land(onboard):
    flight = onboard("ardupilot")
    flight.descend_to(4)
    flight.radio.is_up = False
    assert not flight.fly(12, lambda: flight.standing)
    flight.end()
    assert "the platform's telemetry has stopped" in flight.events


def is_clear(flight):
    track = flight.pad_velocity / np.linalg.norm(flight.pad_velocity)
    apart = flight.position - flight.pad
    return flight.height_m > 1.5 and abs(apart[0] * track[1] - apart[1] * track[0]) > 2.5


@pytest.mark.parametrize("firmware", FIRMWARES)
def test_on_sigterm_it_moves_clear_before_it_ends(onboard, firmware):
    flight = onboard(firmware)
    flight.descend_to(0.5)
    flight.process.send_signal(signal.SIGTERM)
    flight.fly(0.5)
    flight.process.send_signal(signal.SIGTERM)
    assert not flight.fly(20, lambda: flight.height_m < 0.8 and flight.off_centre_m > 0.3)
    assert flight.has_ended and flight.mode == "hold" and is_clear(flight)
    flight.end()


def test_sigterm_between_two_ticks_of_a_long_approach_still_moves_it_clear(onboard):
    flight = onboard("ardupilot")
    flight.sees = False
    flight.engage()
    flight.fly(16)
    flight.process.send_signal(signal.SIGTERM)
    flight.feed.sendall(flight.feed_record())  # at the same time as the last
    flight.feed.recv(1)
    flight.fly(20)
    assert flight.has_ended and is_clear(flight)


def test_with_the_camera_lost_it_moves_clear_and_stays_there(onboard):
    flight = onboard("ardupilot")
    flight.descend_to(1.5)
    flight.has_camera = False
    flight.fly(10)
    assert is_clear(flight)
    flight.has_camera = True
    flight.fly(5)
    assert is_clear(flight) and flight.touchdown_error_m is None


@pytest.mark.parametrize("firmware", FIRMWARES)
def test_a_descent_that_stalls_in_the_air_is_not_contact(onboard, firmware):
    flight = onboard(firmware)
    flight.stalls_at_m = 0.02
    flight.descend_to(0.03)
    assert flight.fly(8, lambda: flight.height_m > 1)
    flight.end()
    assert not flight.sent(DISARM) and "contact not confirmed" in flight.events


def test_a_deck_that_is_not_where_the_camera_says_is_not_contact(onboard):
    flight = onboard("px4")
    flight.deck_drop_m = 50
    flight.descend_to(0)
    flight.fly(6)
    assert flight.armed and not flight.sent(DISARM)


def test_a_false_landed_report_in_the_air_is_not_contact(onboard):
    flight = onboard("ardupilot")
    flight.descend_to(3)

    def lie():
        flight.uav.mav.extended_sys_state_send(0, mavlink.MAV_LANDED_STATE_ON_GROUND)

    flight.each_step = lie
    flight.land()
    assert flight.standing


@pytest.mark.parametrize("firmware", FIRMWARES)
def test_factory_parameters_are_refused_with_the_values_to_set(onboard, firmware):
    flight = onboard(firmware)
    flight.parameters = FACTORY_PARAMETERS[firmware]
    flight.fly(5)
    message = flight.end(status=2)["error"]
    wanted = {
        "px4": ["COM_OBL_RC_ACT to 5 (it is 0)", "COM_RC_OVERRIDE to 3", "EKF2_RNG_CTRL to 0"],
        "ardupilot": ["GUID_TIMEOUT to 0.5 (it is 3)", "FS_EKF_ACTION to 2"],
    }[firmware]
    assert all(f"set {each}" in message for each in wanted) and message.count("set ") == len(wanted)
    assert not flight.sent(SETPOINT)


def test_a_parameter_that_is_never_given_keeps_it_out(onboard):
    flight = onboard("ardupilot")
    del flight.parameters["FS_THR_ENABLE"]
    flight.engage()
    flight.fly(1)
    assert flight.end()["handovers"] == 0 and "waiting for FS_THR_ENABLE" in flight.events


@pytest.mark.parametrize(
    ("firmware", "name", "value"),
    [("px4", "COM_LOW_BAT_ACT", 2), ("ardupilot", "BATT_FS_LOW_ACT", 1)],
)
def test_a_parameter_that_turns_unsafe_in_flight_makes_it_leave(onboard, firmware, name, value):
    flight = onboard(firmware)
    flight.engage()
    flight.parameters[name] = value
    flight.fly(20)
    assert flight.has_ended and is_clear(flight)
    assert name in flight.end(status=2)["error"]
