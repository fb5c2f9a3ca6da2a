"""Measure `onboard`'s setpoint gaps and memory in real time, with the detector never idle.

Usage: onboard_under_load.py SECONDS. Frames of noise arrive faster than they can be searched, and
hold no pad, so the network runs on every one. Gaps are between the kernel's times of arrival.
"""

import json
import socket
import struct
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
from conftest import PROGRAM
from stand_in import STEP_S, StandIn, UdpWire, mavlink

WIDTH, HEIGHT, SO_TIMESTAMPNS = 1280, 720, 35
CALIBRATION = f"""image_width: {WIDTH}
image_height: {HEIGHT}
camera_matrix: {{rows: 3, cols: 3, data: [900, 0, 640, 0, 900, 360, 0, 0, 1]}}
distortion_model: plumb_bob
distortion_coefficients: {{rows: 1, cols: 5, data: [0, 0, 0, 0, 0]}}
"""


class TimingWire(UdpWire):
    def __init__(self):
        super().__init__()
        self.socket.setsockopt(socket.SOL_SOCKET, SO_TIMESTAMPNS, 1)
        self.arrivals_s = []

    def read(self):
        data = b""
        while True:
            try:
                packet, notes, _, self.peer = self.socket.recvmsg(1024, 64)
            except BlockingIOError:
                return data
            if packet[7] == mavlink.MAVLINK_MSG_ID_SET_POSITION_TARGET_LOCAL_NED:
                seconds, nanoseconds = struct.unpack("ll", notes[0][2])
                self.arrivals_s.append(seconds + 1e-9 * nanoseconds)
            data += packet


def pour_frames(stream):
    frames = np.random.default_rng(1).integers(0, 256, (8, HEIGHT * WIDTH), np.uint8)
    try:
        while True:
            stream.write(frames.data)
    except (BrokenPipeError, ValueError):
        return


def resident_mb(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("VmRSS:")[1].split()[0]) / 1024


def measure(seconds, folder):
    vehicles = StandIn("ardupilot", wire=TimingWire())
    (folder / "camera.yaml").write_text(CALIBRATION)
    words = ["--link", vehicles.wire.url, "--platform-link", vehicles.radio.url, "--video", "-"]
    words += ["--camera", folder / "camera.yaml", "--out", folder, "--json"]
    process = subprocess.Popen(
        [PROGRAM, "onboard", "landing-slow", *words],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
    )
    threading.Thread(target=pour_frames, args=[process.stdin], daemon=True).start()
    start_s, memory_mb = time.monotonic(), []
    while vehicles.time_s < seconds + 4:
        vehicles.step()
        vehicles.received.clear()
        vehicles.mode = "ours" if 4 < vehicles.time_s < seconds + 4 else "sticks"
        if vehicles.steps % 50 == 0 and vehicles.mode == "ours":
            memory_mb.append(resident_mb(process))
        time.sleep(max(0, start_s + vehicles.time_s + STEP_S - time.monotonic()))
    vehicles.send_heartbeat(mode="sticks")
    process.terminate()
    summary = json.loads(process.stdout.read())
    process.wait()
    gaps_ms = 1e3 * np.diff(vehicles.wire.arrivals_s)
    return {
        "gaps": len(gaps_ms),
        "gap_ms": {f"p{p}": round(np.percentile(gaps_ms, p), 2) for p in (50, 99.9, 100)},
        "resident_mb": [round(memory_mb[(len(memory_mb) - 1) * i // 4], 2) for i in range(5)],
        **{key: summary[key] for key in ("frames", "real_time_priority", "log_records_dropped")},
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(measure(float(sys.argv[1]), Path(scratch))))
