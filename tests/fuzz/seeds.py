"""tests/fuzz/seeds.py FOLDER: write each fuzz target's seeds, findings and dictionary there."""

import hashlib
import itertools
import json
import math
import re
import shutil
import struct
import sys
import zlib
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent


def text_of(name):
    return re.sub(r"(?m)^#.*\n", "", (ROOT / name).read_text())


def scenarios():
    for path in [*sorted(ROOT.glob("presets/*.yaml")), *sorted(ROOT.glob("examples/*.yaml"))]:
        yield "scenario", text_of(path)
    fixed = "mission: recovery\nhazard: {model: paper}\nguidance: {law: apf}\n"
    swept = (
        "sweep:\n  carrier.speed_mps: [150, 1.6e2]\n  drogue.position_m: [auto, [-150, 0, -40]]\n"
    )
    yield "scenario", "base: /dev/zero\nseed: &a 7\nruns: *a\nepisode: 3\n", fixed + swept
    for text in [fixed + swept, "base: landing-slow\nuav: {mass_kg: 1.2}", "base: track-spiral"]:
        yield "prepared", text
        yield "round trip", text
    for name in ["recovery-towed", "landing-fleet"]:
        yield "prepared", f"base: {name}\n"
    yield "options", "runs=5\ncarrier={span_m: 30}", "uav.mass_kg=5,6", "mission: recovery"
    yield "options", "deck.radius_m=0.4", "", "mission: landing"
    for text in ["success_rate>=0.99", "breach == 0", "time_s.p95<60"]:
        yield "requirement", text


def tables():
    parts, stand = (text_of(f"examples/parts/hexacopter-{n}.csv") for n in ["parts", "stand"])
    yield "parts yaml", text_of("examples/parts/quad-250g.yaml")
    yield "parts yaml", text_of("examples/parts/hexacopter-5kg.yaml"), parts, stand
    for reader, text in [("parts table", parts), ("stand log", stand)]:
        yield reader, text
        yield reader, "\ufeffTitle\r\n\r\n" + text.replace(",", ";").replace(".", ",")
    yield (
        "parts table",
        "Name,Mass\uff08g\uff09,X (mm),Y (mm),Length (mm),Width (mm)\n"
        + ('a,"1,750",1 mm,1\u00a0000,"1,000.5",900\n'),
    )
    rows = "".join(f'{1000 + 100 * i}\t"{i * i / 8}"\t{900 * i}\t{900 * i}\n' for i in range(1, 9))
    head = "ESC signal\tThrust\tOptical speed\tElectrical speed\nus\tN\trpm\trpm\n"
    yield "stand log", (head + rows).replace("us\t", "(us)\t").encode("utf-16")
    k, d = [500, 0, 320, 0, 500, 240, 0, 0, 1], [-0.1, 0.01, 0, 0, 0]
    size = "image_width: 640\nimage_height: 480\n"
    matrix = f"camera_matrix: !!opencv-matrix\n  rows: 3\n  data: {k}\n"
    yield "calibration", f"%YAML:1.0\n---\n{size}{matrix}distortion_model: plumb_bob\nD: {d}\n"
    yield "calibration", json.dumps({"mtx": [k[:3], k[3:6], k[6:]], "dist": [d]})
    k, d = (" ".join(map(str, values)) for values in (k, d))
    yield "calibration", f"<a><K><data>{k}</data></K><D>{d}</D><imageSize>640 480</imageSize></a>"
    yield "labels", "0 0.5 0.5 0.2 0.1 # pad\r\n1;0,3;0,3;0,1;0,1\n2 .1 .1 .3 .1 .2 .4\n"
    yield "names", "pad\r\nlanding é\n"
    yield "names yaml", "nc: 2\nnames: [pad, drogue]\n"
    yield "names yaml", "names:\n  0: pad\n  1: drogue\n"


def wake_rows():
    for x, y, z in itertools.product([-60, -30, 40], [0, 8, 14, 20, 40], [-9, -2, 2, 9]):
        v = w = 0.0
        for side in (1, -1):
            strength = 40 * side * (x < 0) / ((y - 16 * side) ** 2 + z * z + 4)
            v, w = v - strength * z, w + strength * (y - 16 * side)
        yield f"{x},{y},{z},-160,{v:.1f},{w:.1f}\n"


def vtk(binary, *parts):
    made = b"# vtk DataFile Version 3.0\nflow\n" + (b"BINARY\n" if binary else b"ASCII\n")
    for part in parts:
        if isinstance(part, str):
            made += part.encode()
        elif binary:
            made += struct.pack(f">{len(part[1])}{part[0]}", *part[1])
        else:
            made += " ".join(map(str, part[1])).encode()
        made += b"\n"
    return made


def vtk_files(binary):
    corners = "POINTS 4 float", ("f", [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1])
    on_cell = "CELL_DATA 1", "FIELD data 1", "U 3 1 double", ("d", [160, 0, 1])
    yield vtk(binary, *corners, "CELLS 1 5", ("i", [4, 0, 1, 2, 3]), *on_cell)
    faces = "CELLS 1 6", ("i", [5, 1, 3, 0, 1, 2]), "CELL_TYPES 1", ("i", [42])
    yield vtk(binary, *corners, *faces, *on_cell)
    offsets = "CELLS 2 4", "OFFSETS vtktypeint64", ("q", [0, 4]), "CONNECTIVITY int"
    yield vtk(binary, *corners, *offsets, ("i", [0, 1, 2, 3]), *on_cell)
    grid = "DATASET STRUCTURED_POINTS", "DIMENSIONS 2 2 2", "ORIGIN 0 0 0", "SPACING 1 2 3"
    yield vtk(binary, *grid, *on_cell, "METADATA\nCOMPONENT_NAMES\na\nb\nc\n")
    ticks = [part for axis in "XYZ" for part in (f"{axis}_COORDINATES 1 short", ("h", [1]))]
    mask = "SCALARS vtkValidPointMask char 1", "LOOKUP_TABLE default", ("b", [1])
    on_point = "POINT_DATA 1", "VECTORS Velocity float", ("f", [1, 2, 3]), *mask
    yield vtk(binary, "DIMENSIONS 1 1 1", *ticks, *on_point, "NORMALS n float", ("f", [0, 0, 1]))


def fields():
    yield "table", "x,y,z,u,v,w\n1,2,3,160,0.5,nan\n-1e1,2,3,160,,1\n"
    yield (
        "table",
        '"U:0","U:1","U:2","vtkValidPointMask","Points:0","Points:1","Points:2"\n'
        + ("1,2,3,1,4,5,6\n"),
    )
    yield (
        "table",
        "[Name]\nwake\n\n[Data]\nX [ mm ];Y;Z;Velocity u [ m s^-1 ];Velocity v;"
        + ("Velocity w\n1,5;2;3;4;5;\u22126\n[Faces]\n0;1\n"),
    )
    yield "table", "# x y z Ux Uy Uz\n1 2\t3  4 5 6\n".encode("utf-16")
    for binary in (False, True):
        for file in vtk_files(binary):
            yield "vtk", file
    wake = "x,y,z,u,v,w\n" + "".join(wake_rows())
    yield "field", "forward,left,up", "0,0,0", "m", "-160,0,0", wake
    yield "field", "", "", "", "", wake
    triangles = [[-2, -20, 0, -2, 20, 0, 4, 20, 1], [-2, -20, 0, 4, -20, -1, 4, 20, 1]]
    vertices = "".join(" vertex {} {} {}\n" * 3 for _ in triangles)
    yield "stl", f"solid\n{vertices.format(*triangles[0], *triangles[1])}endsolid\n"
    facets = b"".join(struct.pack("<12fH", 0, 0, 0, *corners, 0) for corners in triangles)
    yield "stl", bytes(80) + struct.pack("<I", 2) + facets
    yield "logs", "# Time\n1\t(1 2 3)\n2 4 5 6e3\n", "Snapped mesh : cells:1234 faces:5"


def safetensors(tensors, metadata):
    header, body = {"__metadata__": metadata}, b""
    for name, shape in tensors.items():
        data = struct.pack("<f", 0.5) * math.prod(shape)
        places = [len(body), len(body) + len(data)]
        header[name] = {"dtype": "F32", "shape": shape, "data_offsets": places}
        body += data
    text = json.dumps(header, separators=(",", ":")).encode()
    return struct.pack("<Q", len(text)) + text + body


def png(depth, colour, row, *extra):
    chunks = [(b"IHDR", struct.pack(">IIBBBBB", 2, 2, depth, colour, 0, 0, 0)), *extra]
    chunks += [(b"IDAT", zlib.compress(2 * (b"\0" + row), 0)), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        for kind, data in chunks
    )


def grey_jpeg(exif):
    """One block with nothing in it, so each Huffman table has one code."""
    table = b"\1" + bytes(16)
    segments = [(0xE1, b"Exif\0\0" + exif), (0xDB, b"\0" + 64 * b"\1"), (0xC4, b"\0" + table)]
    segments += [(0xC4, b"\x10" + table), (0xC0, struct.pack(">BHH4B", 8, 4, 8, 1, 1, 0x11, 0))]
    segments += [(0xDA, bytes([1, 1, 0, 0, 63, 0]))]
    body = b"".join(struct.pack(">BBH", 255, mark, len(data) + 2) + data for mark, data in segments)
    return b"\xff\xd8" + body + b"\x3f\xff\xd9"


def weights():
    net = "[net]\nwidth=32\nheight=32\nchannels=1\n"
    head = "[convolutional]\nfilters=6\nsize=1\nactivation=linear\n"
    head += "[yolo]\nmask=0\nanchors=8,8\nclasses=1\nnum=1\n"
    middle = "[convolutional]\nbatch_normalize=1\nfilters=4\nsize=3\npad=1\nactivation=leaky\n"
    middle += "[maxpool]\nsize=2\nstride=2\n[upsample]\nstride=2\n[shortcut]\nfrom=-3\n"
    yield "cfg", net + middle + "[route]\nlayers=-1,0\n" + head
    yield "darknet", net + head, struct.pack("<3IQ12f", 0, 2, 0, 0, *[0.5] * 12)
    checksum = zlib.crc32((net + head).encode() + struct.pack("<f", 0.5) * 12)
    metadata = {"format": "aerodock-detector", "version": "1", "cfg": net + head}
    metadata |= {"classes": "pad\n", "crc32": f"{checksum:08x}"}
    yield "detector", safetensors({"layer0.bias": [6], "layer0.weight": [6, 1, 1, 1]}, metadata)
    yield "tensors", safetensors({"a": [2, 3], "b": [], "c": [0]}, {"key": "value"})
    yield "policy", '{"__metadata__":{"format":"1"},"layer3.bias":{"shape":[6]}}'
    yield "policy", "{}", struct.pack("<BHf", 3, 0, 0.5)
    yield "checkpoint", '{"__metadata__":{"origin":"seed: 1\\n"},"points":{"dtype":"I32"}}'
    yield "checkpoint", "{}", struct.pack("<BHf", 0, 0, 0)
    turned = b"II*\0" + struct.pack("<IHHHIII", 8, 1, 0x112, 3, 1, 6, 0)
    yield "image", png(8, 6, bytes(range(8)), (b"eXIf", turned))
    yield "image", png(16, 0, bytes(range(4)))
    yield "image", grey_jpeg(turned)
    for name in ["gray", "bgr24", "yuyv422", "nv12"]:
        yield "raw", name, b"\3\3" + bytes(27)


def packet(message, extra, payload, signed=False):
    made = struct.pack("<7BHB", 0xFD, len(payload), signed, 0, 0, 1, 1, message, 0) + payload
    crc = 0xFFFF
    for byte in made[1:] + bytes([extra]):
        mixed = byte ^ crc & 255
        mixed = (mixed ^ mixed << 4) & 255
        crc = crc >> 8 ^ mixed << 8 ^ mixed << 3 ^ mixed >> 4
    made += struct.pack("<H", crc)
    if signed:
        made += b"\0" + 6 * b"\x7f"
        made += hashlib.sha256(bytes(32) + made).digest()[:6]
    return made


def line(system, message, form, *values, steps=0):
    """A script_line of fuzz_link.c, with a frame that shows the pad."""
    return bytes([system, message, steps, 5]) + struct.pack("<" + form, *values).ljust(28, b"\0")


def flight(is_px4, landed):
    def heartbeat(ours, steps):
        mode = ((6 if ours else 3) << 16) if is_px4 else (4 if ours else 5)
        return line(1, 0, "I5B", mode, 2, 12 if is_px4 else 3, 129, 4, 3, steps=steps)

    name = b"COM_OF_LOSS_T" if is_px4 else b"GUID_TIMEOUT"
    script = heartbeat(False, 0) + line(255, 1, "") + line(1, 22, "fHH16sB", 0.5, 0, 0, name, 9)
    script += line(1, 111, "qq", 10**9, 10**9 + 1) + line(0, 1, "4b", 2, -3, -60, 9)
    script += line(1, 30, "I6f", 0, 0.1, 0, 1, 0, 0, 0) + line(1, 32, "I6f", 0, 1, 2, -30, 3, 0, 0)
    for system, height_mm in [(1, 520000 if landed else 523000), (2, 520000)]:
        script += line(system, 33, "I4i3h", 0, 473977420, 85455940, height_mm, 0, 300, 0, 0)
    script += line(1, 83, "If", 0, 0.5) + line(1, 245, "BB", 0, 1 if landed else 2, steps=3)
    return script + heartbeat(True, 30) + line(0, 1, "4b", 0, 0, -50, 9, steps=10)


def link():
    for is_px4 in (True, False):
        for reader in ["landing", "take-off", "target"]:
            yield reader, flight(is_px4, reader == "take-off")
    stamp, beat = struct.pack(">Q", 17 * 10**14), struct.pack("<I5B", 0, 2, 12, 129, 4, 3)
    yield "tlog", stamp + packet(0, 50, beat) + stamp + packet(30, 39, bytes(28))
    yield "signed tlog", stamp + packet(0, 50, beat, signed=True)
    yield "key", "0123456789abcdef" * 4 + "  -\n"
    records = [struct.pack("<4sIqqHH5f", b"ADF1", k, 9, 5, 2, 2, 0, 0, -1, 1, 1) for k in (2, 1)]
    yield "feed", b"".join(records) + bytes(4)
    yield "servos", struct.pack("<HHI16H", 18458, 400, 1, *[1500] * 16)
    yield "controls", packet(93, 47, struct.pack("<QQ16fB", 1, 1, *[0.5] * 16, 128))
    for url in ["udp:14540", "TCP://localhost:5760", "serial:/dev/ttyAMA0:57600", "/dev/ttyUSB0"]:
        yield "url", url


# Each target's seeds, and the sources whose quoted words make its dictionary.
TARGETS = {
    "scenarios": (scenarios, "files/scenario_reader files/layer campaign/requirement"),
    "tables": (tables, "files/table* files/*units files/parts* files/stand* files/calibration*"),
    "fields": (fields, "files/table* files/units files/flow_* files/vtk_* files/stl design/axes"),
    "weights": (weights, "files/safetensors files/darknet* files/detector* files/policy_file"),
    "link": (link, "link/firmware link/link_url"),
}
EDGES = ["nan", "inf", "-0", "1e38", "1e308", "1e-45", "2147483647", "4294967296", "&a ", "*a"]


def dictionary(name, patterns):
    words = set(EDGES)
    for pattern in patterns.split():
        for source in ROOT.glob(f"src/{pattern}.c"):
            words |= set(re.findall(r'"([\w\[\]/%^:.-]{2,24})"', source.read_text(), re.A))
    if name == "scenarios":
        for row in re.findall(r"(?m)^\| `([\w.]+)` \| `(.*?)` \|", text_of("docs/settings.md")):
            words.add("\\x0a{}: {}\\x0a".format(*row))
    return "".join(f'"{word}"\n' for word in sorted(words) if len(word) < 64 and '"' not in word)


def main(folder):
    shutil.rmtree(folder, ignore_errors=True)
    for name, (seeds, patterns) in TARGETS.items():
        target = folder / f"fuzz_{name}"
        target.mkdir(parents=True)
        for number, (reader, *pieces) in enumerate(seeds()):
            body = b"\n====\n".join(p.encode() if isinstance(p, str) else p for p in pieces)
            (target / f"seed-{number}").write_bytes(reader.encode() + b"\n" + body)
        for finding in HERE.glob(f"findings/{name}-*"):
            shutil.copy(finding, target / f"finding-{finding.name}")
        target.with_suffix(".dict").write_text(dictionary(name, patterns))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
