import json
import math
import re
import struct
import zlib

import pytest

WIDTH, HEIGHT, FOCAL = 320, 240, 300
MATRIX = "300., 0., 159.5, 0., 300., 119.5, 0., 0., 1."
OPENCV_YAML = f"""%YAML:1.0
---
image_width: 320
image_height: 240
camera_matrix: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ {MATRIX} ]
distortion_coefficients: !!opencv-matrix
   rows: 1
   cols: 5
   dt: d
   data: [ 0., 0., 0., 0., 0. ]
"""
OPENCV_XML = f"""<?xml version="1.0"?>
<opencv_storage>
<cameraResolution>320 240</cameraResolution>
<cameraMatrix type_id="opencv-matrix"><rows>3</rows><cols>3</cols><dt>d</dt>
  <data>{MATRIX.replace(",", "")}</data></cameraMatrix>
<dist_coeffs type_id="opencv-matrix"><rows>1</rows><cols>5</cols><dt>d</dt>
  <data>0. 0. 0. 0. 0.</data></dist_coeffs>
</opencv_storage>
"""
ROS_MESSAGE = f"""height: 240
width: 320
distortion_model: "plumb_bob"
D: [0, 0, 0, 0, 0]
K: [{MATRIX}]
---
"""
SIZELESS = '{"mtx": [[300, 0, 159.5], [0, 300, 119.5], [0, 0, 1]], "dist": [[0, 0, 0, 0]]}'


def png(pixels, width=WIDTH, height=HEIGHT, depth=8, extra=()):
    stride = len(pixels) // height
    rows = b"".join(b"\0" + pixels[y * stride : (y + 1) * stride] for y in range(height))
    chunks = [b"IHDR" + struct.pack(">IIB4x", width, height, depth), *extra]
    chunks += [b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks
    )


class Printed:
    """Photographs the SVG that `pad` writes, with none of the program's own drawing code."""

    def __init__(self, svg):
        self.rectangles = [
            (*map(float, numbers), fill == "fff")
            for path, fill in re.findall(r'<path d="([^"]*)" fill="#(...)"', svg)
            for numbers in re.findall(r"M([-.\d]+) ([-.\d]+)h([.\d]+)v([.\d]+)", path)
        ]
        self.inner = float(re.findall(r"A([.\d]+)", svg)[2])

    def is_white(self, u, v):
        for left, top, width, height, white in reversed(self.rectangles):
            if left <= u < left + width and top <= v < top + height:
                return white
        return not self.inner <= math.hypot(u, v) < 1

    def photo(self, x, y, radius, heading):
        pixels = bytearray([200] * (WIDTH * HEIGHT))
        cos, sin = math.cos(heading) / radius, math.sin(heading) / radius
        for row in range(y - radius, y + radius):
            for column in range(x - radius, x + radius):
                spots = [(column + a - x, row + b - y) for a in (0.25, 0.75) for b in (0.25, 0.75)]
                white = sum(self.is_white(cos * a + sin * b, cos * b - sin * a) for a, b in spots)
                pixels[row * WIDTH + column] = 40 + 40 * white
        return bytes(pixels)


PHOTOS = []


@pytest.fixture
def photo(aerodock, tmp_path):
    """A 0.64 m pad 3.2 m away, 40 pixels right of the axis and 20 above, turned by 0.5 rad."""
    if not PHOTOS:
        aerodock("pad", "--out", "pad.svg")
        PHOTOS.append(Printed((tmp_path / "pad.svg").read_text()).photo(200, 100, 30, 0.5))
    (tmp_path / "pad.png").write_bytes(png(PHOTOS[0]))
    (tmp_path / "camera.yml").write_text(OPENCV_YAML)
    return PHOTOS[0]


def check_pad(frame, scale=1):
    (pad,) = frame["detections"]
    assert pad["class"] == 0
    assert pad["box_px"] == pytest.approx([170, 70, 60, 60], abs=1)
    assert pad["heading_rad"] == pytest.approx(0.5, abs=0.01)
    truth = [scale * 3.2 * each / FOCAL for each in (40, -20, FOCAL)]
    assert pad["position_m"] == pytest.approx(truth, rel=0.01)


@pytest.mark.parametrize(
    "calibration",
    [
        OPENCV_YAML,
        "\ufeff" + OPENCV_YAML.replace("\n", "\r\n"),
        OPENCV_XML,
        ROS_MESSAGE,
        SIZELESS,
        "{\n  // flags: +fix\n" + SIZELESS[1:],
    ],
    ids=["yaml", "windows", "xml", "ros", "json", "commented"],
)
def test_the_printed_pad_is_found_with_each_calibration_format(
    aerodock, tmp_path, photo, calibration
):
    (tmp_path / "lens").write_bytes(calibration.encode())
    (frame,) = aerodock.json("detect", "pad.png", "--camera", "lens")["frames"]
    assert frame["source"] == "pad.png"
    check_pad(frame)


def test_metres_need_a_calibration_and_follow_the_pads_size(aerodock, photo):
    assert "position_m" not in aerodock.json("detect", "pad.png")["frames"][0]["detections"][0]
    result = aerodock.json("detect", "pad.png", "--camera", "camera.yml", "--pad-size-m", "0.16")
    check_pad(result["frames"][0], scale=0.25)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (OPENCV_YAML.replace("[ 300.", "[ 21."), "focal lengths"),
        (OPENCV_YAML.replace("159.5", "640."), "principal point"),
        (OPENCV_YAML.replace("[ 0., 0.", "[ -3., 0."), "folds"),
        (OPENCV_YAML.replace("159.5", "159,5"), "expected 9 numbers"),
        (OPENCV_YAML.replace("159.5", ".Nan"), "expected a number"),
        (OPENCV_YAML.replace("320", "400"), "320x240, but the calibration is for 400x240"),
        (SIZELESS.replace("159.5", "319.5"), "resolution near 640x240"),
        (ROS_MESSAGE.replace("plumb_bob", "equidistant"), "equidistant"),
        (OPENCV_XML[:200], "invalid XML"),
        ("", "no camera_matrix"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_calibration_is_refused_with_its_cause(aerodock, tmp_path, photo, text, cause):
    (tmp_path / "lens").write_text(text)
    assert cause in aerodock.refuses("detect", "pad.png", "--camera", "lens")


def test_a_damaged_image_is_named_and_the_rest_of_its_folder_is_read(aerodock, tmp_path, photo):
    folder = tmp_path / "vol d'été"
    folder.mkdir()
    (folder / "10.PNG").write_bytes(png(photo))
    (folder / "9.png").write_bytes(png(photo)[:500])
    (folder / "._9.png").write_bytes(b"macOS")
    result = aerodock.json("detect", folder, "--camera", "camera.yml", status=2)
    damaged, whole = result["frames"]
    assert "9.png: damaged PNG" in damaged["error"]
    check_pad(whole)


def test_threads_change_neither_the_output_nor_its_order(aerodock, tmp_path, photo):
    (tmp_path / "many").mkdir()
    for number, data in enumerate([png(photo), b"not a picture", png(bytes(WIDTH * HEIGHT))] * 3):
        (tmp_path / "many" / f"{number}.png").write_bytes(data)
    inputs = ["pad.png", "many", "missing.png", "pad.png", "many", "--frames", "14"]
    one, three = (
        aerodock.json("detect", *inputs, "--out", "seen", "--force", "--threads", count, status=2)
        for count in ("1", "3")
    )
    assert three == one
    assert [len(frame["detections"]) for frame in one["frames"]] == [1, *[1, 0, 0] * 3, 0, 1, 1, 0]
    assert one["frames"][12]["annotated"] == "seen/000012-0.png"


def test_deep_and_turned_images_give_the_same_pad(aerodock, tmp_path, photo):
    twelve_bits = b"".join(struct.pack(">H", 16 * level) for level in photo)
    (tmp_path / "deep.png").write_bytes(png(twelve_bits, depth=16))
    sideways = b"".join(photo[x::WIDTH] for x in reversed(range(WIDTH)))
    exif = b"eXIfMM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, 6, 0, 0)
    (tmp_path / "turned.png").write_bytes(png(sideways, HEIGHT, WIDTH, extra=[exif]))
    deep, turned = aerodock.json("detect", "deep.png", "turned.png", "--camera", "camera.yml")[
        "frames"
    ]
    check_pad(deep)
    check_pad(turned)


def check_stream(frames):
    assert [frame["frame"] for frame in frames] == [0, 1, 2]
    check_pad(frames[0])
    check_pad(frames[1])
    assert [frame["detections"][0]["tracked"] for frame in frames[:2]] == [False, True]
    assert frames[2]["detections"] == []


def test_raw_frames_are_tracked_until_the_pad_goes(aerodock, tmp_path, photo):
    (tmp_path / "raw").write_bytes(2 * photo + bytes(len(photo)))
    with (tmp_path / "raw").open() as raw:
        printed = aerodock("detect", "-", "--camera", "camera.yml", "--lines", stdin=raw).stdout
    check_stream([json.loads(line) for line in printed.splitlines()])
    with (tmp_path / "raw").open() as raw:
        assert "into a frame" in aerodock.refuses("detect", "-", "--size", "321x240", stdin=raw)
    assert "--size" in aerodock.refuses("detect", "-", input="")


def test_a_video_is_tracked(aerodock, tmp_path, photo):
    frames = b"".join(b"FRAME\n" + each for each in (photo, photo, bytes(len(photo))))
    (tmp_path / "clip.y4m").write_bytes(b"YUV4MPEG2 W320 H240 F30:1 Cmono\n" + frames)
    (tmp_path / "clip.mp4").write_bytes(b"not a video")
    message = aerodock.refuses("detect", "clip.mp4")
    if "this build reads no video" in message:
        pytest.skip("built without FFmpeg's headers")
    assert "clip.mp4: not a PNG or JPEG image, nor a whole video" in message
    assert "V4L2" in aerodock.refuses("detect", "/dev/null")
    check_stream(aerodock.json("detect", "clip.y4m", "--camera", "camera.yml")["frames"])


def test_annotated_images_replace_nothing_unasked(aerodock, tmp_path, photo):
    result = aerodock.json("detect", "pad.png", "pad.png", "--out", "seen")
    first, second = (tmp_path / frame["annotated"] for frame in result["frames"])
    assert first != second
    data = first.read_bytes()
    assert struct.unpack(">IIBB", data[16:26]) == (WIDTH, HEIGHT, 8, 2)
    assert "--force" in aerodock.refuses("detect", "pad.png", "--out", "seen")


def test_the_pad_is_written_at_true_size(aerodock, tmp_path):
    assert "outer diameter" in aerodock("pad", "--out", "a.svg", "--pad-size-m", "0.5").stdout
    svg = (tmp_path / "a.svg").read_text()
    assert 'width="524mm" height="524mm" viewBox="0 0 524 524"' in svg
    assert "scale(250)" in svg
    aerodock("pad", "--out", "a.png", "--pad-size-m", "0.5")
    assert b"pHYs" + struct.pack(">IIB", 8192, 8192, 1) in (tmp_path / "a.png").read_bytes()
    assert aerodock.json("pad", "--out", "a.pdf", "--paper", "A4")["pages"] == 12
    pdf = (tmp_path / "a.pdf").read_bytes()
    for number, place in enumerate(re.findall(rb"(\d{10}) 00000 n", pdf), 1):
        assert pdf[int(place) :].startswith(b"%d 0 obj" % number)
    assert "--force" in aerodock.refuses("pad", "--out", "a.pdf")
    assert ".pdf, .svg or .png" in aerodock.refuses("pad", "--out", "a.doc")


def test_real_frames_without_the_pad_give_nothing(aerodock, test_data):
    folders = ["backgrounds-day", "backgrounds-thermal", "apriltag-photos"]
    frames = aerodock.json("detect", *(test_data / name for name in folders))["frames"]
    assert len(frames) > 50
    assert not [frame for frame in frames if frame["detections"]]


def test_a_real_jpeg_that_is_cut_short_is_refused(aerodock, tmp_path, test_data):
    whole = min((test_data / "backgrounds-day").glob("*.jpg")).read_bytes()
    (tmp_path / "cut.jpg").write_bytes(whole[: len(whole) // 2])
    assert "damaged JPEG" in aerodock.refuses("detect", "cut.jpg")


def test_real_calibrations(aerodock, tmp_path, test_data):
    (tmp_path / "dark.png").write_bytes(png(bytes(640 * 480), 640, 480))
    for path in (test_data / "calibration").iterdir():
        result = aerodock("detect", "dark.png", "--camera", path, status=2 * ("d435" in path.name))
        assert ("implausible" in result.stderr) == ("d435" in path.name)


def test_pasted_text_is_refused_with_its_cause(aerodock, tmp_path, photo):
    for text, cause in [
        (f"```yaml\n{ROS_MESSAGE}```", "remove the ```"),
        (ROS_MESSAGE.replace(" ", "\u00a0", 1), "no-break space"),
    ]:
        (tmp_path / "lens").write_text(text)
        assert cause in aerodock.refuses("detect", "pad.png", "--camera", "lens")


def test_finding_nothing_it_says_which_pad_it_knows(aerodock, tmp_path, photo):
    (tmp_path / "empty.png").write_bytes(png(bytes(WIDTH * HEIGHT)))
    assert "knows only the pad" in aerodock("detect", "empty.png").stderr
    assert aerodock("detect", "empty.png", "pad.png").stderr == ""
