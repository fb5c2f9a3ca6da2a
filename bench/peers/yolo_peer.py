"""A Darknet network in ONNX Runtime.

make CFG DIR     write random weights, in Darknet's format and as ONNX, and an image
time DIR         frames per second, for each line read
compare DIR      how far the logits in DIR/logits are from ONNX Runtime's
"""

import importlib
import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

# By name, because the environment that checks types has none of them.
np, onnx, onnxruntime = map(importlib.import_module, ("numpy", "onnx", "onnxruntime"))
helper, numpy_helper = onnx.helper, onnx.numpy_helper

FRAMES_PER_ROUND = 10


def read_cfg(path: Path) -> list[dict[str, str]]:
    sections: list[dict[str, str]] = []
    for line in path.read_text().replace(" ", "").splitlines():
        if line.startswith("["):
            sections.append({"kind": line.strip("[]")})
        elif "=" in line and not line.startswith("#"):
            key, value = line.split("=")
            sections[-1][key] = value
    return sections


class Builder:
    """Draws each layer's weights, and adds it to an ONNX graph. Outputs are named by layer."""

    def __init__(self) -> None:
        self.random = np.random.default_rng(1)
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self.darknet = [np.array([0, 2, 0, 0, 0], np.int32).tobytes()]

    def constant(self, values: Any) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(values, np.float32), name))
        return name

    def parameter(self, low: float, high: float, *shape: int) -> str:
        values = self.random.uniform(low, high, shape).astype(np.float32)
        self.darknet.append(values.tobytes())
        return self.constant(values)

    def add(self, operator: str, *inputs: str, **options: Any) -> str:
        name = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **options))
        return name

    def convolution(self, layer: dict[str, str], source: str, channels: int) -> str:
        filters, size = int(layer["filters"]), int(layer["size"])
        window = {"pads": [size // 2] * 4, "strides": [int(layer["stride"])] * 2}
        reach = (3 / (channels * size * size)) ** 0.5
        if "batch_normalize" not in layer:
            bias = self.parameter(-5, -3, filters)  # few boxes, as from trained weights
            weights = self.parameter(-reach, reach, filters, channels, size, size)
            return self.add("Conv", source, weights, bias, **window)
        ranges = [(-0.1, 0.1), (0.9, 1.3), (-0.1, 0.1), (0.7, 1.3)]
        bias, scale, mean, variance = (self.parameter(*each, filters) for each in ranges)
        weights = self.parameter(-reach, reach, filters, channels, size, size)
        sums = self.add("Conv", source, weights, **window)
        normal = self.add("BatchNormalization", sums, scale, bias, mean, variance, epsilon=1e-6)
        return self.add("LeakyRelu", normal, alpha=0.1)

    def network(self, layers: list[dict[str, str]]) -> list[str]:
        """Return the names of the YOLO layers' logits."""
        made: list[tuple[str, int]] = []
        name, channels = "image", 3
        for layer in layers:
            if layer["kind"] == "convolutional":
                name, channels = self.convolution(layer, name, channels), int(layer["filters"])
            elif layer["kind"] == "maxpool":
                size, stride = int(layer["size"]), int(layer["stride"])
                pads = [(size - stride) // 2] * 2 + [(size - stride + 1) // 2] * 2
                name = self.add(
                    "MaxPool", name, kernel_shape=[size] * 2, strides=[stride] * 2, pads=pads
                )
            elif layer["kind"] == "upsample":
                name = self.add("Resize", name, "", self.constant([1, 1, 2, 2]), mode="nearest")
            elif layer["kind"] == "shortcut":
                name = self.add("Add", name, made[int(layer["from"])][0])
            elif layer["kind"] == "route":
                names, counts = zip(
                    *(made[int(i)] for i in layer["layers"].split(",")), strict=True
                )
                name = self.add("Concat", *names, axis=1) if len(names) > 1 else names[0]
                channels = sum(counts)
            made.append((name, channels))
        return [made[i][0] for i, layer in enumerate(layers) if layer["kind"] == "yolo"]


def make(cfg: Path, folder: Path) -> None:
    net, *layers = read_cfg(cfg)
    height, width = int(net["height"]), int(net["width"])
    builder = Builder()
    logits = builder.network(layers)
    graph = helper.make_graph(
        builder.nodes,
        cfg.stem,
        [helper.make_tensor_value_info("image", onnx.TensorProto.FLOAT, [1, 3, height, width])],
        [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in logits],
        builder.constants,
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.save(model, folder / "net.onnx")
    (folder / "net.weights").write_bytes(b"".join(builder.darknet))
    builder.random.integers(0, 256, (height, width, 3), np.uint8).tofile(folder / "pixels")


def open_session(folder: Path) -> tuple[Any, dict[str, Any]]:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(folder / "net.onnx", options, ["CPUExecutionProvider"])
    pixels = np.fromfile(folder / "pixels", np.uint8).reshape(*session.get_inputs()[0].shape[2:], 3)
    return session, {
        "image": np.ascontiguousarray(pixels.transpose(2, 0, 1)[None] / np.float32(255))
    }


def time_rounds(folder: Path) -> None:
    session, feed = open_session(folder)
    for _ in sys.stdin:
        start = time.perf_counter()
        for _ in range(FRAMES_PER_ROUND):
            session.run(None, feed)
        rate = FRAMES_PER_ROUND / (time.perf_counter() - start)
        print(json.dumps({"frames_per_s": rate}), flush=True)


def compare(folder: Path) -> None:
    session, feed = open_session(folder)
    theirs = np.concatenate(
        [each[0].transpose(1, 2, 0).ravel() for each in session.run(None, feed)]
    )
    ours = np.fromfile(folder / "logits", np.float32)
    print(json.dumps({"error": float(np.linalg.norm(ours - theirs) / np.linalg.norm(theirs))}))


if __name__ == "__main__":
    jobs: dict[str, Callable[..., None]] = {"make": make, "time": time_rounds, "compare": compare}
    jobs[sys.argv[1]](*map(Path, sys.argv[2:]))
