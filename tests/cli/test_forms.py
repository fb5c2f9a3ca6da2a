"""Files as people type them: each gives the clean file's result, or a message with the cause."""

import pytest
from test_detect import png
from test_train_detector import SMALL_NETWORK, write_clip

PARTS = "name,mass (g),x (mm),y (mm),z (mm)\nframe,600,0,0,0\nbattery,400,100,20,-50\n"
READINGS = [(40, 612, 3390), (60, 1243, 4822), (80, 2071, 6235), (100, 3120, 7650)]
CLEAN_HEADER = "Throttle (%);Thrust (g);RPM"


@pytest.fixture
def saved(tmp_path):
    def save(text, name="f.csv"):
        (tmp_path / name).write_text(text)
        return name

    return save


def stand(header, row=lambda *cells: cells):
    return "\n".join([header, *(";".join(map(str, row(*cells))) for cells in READINGS)])


@pytest.mark.parametrize(
    "name", ["Total mass", "TOTAL WEIGHT (g)", "All-up weight", "Gesamt", "Take-off mass"]
)
def test_a_row_of_sums_is_no_part(aerodock, saved, name):
    assert aerodock.json("vehicle", saved(f"{PARTS}{name},1000,40,8,-20\n"))["mass_kg"] == 1


@pytest.mark.parametrize("name", ["Total station mount", "Totem mast", "Take-off"])
def test_a_name_that_only_begins_like_a_sum_is_a_part(aerodock, saved, name):
    assert aerodock.json("vehicle", saved(f"{PARTS}{name},500,40,8,-20\n"))["mass_kg"] == 1.5


def test_a_last_part_that_weighs_as_much_as_the_rest_gets_a_note(aerodock, saved):
    assert "if it is their sum" in aerodock("vehicle", saved(PARTS + "Yhteensä,1000,0,0,0")).stderr
    assert "if it is their sum" not in aerodock("vehicle", saved(PARTS + "gps,30,0,0,0")).stderr


def test_a_part_with_only_a_mass_is_no_label(aerodock, saved):
    table = saved("mass (g),name,x (mm),y (mm)\n600,frame,0,0\n400,battery,,\n")
    assert "f.csv:3: found '' under 'x (mm)'" in aerodock.refuses("vehicle", table)


@pytest.mark.parametrize(
    "text",
    [
        stand("Static thrust vs RPM\nMotor 4014, 24 V\n\n" + CLEAN_HEADER),
        stand("Thrust test; speed sweep\n" + CLEAN_HEADER),
        stand("Throttle;Thrust (g);RPM", lambda share, *rest: (f"{share},0 %", *rest)),
        stand("Throttle (%);Thrust in grams;Speed (min⁻¹)"),
        stand(CLEAN_HEADER + ";Kv (RPM/V)", lambda *row: (*row, 400)),
        stand(CLEAN_HEADER + ";Prop", lambda *row: (*row, "15x5" if row[0] == 40 else "-")),
        stand("Throttle;Thrust;Speed;Torque N-m\n%;g;rpm;Nm", lambda *row: (*row, row[1] / 5000)),
        stand("Throttle (%);Thrust (g);kRPM", lambda *row: (*row[:2], f"{row[2] / 1000:.4f}")),
    ],
)
def test_a_stand_log_gives_the_clean_ones_constants(aerodock, saved, text):
    clean = aerodock.json("vehicle", "--stand", saved(stand(CLEAN_HEADER)))
    got = aerodock.json("vehicle", "--stand", saved(text))
    for key in ("thrust_coefficient", "max_speed_radps"):
        assert got[key] == pytest.approx(clean[key], rel=1e-4)


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ("Thrust (g);Motor ERPM", "--poles"),
        ("Thrust (g);speed_erpm", "--poles"),
        ("Thrust (g);Electrical RPM", "--poles"),
        ("Thrust (g);RPM/100", "--unit speed="),
        ("Thrust (µN);RPM", "--unit thrust="),
    ],
)
def test_a_heading_that_scales_its_column_is_not_taken_as_plain(aerodock, saved, columns, cause):
    log = saved(stand(f"Throttle (%);{columns}"))
    assert cause in aerodock.refuses("vehicle", "--stand", log)


def test_a_makers_table_of_two_propellers_is_not_averaged(aerodock, saved):
    header = CLEAN_HEADER + ";Propeller"
    first = stand(header, lambda share, *rest: (share, *rest, "15x5" * (share == 40)))
    second = stand("", lambda share, thrust, speed: (share, thrust * 4 // 3, speed, "16x5.4"))
    aerodock("vehicle", "--stand", saved(first))
    refusal = aerodock.refuses("vehicle", "--stand", saved(first + second))
    assert "f.csv:6: the propeller changes from '15x5' to '16x5.4'" in refusal


def test_a_point_between_thousands_is_not_taken_as_a_decimal_one(aerodock, saved):
    scenario = saved("base: recovery-straight\nruns: 10.000\n", "s.yaml")
    assert "s.yaml:2: runs: expected a whole number" in aerodock.refuses("run", scenario)


@pytest.mark.parametrize("names", ["{0: a, 2: b}", "{0: a, 0: b}"])
def test_no_class_name_is_dropped(aerodock, saved, tmp_path, names):
    write_clip(tmp_path / "data", "clip", 2)
    saved(f"Names: {names}", "data/data.yaml")
    line = ["train-detector", "--data", "data", "--cfg", saved(SMALL_NETWORK), "--out", "model"]
    assert "has no class 1" in aerodock.refuses(*line)


def test_a_fisheye_calibration_is_not_taken_as_a_plain_one(aerodock, saved, tmp_path):
    (tmp_path / "a.png").write_bytes(png(bytes(64 * 48), 64, 48))
    text = "camera_model: fisheye\nK: [50, 0, 32, 0, 50, 24, 0, 0, 1]\nD: [0.01, 0.02, 0, 0]\n"
    assert "'fisheye'" in aerodock.refuses("detect", "a.png", "--camera", saved(text, "c.yaml"))
    aerodock("detect", "a.png", "--camera", saved(text + "distortion_model: plumb_bob\n", "c.yaml"))
