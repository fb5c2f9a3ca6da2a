"""Exported models give our own outputs: ONNX in ONNX Runtime, and C through the flight library."""

import json
import struct
import subprocess

import numpy as np
import onnx
import onnxruntime
import pytest
from conftest import PROGRAM, ROOT

TOLERANCE = 1e-5
POLICY = ROOT / "models/recovery-policy.safetensors"
# Every kind of layer and activation, with groups, uneven padding and a route of three.
EVERY_LAYER = """[net]
width=48
height=32
channels=3
[convolutional]
batch_normalize=1
filters=8
size=3
pad=1
activation=leaky
[maxpool]
size=2
stride=2
[convolutional]
filters=8
groups=4
size=3
pad=1
activation=relu
[shortcut]
from=-2
activation=linear
[maxpool]
size=2
stride=1
[maxpool]
size=5
stride=2
[dropout]
[upsample]
stride=2
[route]
layers=-1,-4,-6
[convolutional]
filters=14
activation=linear
[yolo]
classes=2
anchors=5,9,20,12
scale_x_y=1.5
"""
EVERY_LAYER_PARAMETERS = (4 * 8 + 8 * 3 * 9) + (8 + 8 * 2 * 9) + (14 + 14 * 24)


def reference(*arguments, given):
    program = PROGRAM.parent / "tests/embedded/reference"
    output = subprocess.check_output([program, *map(str, arguments)], input=given.tobytes())
    return np.frombuffer(output, np.float32)


def open_model(path):
    onnx.checker.check_model(path, full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


def assert_close(name, theirs, ours):
    """Relative to the largest of our values, because raw outputs pass through zero."""
    assert theirs.shape == ours.shape
    error = np.abs(theirs - ours).max() / np.abs(ours).max()
    print(f"{name}: {error:.1e}")
    assert error < TOLERANCE


def docking_states():
    """From millimetres to kilometres, and on the mirror's plane with either zero."""
    random = np.random.default_rng(1)
    sizes = 10 ** random.uniform([-3] * 6, [3.3] * 3 + [1.7] * 3, (2000, 6))
    states = (sizes * random.choice([-1, 1], sizes.shape)).astype(np.float32)
    states[:20, 1] = 0.0
    states[20:40, 1] = -0.0
    states[40] = 0
    return states


def two_gain_policy(folder):
    """The shipped policy, cut down to the paper's two actions."""
    content = POLICY.read_bytes()
    (length,) = struct.unpack_from("<Q", content)
    header, data = json.loads(content[8 : 8 + length]), b""
    for name, entry in header.items():
        if name == "__metadata__":
            entry.pop("crc32", None)
            continue
        start, end = entry["data_offsets"]
        if name.startswith("layer3"):
            end = start + (end - start) // entry["shape"][0] * 2
            entry["shape"][0] = 2
        entry["data_offsets"] = [len(data), len(data) + end - start]
        data += content[8 + length + start : 8 + length + end]
    text = json.dumps(header).encode()
    path = folder / "två vinster.safetensors"
    path.write_bytes(struct.pack("<Q", len(text)) + text + data)
    return path


@pytest.mark.parametrize("action_count", [6, 2])
def test_a_policy_matches_in_onnx_runtime(aerodock, tmp_path, action_count):
    path = two_gain_policy(tmp_path) if action_count == 2 else ""
    aerodock("export", path or "shipped-policy", "--format", "onnx", "--out", "p.onnx")
    states = docking_states()
    gains, actions = open_model(tmp_path / "p.onnx").run(["gains", "actions"], {"state": states})
    ours = reference("policy", path, given=states).reshape(-1, 12)
    assert_close("actions", actions, ours[:, :action_count])
    assert_close("attraction", gains[:, :3], ours[:, 6:9])
    assert_close("repulsion", gains[:, 3:], ours[:, 9:])


def test_a_policy_as_c_gives_our_bits(aerodock, tmp_path):
    aerodock("export", POLICY, "--format", "c", "--out", "policy.c", "--name", "mine")
    (tmp_path / "main.c").write_text("""
        #include <aerodock/flight.h>
        #include <stdio.h>
        extern const ad_flight_data mine;
        int main(void) {
            ad_flight_docking_error error;
            ad_flight_gains gains;
            ad_flight_data later = mine;
            later.format++;
            while (fread(&error, sizeof error, 1, stdin)) {
                if (!ad_flight_policy_gains(&mine, &error, &gains)) return 1;
                fwrite(&gains, sizeof(float), 6, stdout);
            }
            return ad_flight_policy_gains(&later, &error, &gains);
        }""")
    flags = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Werror"]
    library = ["-I", ROOT / "include", PROGRAM.parent / "firmware/libaerodock_flight.a"]
    subprocess.run(["cc", *flags, "main.c", "policy.c", *library], cwd=tmp_path, check=True)
    states = docking_states()
    gains = subprocess.check_output(tmp_path / "a.out", input=states.tobytes())
    assert gains == reference("policy", "", given=states).reshape(-1, 12)[:, 6:].tobytes()


def check_detector(exported, weights="", cfg=""):
    session = open_model(exported)
    _, channels, height, width = session.get_inputs()[0].shape
    pixels = np.random.default_rng(2).integers(0, 256, (height, width, channels), np.uint8)
    image = pixels.transpose(2, 0, 1).astype(np.float32) / 255
    *heads, boxes, scores = session.run(None, {"image": np.stack([1 - image, image])})
    rest = reference("detector", weights, cfg, width, height, given=pixels)
    our_boxes, our_scores = [], []
    for head in heads:
        slots = head[1].size // (5 + scores.shape[2])
        logits, corners, rest = np.split(rest, [head[1].size, head[1].size + 4 * slots])
        assert_close("logits", head[1].transpose(1, 2, 0).ravel(), logits)
        corner, size = np.hsplit(corners.reshape(slots, 4), 2)
        our_boxes.append(np.hstack([corner + size / 2, size]))
        chances = 1 / (1 + np.exp(-logits.reshape(slots, -1).astype(float)))
        our_scores.append(chances[:, 4:5] * chances[:, 5:])
    assert rest.size == 0
    np.testing.assert_allclose(boxes[1], np.vstack(our_boxes), rtol=1e-4, atol=1e-3)
    np.testing.assert_allclose(scores[1], np.vstack(our_scores), rtol=1e-3, atol=1e-6)
    return session


@pytest.mark.parametrize("size", [[], ["--width", 448, "--height", 192]])
def test_the_shipped_detector_matches_in_onnx_runtime(aerodock, tmp_path, size):
    aerodock("export", "shipped-detector", "--out", "d.onnx", *size)
    session = check_detector(tmp_path / "d.onnx")
    assert not size or session.get_inputs()[0].shape[2:] == [192, 448]
    aerodock("export", ROOT / "models/detector.safetensors", "--out", "file.onnx", *size)
    assert (tmp_path / "file.onnx").read_bytes() == (tmp_path / "d.onnx").read_bytes()


def test_every_darknet_layer_matches_in_onnx_runtime(aerodock, tmp_path):
    parameters = np.random.default_rng(3).normal(0, 0.3, EVERY_LAYER_PARAMETERS).astype("<f4")
    parameters[24:32] = 0.5 + parameters[24:32] ** 2  # the variances
    weights, cfg = tmp_path / "net.weights", tmp_path / "net.cfg"
    weights.write_bytes(struct.pack("<3iq", 0, 2, 0, 0) + parameters.tobytes())
    cfg.write_text(EVERY_LAYER)
    (tmp_path / "names").write_text('plate "A"\ndrône\n', encoding="utf-8")
    assert "--cfg" in aerodock.refuses("export", weights, "--out", "d.onnx")
    aerodock("export", weights, "--cfg", cfg, "--names", "names", "--out", "d.onnx")
    facts = check_detector(tmp_path / "d.onnx", weights, cfg).get_modelmeta().custom_metadata_map
    assert json.loads(facts["classes"]) == ['plate "A"', "drône"]


def test_a_published_darknet_model_matches_in_onnx_runtime(aerodock, tmp_path, test_data):
    weights = test_data / "yolo-fastest/yolo-fastest-1.1.weights"
    cfg = weights.with_suffix(".cfg")
    aerodock("export", weights, "--cfg", cfg, "--format", "onnx", "--out", "d.onnx")
    check_detector(tmp_path / "d.onnx", weights, cfg)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("shipped-policy", "--out"),
        ("shipped-policy --out p.txt", "--format c or"),
        ("shipped-policy --format tflite --out p", "expected c or onnx"),
        ("shipped-policy --out p.c --name 2fast", "--name"),
        ("shipped-policy --out p.onnx --width 64", "for a detector"),
        ("shipped-detector --out d.c", "only as onnx"),
        ("shipped-detector --out d.onnx --width 100", "cannot take 100x"),
        ("policy --out p.c", "shipped-policy"),
        ("cut.safetensors --out p.c", "cut.safetensors"),
    ],
)
def test_bad_requests_write_nothing(aerodock, tmp_path, arguments, message):
    (tmp_path / "cut.safetensors").write_bytes(POLICY.read_bytes()[:5000])
    assert message in aerodock.refuses("export", *arguments.split())
    assert [path.name for path in tmp_path.iterdir()] == ["cut.safetensors"]


def test_a_file_is_replaced_only_when_told(aerodock, tmp_path):
    (tmp_path / "p.c").write_text("mine")
    assert "--force" in aerodock.refuses("export", "shipped-policy", "--out", "p.c")
    assert (tmp_path / "p.c").read_text() == "mine"
    written = aerodock.json("export", "shipped-policy", "--out", "p.c", "--force")
    assert written.pop("format") == 1
    assert written == {"file": "p.c", "kind": "policy", "language": "c", "name": "recovery_policy"}
