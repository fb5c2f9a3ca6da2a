"""A stand-in autopilot and platform for `onboard`, on pymavlink.

It keeps the habits of the real two. PX4 enters Offboard only while setpoints stream, and comes back
to it by itself when they resume, and will not change its heartbeat's rate. ArduCopter sends nothing
until asked, stops at a mixed type mask, and leaves the ground only by NAV_TAKEOFF. Neither reports
a landing while it is armed. Both refuse a plain disarm and obey a forced one, wherever they are.

It drives `onboard` in lockstep, so a slow machine changes nothing. Axes are north, east and down.
"""

import json
import math
import random
import socket
import struct
import subprocess
import time

import numpy as np
from pymavlink.dialects.v20 import ardupilotmega as mavlink

STEP_S = 0.02
HOME = (47.4, 8.5, 500.0)
METRES_PER_DEGREE = 6378137 * math.pi / 180
DECK_RADIUS_M, DECK_HEIGHT_M, LEG_M, CAMERA_BELOW_M = 0.55, 0.25, 0.15, 0.05
HOVER_THRUST = 0.4
SIGNING_EPOCH_S = 1420070400
FEED_RECORD = struct.Struct("<4sIqqHH5f")
FEED_TIME, FEED_FRAME, FEED_SIGHTING, FEED_NO_PAD = range(4)
SETPOINT = "SET_POSITION_TARGET_LOCAL_NED"
DISARM = mavlink.MAV_CMD_COMPONENT_ARM_DISARM

FIRMWARES = ["px4", "ardupilot"]
MODES = {
    "px4": {"ours": 6 << 16, "sticks": 3 << 16, "hold": 4 << 16 | 3 << 24},
    "ardupilot": {"ours": 4, "sticks": 5, "hold": 17},
}
FACTORY_PARAMETERS = {
    "px4": {
        **{"COM_OBL_RC_ACT": 0, "COM_OF_LOSS_T": 1.0, "COM_RC_OVERRIDE": 1, "EKF2_RNG_CTRL": 1},
        **{"EKF2_HGT_REF": 1, "NAV_RCL_ACT": 2, "NAV_DLL_ACT": 0, "EKF2_GPS_CHECK": 1023},
        "COM_LOW_BAT_ACT": 0,
    },
    "ardupilot": {
        **{"GUID_TIMEOUT": 3.0, "GUID_OPTIONS": 0, "EK3_RNG_USE_HGT": -1, "EK3_SRC1_POSZ": 1},
        **{"FS_THR_ENABLE": 1, "FS_GCS_ENABLE": 0, "FS_EKF_ACTION": 1, "BATT_FS_LOW_ACT": 0},
        **{"PLND_ENABLED": 0, "PLND_TYPE": 0, "PLND_OPTIONS": 0},
    },
}
SAFE_PARAMETERS = {
    "px4": {"COM_OBL_RC_ACT": 5, "COM_RC_OVERRIDE": 3, "EKF2_RNG_CTRL": 0, "EKF2_GPS_CHECK": 31},
    "ardupilot": {
        **{"GUID_TIMEOUT": 1.0, "FS_EKF_ACTION": 2},
        **{"PLND_ENABLED": 1, "PLND_TYPE": 1, "PLND_OPTIONS": 1},
    },
}


class Speaker:
    """One system's end of a link."""

    def __init__(self, wire, system, uptime_s, component=1, key=None):
        self.wire, self.uptime_s = wire, uptime_s
        self.mav = mavlink.MAVLink(wire, system, component)
        self.mav.robust_parsing = True
        self.rates_hz = {mavlink.MAVLINK_MSG_ID_HEARTBEAT: 1}
        if key:
            self.mav.signing.secret_key, self.mav.signing.sign_outgoing = key, True
            self.mav.signing.timestamp = round(1e5 * (time.time() - SIGNING_EPOCH_S))

    def is_due(self, message_id, steps):
        rate_hz = self.rates_hz.get(message_id)
        return rate_hz and steps % max(1, round(1 / (rate_hz * STEP_S))) == 0

    def answer(self, message, time_s):
        if message.get_type() == "TIMESYNC" and message.tc1 == 0:
            self.mav.timesync_send(round(1e9 * (time_s + self.uptime_s)), message.ts1)
        elif (
            getattr(message, "command", 0) == mavlink.MAV_CMD_SET_MESSAGE_INTERVAL
            and message.target_system == self.mav.srcSystem
        ):
            self.rates_hz[int(message.param1)] = 1e6 / message.param2

    def boot_ms(self, time_s):
        return round(1e3 * (time_s + self.uptime_s)) % (1 << 32)

    def send_place(self, time_s, position, velocity):
        east_scale = METRES_PER_DEGREE * math.cos(math.radians(HOME[0]))
        self.mav.global_position_int_send(
            self.boot_ms(time_s),
            round(1e7 * (HOME[0] + position[0] / METRES_PER_DEGREE)),
            round(1e7 * (HOME[1] + position[1] / east_scale)),
            round(1e3 * (HOME[2] - position[2])),
            0,
            *(round(100 * v) for v in velocity),
            65535,
        )


class UdpWire:
    """A socket on loopback that `onboard` sends to. `read` gives what has arrived."""

    def __init__(self):
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.bind(("127.0.0.1", 0))
        self.socket.setblocking(False)
        self.url = f"udpout:127.0.0.1:{self.socket.getsockname()[1]}"
        self.peer, self.is_up, self.spoil = None, True, bytes

    def read(self):
        data = b""
        try:
            while True:
                more, self.peer = self.socket.recvfrom(1 << 16)
                data += more
        except (BlockingIOError, ConnectionError):
            return data

    def write(self, data):
        if self.peer and self.is_up:
            self.socket.sendto(self.spoil(data), self.peer)

    def close(self):
        self.socket.close()


class StandIn:
    """The two vehicles. The UAV starts in the air, in a mode in which the pilot flies."""

    def __init__(self, firmware, speed_mps=3.0, heading_deg=40, key=None, wire=None, system=1):
        self.firmware, self.is_px4 = firmware, firmware == "px4"
        self.wire, self.radio = wire or UdpWire(), UdpWire()
        self.uav = Speaker(self.wire, system, 4294960.0, key=key)  # its stamps wrap after 7 s
        self.platform = Speaker(self.radio, 2, 55.5, key=key)
        if self.is_px4:
            self.uav.rates_hz |= {30: 10, 32: 10, 33: 5}
        self.parameters = FACTORY_PARAMETERS[firmware] | SAFE_PARAMETERS[firmware]
        self.steps, self.mode, self.failsafe, self.armed = 0, "sticks", False, True
        self.pad, self.pad_velocity = np.array([0, 0, -30.0]), speed_mps * np.array([0.6, 0.8, 0])
        self.position, self.velocity = self.pad + np.array([-3, 2, -6]), self.pad_velocity.copy()
        self.heading = math.radians(heading_deg)
        self.gnss_error, self.origin = np.array([0.8, -0.6, 1.0]), np.array([4.0, -4, 4])
        self.thrust, self.standing, self.landed, self.taking_off = HOVER_THRUST, False, False, False
        self.wanted, self.stream_since_s, self.setpoint_s = np.zeros((2, 3)), 0.0, -math.inf
        self.hears = self.beats = self.has_camera = self.sees = True
        self.owes_heartbeat = False
        self.camera_turn = 0.0  # the top of its image is this far to the left of forward
        self.spooling_s = 0.0  # for which it gives no thrust once armed
        self.deck_drop_m = 0.0  # the real deck is this far under where the camera puts it
        self.stalls_at_m = None  # it stops sinking at this height, on full hover thrust
        self.received, self.disarms_in_air, self.touchdown_error_m = [], 0, None
        self.frames, self.noise = [], random.Random(1)

    @property
    def time_s(self):
        return self.steps * STEP_S

    @property
    def height_m(self):
        return self.pad[2] - self.position[2] - LEG_M

    @property
    def off_centre_m(self):
        return math.hypot(*(self.position - self.pad)[:2])

    def sent(self, kind, since_s=0):
        """Return what `onboard` has sent of a message type, or of a command."""
        return [
            message
            for time_s, message in self.received
            if time_s >= since_s and kind in (message.get_type(), getattr(message, "command", None))
        ]

    def hand_over(self):
        """Switch to our mode as a pilot would. Return whether the autopilot accepts."""
        streams = self.time_s - self.setpoint_s < 0.5 and self.time_s - self.stream_since_s > 1
        if streams or not self.is_px4:
            self.mode = "ours"
        return self.mode == "ours"

    def take_setpoint(self, message):
        if self.time_s - self.setpoint_s > 0.5:
            self.stream_since_s = self.time_s
        self.setpoint_s, self.taking_off = self.time_s, False
        self.wanted = np.array(
            [[message.vx, message.vy, message.vz], [message.afx, message.afy, message.afz]]
        )
        assert message.coordinate_frame == mavlink.MAV_FRAME_LOCAL_NED
        assert np.all(np.abs(self.wanted) < 30), self.wanted
        if any(message.type_mask >> shift & 7 not in (0, 7) for shift in (0, 3, 6)):
            self.wanted *= self.is_px4
        if self.is_px4 and self.failsafe:
            self.mode, self.failsafe = "ours", False

    def take_command(self, message):
        if message.command == mavlink.MAV_CMD_COMPONENT_ARM_DISARM:
            assert message.param1 == 0, "onboard must never arm"
            self.disarms_in_air += not self.standing
            if message.param2 == 21196:
                self.armed, self.landed = False, True
        elif message.command == mavlink.MAV_CMD_DO_SET_MODE:
            asked = int(message.param2) << 16 * self.is_px4 | int(message.param3) << 24
            assert asked == MODES[self.firmware]["hold"], "onboard may ask only for a hold"
            self.mode = "hold"
        elif message.command == mavlink.MAV_CMD_NAV_TAKEOFF:
            self.taking_off = self.armed and self.mode == "ours"
        elif message.command == mavlink.MAV_CMD_REQUEST_MESSAGE:
            assert message.param1 == mavlink.MAVLINK_MSG_ID_HEARTBEAT
            self.owes_heartbeat = True

    def send_parameter(self, name):
        value = self.parameters[name]
        kind = 9 if isinstance(value, float) else 6
        if self.is_px4 and kind == 6:
            (value,) = struct.unpack("<f", struct.pack("<i", value))
        self.uav.mav.param_value_send(name.encode(), value, kind, len(self.parameters), 0)

    def listen(self):
        for message in self.platform.mav.parse_buffer(self.radio.read()) or []:
            self.platform.answer(message, self.time_s)
        for message in self.uav.mav.parse_buffer(self.wire.read()) or []:
            self.received.append((self.time_s, message))
            if not self.hears:
                continue
            self.uav.answer(message, self.time_s)
            kind = message.get_type()
            if kind == "SET_POSITION_TARGET_LOCAL_NED":
                self.take_setpoint(message)
            elif kind == "COMMAND_LONG":
                self.take_command(message)
            elif kind == "PARAM_REQUEST_READ" and message.param_id in self.parameters:
                self.send_parameter(message.param_id)

    def demand(self):
        """Return the acceleration that the autopilot's own loops ask for."""
        limit_s = self.parameters["COM_OF_LOSS_T" if self.is_px4 else "GUID_TIMEOUT"]
        is_stale = self.time_s - self.setpoint_s > limit_s
        if self.is_px4 and self.mode == "ours" and is_stale:
            self.mode, self.failsafe = "hold", True
        if self.mode == "sticks":
            return (self.pad_velocity - self.velocity) / 0.35
        if self.mode != "ours" or is_stale or self.taking_off:
            return (np.array([0, 0, -1.0 * self.taking_off]) - self.velocity) / 0.35
        return (self.wanted[0] - self.velocity) / 0.35 + self.wanted[1]

    def move(self):
        demand = np.clip(self.demand(), -5, 5)
        if self.landed and self.armed and self.mode == "ours":
            self.landed = not (
                self.is_px4 or self.taking_off
            )  # PX4 takes the deck's speed for flight
        self.spooling_s -= STEP_S * self.armed
        if self.landed or not self.armed or self.spooling_s > 0:
            demand = np.array([0, 0, 9.81])
        if self.stalls_at_m is not None and self.height_m < self.stalls_at_m and demand[2] > -2:
            demand[2], self.velocity[2] = min(0, demand[2]), min(0, self.velocity[2])
        self.thrust += (HOVER_THRUST * (1 - demand[2] / 9.81) - self.thrust) * 0.3
        self.standing &= bool(demand[2] >= 0)
        self.velocity = (
            self.pad_velocity.copy() if self.standing else self.velocity + STEP_S * demand
        )
        self.position = self.position + STEP_S * self.velocity
        self.pad = self.pad + STEP_S * self.pad_velocity
        depth_m = -self.height_m - self.deck_drop_m
        if 0 < depth_m < 0.1 and self.off_centre_m < DECK_RADIUS_M and self.velocity[2] > 0:
            self.position[2] -= depth_m
            self.standing, self.touchdown_error_m = True, self.off_centre_m
        self.steps += 1

    def send_heartbeat(self, speaker=None, mode=None):
        (speaker or self.uav).mav.heartbeat_send(
            mavlink.MAV_TYPE_QUADROTOR,
            mavlink.MAV_AUTOPILOT_PX4 if self.is_px4 else mavlink.MAV_AUTOPILOT_ARDUPILOTMEGA,
            1 | 128 * self.armed,
            MODES[self.firmware][mode or self.mode],
            mavlink.MAV_STATE_CRITICAL if self.failsafe else mavlink.MAV_STATE_ACTIVE,
        )

    def speak(self):
        uav, stamp = self.uav.mav, self.uav.boot_ms(self.time_s)
        if self.is_px4:
            self.uav.rates_hz[mavlink.MAVLINK_MSG_ID_HEARTBEAT] = 1
        due = [number for number in self.uav.rates_hz if self.uav.is_due(number, self.steps)]
        if (mavlink.MAVLINK_MSG_ID_HEARTBEAT in due or self.owes_heartbeat) and self.beats:
            self.send_heartbeat()
        self.owes_heartbeat = False
        if mavlink.MAVLINK_MSG_ID_ATTITUDE in due:
            uav.attitude_send(stamp, 0, 0, self.heading, 0, 0, 0)
        if mavlink.MAVLINK_MSG_ID_LOCAL_POSITION_NED in due:
            uav.local_position_ned_send(stamp, *(self.position - self.origin), *self.velocity)
        if mavlink.MAVLINK_MSG_ID_GLOBAL_POSITION_INT in due:
            self.uav.send_place(self.time_s, self.position, self.velocity)
        if mavlink.MAVLINK_MSG_ID_ATTITUDE_TARGET in due:
            uav.attitude_target_send(stamp, 0, [1, 0, 0, 0], 0, 0, 0, self.thrust)
        if mavlink.MAVLINK_MSG_ID_EXTENDED_SYS_STATE in due:
            uav.extended_sys_state_send(0, 1 if self.landed else 2)
        if self.platform.is_due(mavlink.MAVLINK_MSG_ID_HEARTBEAT, self.steps):
            self.platform.mav.heartbeat_send(mavlink.MAV_TYPE_HEXAROTOR, 3, 129, 3, 4)
        if self.platform.is_due(mavlink.MAVLINK_MSG_ID_GLOBAL_POSITION_INT, self.steps):
            antenna = self.pad + self.gnss_error + (0, 0, DECK_HEIGHT_M)
            self.platform.send_place(self.time_s, antenna, self.pad_velocity)

    def pad_in_body(self):
        """Return the pad from the UAV's centre: forward, right, down."""
        north, east, down = self.pad - self.position
        cos, sin = math.cos(self.heading), math.sin(self.heading)
        return np.array([cos * north + sin * east, cos * east - sin * north, down])

    def feed_record(self):
        """Return this step's record. Frames come at 25 Hz, three steps late."""
        now_us = round(1e6 * self.time_s)
        if self.steps % 2 == 0 and self.has_camera:
            self.frames.append((self.steps + 3, now_us, self.pad_in_body()))
        if not self.frames or self.frames[0][0] > self.steps:
            return FEED_RECORD.pack(b"ADF1", FEED_TIME, now_us, 0, 0, 0, *[0] * 5)
        _, exposed_us, (forward, right, down) = self.frames.pop(0)
        cos, sin = math.cos(self.camera_turn), math.sin(self.camera_turn)
        forward, right = cos * forward - sin * right, sin * forward + cos * right
        down -= CAMERA_BELOW_M
        is_seen = self.sees and down > 0.05 and math.hypot(forward, right) < 0.6 * down
        scale = 1 + self.noise.gauss(0, 0.005)
        sighting = (scale * forward, -scale * right, -scale * down, 0.003, 0.01 * abs(down))
        kind = FEED_SIGHTING if is_seen else FEED_NO_PAD
        return FEED_RECORD.pack(b"ADF1", kind, now_us, exposed_us, 0, 0, *sighting)

    def step(self):
        self.listen()
        self.move()
        self.speak()


class Flight(StandIn):
    """A stand-in with `onboard` running against it."""

    def __init__(self, program, folder, firmware, *options, **vehicle):
        super().__init__(firmware, **vehicle)
        self.out, self.each_step = folder / "flight", lambda: None
        with socket.create_server(("127.0.0.1", 0)) as server, open(folder / "said", "w") as said:
            server.settimeout(300)
            self.process = subprocess.Popen(
                [
                    program,
                    "onboard",
                    "landing-slow",
                    "--json",
                    "--lockstep",
                    "--out",
                    self.out,
                    "--link",
                    self.wire.url,
                    "--platform-link",
                    self.radio.url,
                    "--video",
                    f"tcp:{server.getsockname()[1]}",
                    *map(str, options),
                ],
                stdout=subprocess.PIPE,
                stderr=said,
            )
            self.feed = server.accept()[0]
        self.feed.settimeout(300)
        self.has_ended = False

    def fly(self, seconds, until=lambda: False):
        """Fly for so long, or until a condition holds or `onboard` ends. Return the condition."""
        for _ in range(round(seconds / STEP_S)):
            if until() or self.has_ended:
                break
            self.step()
            self.each_step()
            try:
                self.feed.sendall(self.feed_record())
                self.has_ended = not self.feed.recv(1)
            except ConnectionError:
                self.has_ended = True
        return bool(until())

    def engage(self):
        self.fly(4)
        assert self.hand_over()

    def descend_to(self, height_m):
        self.engage()
        assert self.fly(60, lambda: self.height_m < height_m)

    def land(self):
        assert self.fly(60, lambda: not self.armed)

    def end(self, status=0):
        """Close the feed, and return what `onboard` printed."""
        self.feed.close()
        printed = self.process.communicate(timeout=300)[0]
        assert self.process.returncode == status, (self.out.parent / "said").read_text()
        self.events = (self.out / "events.txt").read_text()
        return json.loads(printed)

    def close(self):
        if self.process.returncode is None:
            self.process.kill()
            self.process.communicate()
        for end in self.feed, self.wire, self.radio:
            end.close()
