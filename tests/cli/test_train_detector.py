import json
import random
import struct
import zlib

import pytest

SIDE = 64
SMALL_NETWORK = (
    "[net]\nwidth=64\nheight=64\nchannels=3\n"
    + "".join(
        f"[convolutional]\nbatch_normalize=1\nfilters=16\nsize=3\nstride={stride}\npad=1\n"
        "activation=leaky\n"
        for stride in (2, 2, 2, 1)
    )
    + "[convolutional]\nfilters=6\nactivation=linear\n"
    + "[yolo]\nclasses=1\nanchors=14,14\nscale_x_y=2\n"
)
COLOURS = [b"\xf0\x30\x20", b"\x20\x60\xf0"]


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def write_example(image, labels):
    """Write a PNG of a red or a blue square on grey, and its label."""
    draw = random.Random(image.name)
    kind, size = draw.randrange(2), draw.randrange(14, 24)
    left, top = draw.randrange(SIDE - size), draw.randrange(SIDE - size)
    ground = bytes([draw.randrange(40, 200)] * 3)
    across = ground * left + COLOURS[kind] * size + ground * (SIDE - left - size)
    rows = [b"\0" + (across if top <= y < top + size else ground * SIDE) for y in range(SIDE)]
    for path in (image, labels):
        path.parent.mkdir(parents=True, exist_ok=True)
    image.write_bytes(
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIBBBBB", SIDE, SIDE, 8, 2, 0, 0, 0))
        + chunk(b"IDAT", zlib.compress(b"".join(rows)))
        + chunk(b"IEND", b"")
    )
    box = (left + size / 2, top + size / 2, size, size)
    labels.write_text(f"{kind} " + " ".join(str(each / SIDE) for each in box) + "\n")


def write_clip(folder, name, count):
    for i in range(count):
        write_example(folder / f"{name}{i}.png", folder / f"{name}{i}.txt")


@pytest.fixture
def data(tmp_path):
    (tmp_path / "small.cfg").write_text(SMALL_NETWORK)
    write_clip(tmp_path / "my pâd", "frame", 20)
    return tmp_path / "my pâd"


def command(data, *more, steps=1):
    options = ["--cfg", "small.cfg", "--out", "model", "--force", "--steps", steps, "--threads", 1]
    return ["train-detector", "--data", data, *options, *more]


@pytest.mark.slow
def test_it_learns_two_classes_that_differ_only_in_colour(aerodock, data):
    write_clip(data, "frame", 60)
    (data / "classes.txt").write_text("red\nblue\n")
    result = aerodock.json(*command(data, steps=500))
    assert (result["classes"], result["training_images"]) == (["red", "blue"], 48)
    assert result["scores"]["held_out"]["images"] == 12
    assert result["scores"]["held_out"]["ap50"] > 0.9


def test_training_on_renders_repeats_at_any_thread_count(aerodock, tmp_path):
    for threads in (1, 2):
        result = aerodock.json(
            "train-detector", "--out", threads, "--steps", 2, "--threads", threads
        )
    assert set(result["scores"]) == {"renders_day", "renders_night"}
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()


def test_it_replaces_weights_only_when_told_to(aerodock, tmp_path):
    (tmp_path / "model").write_text("precious")
    assert "--force" in aerodock.refuses("train-detector", "--out", "model")
    assert (tmp_path / "model").read_text() == "precious"


def test_whole_clips_are_held_out(aerodock, data):
    write_clip(data, "other-", 9)
    (data / "other-8.txt").unlink()
    result = aerodock.json(*command(data))
    assert (result["training_images"], result["unlabelled_images"]) == (20, 1)
    assert result["scores"]["held_out"]["images"] == 8


def test_a_holdout_inside_the_data_is_not_trained_on(aerodock, data):
    write_clip(data / "a", "x", 3)
    result = aerodock.json(*command(data, "--holdout", data / "a"))
    assert (result["training_images"], result["scores"]["held_out"]["images"]) == (20, 3)


@pytest.mark.parametrize("layout", ["{kind}/{part}", "{part}/{kind}"])
@pytest.mark.parametrize("names", ["[red, blue]", "{1: blue, 0: red}"])
def test_ultralytics_and_roboflow_layouts(aerodock, data, layout, names):
    root = data.parent / "set"
    for i, part in enumerate(["train"] * 5 + ["valid"] * 2):
        write_example(
            root / layout.format(kind="images", part=part) / f"{i}.PNG",
            root / layout.format(kind="labels", part=part) / f"{i}.txt",
        )
    (root / "data.yaml").write_text(f"nc: 2\nnames: {names}\n")
    result = aerodock.json(*command(root))
    assert (result["classes"], result["training_images"]) == (["red", "blue"], 5)


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff1\t0.5\t0.5\t0.25\t0.5\r\n\r\n".encode(),
        "1 0.5 0.5 0.25 0.5\n".encode("utf-16"),
        b"1;0,5;0,5;0,25;0,5",
        b"1.0, 0.5, 0.5, 2.5e-1, .5",
        b"1 0.375 0.25 0.625 0.25 0.5 0.75",
        b"1 0.5 0.5 0.25 0.5\n1 0.5 0.5 0.25 0.5\n",
    ],
)
def test_labels_as_tools_save_them_train_the_same_model(aerodock, data, saved):
    models = []
    for text in (b"1 0.5 0.5 0.25 0.5\n", saved):
        (data / "frame0.txt").write_bytes(text)
        aerodock(*command(data, steps=2))
        models.append((data.parent / "model").read_bytes())
    assert models[0] == models[1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0 320 240 50 50", "not pixels"),
        ("pad 0.5 0.5 0.1 0.1", "'pad' is not a number"),
        ("0 0.5 0.5 0.1", "4 numbers"),
        ("0 0.5 0.5 0.1 0.1 0.9", "6 numbers"),
        ("0 0.5 0.5 0 0.1", "covers none"),
        ("2 0.5 0.5 0.1 0.1", "from 0 to 1"),
    ],
)
def test_a_bad_label_is_refused_with_its_place(aerodock, data, text, cause):
    (data / "obj.names").write_text("red\nblue\n")
    (data / "frame19.txt").write_text(f"\n{text}\n")
    message = aerodock.refuses(*command(data))
    assert "frame19.txt:2" in message and cause in message
    assert not (data.parent / "model").exists()


def test_a_damaged_image_or_an_unlabelled_folder_is_refused(aerodock, data):
    (data / "frame19.png").write_bytes((data / "frame19.png").read_bytes()[:60])
    assert "frame19.png" in aerodock.refuses(*command(data))
    for path in data.glob("*.txt"):
        path.unlink()
    assert "no PNG or JPEG image with a .txt file" in aerodock.refuses(*command(data))


def test_outside_what_it_was_trained_on_it_says_so(aerodock, tmp_path, data):
    def outside(pixel, *options):
        header = chunk(b"IHDR", struct.pack(">IIBBBBB", SIDE, SIDE, 8, 2, 0, 0, 0))
        pixels = chunk(b"IDAT", zlib.compress((b"\0" + pixel * SIDE) * SIDE))
        (tmp_path / "f.png").write_bytes(
            b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")
        )
        result = aerodock("detect", "f.png", "f.png", "--model", "model", "--json", *options)
        said = json.loads(result.stdout)["frames"][1].get("outside_training", "")
        assert result.stderr.count(said) == 1 if said else not result.stderr
        return said

    train = ("train-detector", "--data", data, "--cfg", "net", "--steps", 1, "--out", "model")
    (tmp_path / "net").write_text(SMALL_NETWORK)
    aerodock(*train)
    assert outside(b"\x90\x70\x60") == ""
    assert "is grey" in outside(b"\x70\x70\x70")
    assert "much darker" in outside(b"\x09\x02\x02")
    for labels in [path.with_suffix(".txt") for path in data.rglob("*.png")]:
        labels.write_text("0 0.5 0.5 0.02 0.02")
    aerodock(*train, "--force")
    assert "much larger" in outside(b"\x90\x70\x60", "--threshold", 0.001)
