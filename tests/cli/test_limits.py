"""Each limit of docs/files.md refuses with its cause, in little memory and time."""

import json
import re
import resource
import struct
import zlib

import pytest
from test_detect import png
from test_train_detector import SMALL_NETWORK, write_clip

# AddressSanitizer cannot start under a cap on memory.
pytestmark = pytest.mark.slow

MIB = 1 << 20
BASE = "base: recovery-straight\n"
FIELD = "hazard recovery-straight --field f"
POLICY = "run recovery-straight --set guidance.law=prl --set guidance.policy=f"
TRAIN = "train-detector --data data --cfg small.cfg --out model"
YOLO = "[convolutional]\nfilters=6\nactivation=linear\n[yolo]\nclasses=1\nanchors=9,9\n"
WIDE = "[convolutional]\nfilters={}\nactivation=linear\n"
NET = "[net]\nwidth=32\nheight=32\nchannels=1\n"
GIGABYTE_NET = NET + WIDE.format(16000) * 2 + YOLO


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (256 * MIB, 256 * MIB))
    resource.setrlimit(resource.RLIMIT_CPU, (5, 5))


def nested_aliases(leaf, width, levels):
    lines = [f"a0: &a0 {leaf}\n"]
    lines += [f"a{i + 1}: &a{i + 1} [{f'*a{i},' * width}]\n" for i in range(levels)]
    return "".join(lines)


def tensors(header, data=b""):
    text = json.dumps(header, separators=(",", ":")).encode()
    return struct.pack("<Q", len(text)) + text + data


def detector(cfg):
    return tensors(
        {"__metadata__": {"format": "aerodock-detector", "version": "1", "cfg": cfg, "classes": ""}}
    )


def png_that_claims(width, height, padding=0):
    chunks = [b"IHDR" + struct.pack(">IIBB3x", width, height, 16, 6), b"paDd" + bytes(padding)]
    chunks += [b"IDAT" + zlib.compress(bytes(9)), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks
    )


def jpeg_that_claims(side):
    frame = struct.pack(">HHBHH4B", 0xFFC2, 11, 8, side, side, 1, 1, 0x11, 0)
    return b"\xff\xd8" + frame + struct.pack(">HH6B", 0xFFDA, 8, 1, 1, 0, 0, 0, 0) + bytes(99)


def xml_entities(levels):
    entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(levels))
    return f'<!DOCTYPE a [<!ENTITY e0 "1 2 3 4 5 6 ">{entities}]><a><K>&e{levels};</K></a>'


VTK = "# vtk DataFile Version 3.0\nt\nASCII\n"
CAMERA = "detect a.png --camera f"
# A command, the file `f` or its size in zero bytes, and a part of the message.
CASES = {
    "scenario size": ("run f", MIB + 1, "limit of 1048576 bytes"),
    "endless scenario": ("run /dev/zero", "", "limit of 1048576 bytes"),
    "nesting": ("run f", "a: " + "[" * 500_000, "limit of 32 levels"),
    "values": ("run f", "a: [" + "1," * 10_001 + "]", "limit of 10000"),
    "aliases": ("run f", BASE + nested_aliases("[x]", 9, 30), "unknown key 'a0'"),
    "alias of itself": ("run f", BASE + "carrier: &a {speed_mps: *a}", "a group of keys"),
    "variants": (
        "run f",
        BASE + f"sweep: {{carrier.speed_mps: &a {[150] * 101}, time_limit_s: *a}}",
        "10000",
    ),
    "parts size": ("vehicle f", MIB + 1, "limit of 1048576 bytes"),
    "parts": ("vehicle f", "name,mass (g),x (m),y (m)\n" + "a,1,0,0\n" * 257, "limit of 256 parts"),
    "stand size": ("vehicle --stand f", 256 * MIB + 1, "limit of 268435456 bytes"),
    "cells": (FIELD, "x,y,z,u,v,w\n" + "1," * 513, "512 cells"),
    "row": (FIELD, "x,y,z,u,v,w\n" + "1" * (2 * MIB), "65536 bytes"),
    "titles": (FIELD, "title\n" * 200 + "x,y,z,u,v,w\n", "found no header"),
    "field size": (FIELD, 4096 * MIB + 1, "limit of 4294967296 bytes"),
    "vtk count": (FIELD, VTK + "POINTS 2000000000 double\n1 2 3", "cut short"),
    "vtk grid": (
        FIELD,
        VTK + "DIMENSIONS 9999 9999 9999\nCELL_DATA 1\nVECTORS U float\n1 2 3\n",
        "limit of 50000000 points",
    ),
    "stl size": (
        "cfd recovery-straight --stl f --out case",
        1024 * MIB + 1,
        "limit of 1073741824 bytes",
    ),
    "stl count": ("cfd recovery-straight --stl f --out case", bytes(80) + b"\xff" * 4, "cut short"),
    "calibration size": (CAMERA, MIB + 1, "limit of 1048576 bytes"),
    "calibration aliases": (CAMERA, nested_aliases("[]", 3000, 3) + "K: *a3", "camera_matrix"),
    "calibration entities": (CAMERA, xml_entities(12), "amplification"),
    "policy size": (POLICY, 16 * MIB + 1, "limit of 16777216 bytes"),
    "tensor": (
        POLICY,
        tensors({"a": {"dtype": "F32", "shape": [1 << 40], "data_offsets": [0, 1 << 42]}}),
        "truncated",
    ),
    "header": (POLICY, tensors({"a": [{}] * (3 * MIB)}), "header is larger than the limit"),
    "header nesting": (POLICY, struct.pack("<Q", 50_000) + b'{"a":' * 10_000, "depth"),
    "detector size": ("detect a.png --model f", 1030 * MIB, "larger than the limit"),
    "detector's claim": ("detect a.png --model f", detector(GIGABYTE_NET), "its tensors hold 0"),
    "darknet's claim": ("detect a.png --model w --cfg f", GIGABYTE_NET, "cut short"),
    "parameters": ("detect a.png --model w --cfg f", NET + WIDE.format(60000) * 2 + YOLO, "limit"),
    "layers": ("detect a.png --model w --cfg f", NET + WIDE.format(1) * 1100 + YOLO, "1023"),
    "image file size": ("detect f.png", 512 * MIB + 1, "limit of 536870912 bytes"),
    "png's claim": ("detect f.png", png_that_claims(11000, 11000), "too short for the size"),
    "jpeg's claim": ("detect f.png", jpeg_that_claims(11000), "too short for the size"),
    "image side": ("detect f.png", png_that_claims(16385, 1, 999), "16384"),
    "image pixels": ("detect f.png", png_that_claims(12000, 12000, 2 * MIB), "134217728"),
    "classes": (f"{TRAIN} --names f", "pad\n" * 4097, "limit of 4096 classes"),
    "aliased names": (
        f"{TRAIN} --names f.yaml",
        f"a: &a {'x' * 900_000}\nnames: [{'*a,' * 4000}]",
        "limit of 200 bytes",
    ),
    "labels": (
        TRAIN,
        "".join(f"0 {i % 40 / 40} {i // 40 / 40} 0.01 0.01\n" for i in range(1025)),
        "1024 labels",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_past_a_limit_it_refuses_at_once(aerodock, tmp_path, monkeypatch, case):
    line, content, cause = CASES[case]
    (tmp_path / "a.png").write_bytes(png(bytes(16), 4, 4))
    (tmp_path / "w").write_bytes(bytes(100))
    (tmp_path / "small.cfg").write_text(SMALL_NETWORK)
    write_clip(tmp_path / "data", "clip", 2)
    named = re.search(r"\bf(\.\w+)?\b", line)
    with (tmp_path / (named[0] if named else "data/clip0.txt")).open("wb") as file:
        if isinstance(content, int):
            file.truncate(content)
        else:
            file.write(content.encode() if isinstance(content, str) else content)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")  # each thread's stack counts against the cap
    assert cause in aerodock.refuses(*line.split(), preexec_fn=cap)
