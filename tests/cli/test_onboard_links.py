"""`onboard`'s links: their kinds, signing, and messages that it must not heed."""

import contextlib
import csv
import hashlib
import math
import os
import random
import select
import socket
import struct
import subprocess
import time
import tty
from pathlib import Path

import numpy as np
import pytest
from pymavlink import mavutil
from stand_in import FIRMWARES, Speaker, StandIn, mavlink


def test_foreign_ids_are_ignored(onboard):
    flight = onboard("ardupilot", "--system-id", 7, system=7)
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


@pytest.mark.parametrize("firmware", FIRMWARES)
def test_it_lands_through_corrupt_and_absurd_messages(onboard, firmware):
    flight = onboard(firmware)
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


def test_signed_links_ignore_what_is_unsigned_or_signed_otherwise(onboard, tmp_path):
    digest = hashlib.sha256(b"passphrase")
    (tmp_path / "key").write_text(f"{digest.hexdigest().upper()}  -\r\n")
    flight = onboard("px4", "--key", tmp_path / "key", key=digest.digest())
    others = [Speaker(flight.wire, 1, 0), Speaker(flight.wire, 1, 0, key=bytes(32))]
    flight.each_step = lambda: flight.send_heartbeat(others[flight.steps % 2], "hold")
    flight.descend_to(3)
    assert flight.uav.mav.signing.goodsig_count == len(flight.received)
    assert flight.end()["messages"]["badly_signed"] >= flight.steps - 2


def launch(aerodock, feed, link, *words, **options):
    video = f"tcp:{feed.getsockname()[1]}"
    words = ["--link", link, "--video", video, "--out", aerodock.folder, *words]
    return subprocess.Popen([aerodock.program, "onboard", "landing-slow", *words], **options)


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
def test_in_real_time_it_reads_parameters_over_a_stream(aerodock, kind):
    vehicles = StandIn("px4", wire=StreamWire(kind))
    vehicles.parameters["NAV_RCL_ACT"] = 3
    with socket.create_server(("127.0.0.1", 0)) as feed:
        process = launch(aerodock, feed, vehicles.wire.url, stderr=subprocess.PIPE, text=True)
        give_up = time.monotonic() + 300
        while process.poll() is None and time.monotonic() < give_up:
            with contextlib.suppress(ConnectionError):  # it hangs up a moment before it ends
                vehicles.listen()
                vehicles.send_heartbeat()
            time.sleep(0.1)
        process.kill()
        assert "set NAV_RCL_ACT to 1 (it is 3)" in process.communicate()[1]


def test_it_listens_only_on_loopback_unless_told(aerodock):
    with socket.socket(type=socket.SOCK_DGRAM) as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    with socket.create_server(("127.0.0.1", 0)) as feed:
        process = launch(aerodock, feed, f"udp:{port}", "--lockstep")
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
