"""Frames per second of Darknet's yolov3-tiny at 416x416, against ONNX Runtime and Darknet.

The weights are random, which costs the same as trained ones. Our figure includes taking in the
pixels, decoding the boxes and suppressing them; the peers' are for the network alone.
"""

import re
import sys
from pathlib import Path
from statistics import median

from harness import (
    PEERS,
    WORK,
    Pinned,
    Result,
    driver,
    figures_of,
    peer_python,
    run_pinned,
    take_turns,
)

TARGET = 1.0
UNIT = "frames/s"
ROUNDS = 9
CFG = Path("/usr/share/darknet/cfg/yolov3-tiny.cfg")  # from Debian's darknet
TOLERANCES = {"auto": 1e-2, "fp32": 1e-5}  # of the logits' RMS


def darknet_rate() -> float:
    printed = run_pinned(["sh", "-c", f"darknet speed {CFG} 3 2>/dev/null"])
    return 1 / float(re.findall(r"Speed: ([\d.]+) sec/eval", printed)[0])


def measure() -> Result:
    folder = WORK / "yolo"
    folder.mkdir(parents=True, exist_ok=True)
    program = driver("yolo")
    peer = [peer_python("yolo"), PEERS / "yolo_peer.py"]
    run_pinned([*peer, "make", CFG, folder])
    entrants = {"ONNX Runtime": Pinned([*peer, "time", folder])}
    for precision, tolerance in TOLERANCES.items():
        entrants[precision] = Pinned([program, precision, CFG, folder])
        run_pinned(entrants[precision].command)
        error = figures_of([*peer, "compare", folder])["error"]
        print(f"{precision}: logits differ from ONNX Runtime's by {error:.1e}", file=sys.stderr)
        if not error <= tolerance:
            sys.exit("bench/run yolo: the two do not compute the same network")
    rates = {
        name: median(turn["frames_per_s"] for turn in turns)
        for name, turns in take_turns(entrants, ROUNDS).items()
    }
    also = {
        "fp32, network alone": Result(rates["fp32"], rates["ONNX Runtime"], "ONNX Runtime", UNIT),
        "Darknet": Result(rates["auto"], darknet_rate(), "Debian's darknet", UNIT),
    }
    return Result(rates["auto"], rates["ONNX Runtime"], "ONNX Runtime", UNIT, TARGET, also)
