"""`vehicle`: mass properties, thrust-stand fits, balancing, and the scenario that results."""

import json
import math
import re
import xml.etree.ElementTree as ET

import pytest
from conftest import ROOT
from pytest import approx

PARTS = ROOT / "examples/parts"
THRUST, TORQUE, IDLE, FULL = 4e-6, 6e-8, 150, 1600
RPM = 30 / math.pi


@pytest.fixture
def write(tmp_path):
    def write_file(name, text):
        (tmp_path / name).write_text(text)
        return name

    return write_file


def log(header, row):
    """A stand's log, with `row` making the cells from throttle, speed, thrust and torque in SI."""
    lines = [header]
    for step in range(21):
        speed = IDLE + (FULL - IDLE) * step / 20 if step else 0
        cells = row(step / 20, speed, THRUST * speed**2, TORQUE * speed**2)
        lines.append(",".join(map(str, cells)))
    return "\n".join(lines) + "\n"


PLAIN = log("throttle,speed (rad/s),thrust (N),torque (Nm)", lambda *cells: cells)


def test_the_papers_quad_has_the_inertia_of_its_equations(aerodock, write):
    motor, r, h, d = 0.073, 0.014, 0.03, 0.22
    esc, a, b, d_esc = 0.03, 0.025, 0.057, 0.08
    hub, r_hub, h_hub = 0.43, 0.056, 0.043
    arm, r_arm, length = 0.045, 0.01, 0.19
    parts = f"""parts:
      motor: {{mass_kg: {motor}, ring: 4, x_m: {d}, z_m: {h / 2},
              diameter_m: {2 * r}, height_m: {h}}}
      esc: {{mass_kg: {esc}, ring: 4, x_m: {d_esc}, length_m: {b}, width_m: {a}}}
      hub: {{mass_kg: {hub}, diameter_m: {2 * r_hub}, height_m: {h_hub}}}
      arm: {{mass_kg: {arm}, ring: 4, x_m: {length / 2},
            diameter_m: {2 * r_arm}, length_m: {length}}}
    """
    found = aerodock.json("vehicle", write("quad.yaml", parts))
    mass, height = 4 * (motor + esc + arm) + hub, 2 * motor * h
    about_x = (
        motor * (r**2 + 4 * h**2 / 3 + 2 * d**2)
        + esc * (a**2 / 6 + b**2 / 6 + 2 * d_esc**2)
        + hub * (r_hub**2 / 4 + h_hub**2 / 12)
        + arm * (1.5 * r_arm**2 + 2 * length**2 / 3)
        - height**2 / mass  # the paper's axes are at the motors' base
    )
    about_z = (
        4 * motor * (r**2 / 2 + d**2)
        + 4 * esc * ((a**2 + b**2) / 12 + d_esc**2)
        + hub * r_hub**2 / 2
        + 4 * arm * (r_arm**2 / 4 + length**2 / 3)
    )
    assert found["mass_kg"] == approx(mass)
    assert found["centre_of_mass_m"] == approx([0, 0, height / mass])
    assert found["inertia_kgm2"] == approx([about_x, about_x, about_z], rel=1e-4)
    assert "thrust_coefficient" in found["unknown"]


@pytest.mark.parametrize(
    ("fields", "inertia", "xy"),
    [
        ("shape: sphere, diameter_m: 1", [0.1, 0.1, 0.1], 0),
        ("shape: tube, diameter_m: 2, length_m: 3", [1, 1.25, 1.25], 0),
        ("length_m: 6, yaw_deg: 45", [1.5, 1.5, 3], 1.5),
        ("inertia_kgm2: [1, 2, 2.5], bearing_deg: 90", [2, 1, 2.5], 0),
    ],
)
def test_one_part_has_its_own_inertia_anywhere(aerodock, write, fields, inertia, xy):
    found = aerodock.json(
        "vehicle", write("p.yaml", f"parts: {{p: {{mass_kg: 1, x_m: 2, {fields}}}}}")
    )
    assert found["inertia_kgm2"] == approx(inertia)
    assert found["products_of_inertia_kgm2"] == approx([0, 0, xy])


@pytest.mark.parametrize("count", [3, 4, 8, 12, 16])
def test_any_number_of_rotors(aerodock, write, count):
    parts = f"parts: {{p: {{mass_kg: 0.1, x_m: 1, ring: {count}, diameter_m: 0.6, spin: cw}}}}"
    found = aerodock.json("vehicle", write("p.yaml", parts))
    assert found["inertia_kgm2"] == approx([count * j for j in (0.0515, 0.0515, 0.103)])
    if 4 <= count <= 12:
        assert [r["spin"] for r in found["rotors"]] == ["clockwise", "anticlockwise"] * (count // 2)
    else:
        assert "rotors" in found["unknown"]


def test_a_spreadsheet_gives_the_same_vehicle(aerodock, write):
    rows = (PARTS / "hexacopter-parts.csv").read_text().replace(",", ";").replace("420", "420,0")
    saved = "\ufeffMy hexacopter\n\n" + rows + "Total;5000\n"
    found = aerodock.json("vehicle", write("pièces 1.csv", saved.replace("\n", "\r\n")))
    clean = aerodock.json("vehicle", PARTS / "hexacopter-parts.csv")
    assert found["mass_kg"] == approx(5)
    assert {**found, "notes": []} == clean


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("p.yaml", "parts:\n  a: {mass_g: 3}", "p.yaml:2: unknown key 'a.mass_g'; did you mean"),
        ("p.yaml", "parts:\n  a: {x_m: 1}", "p.yaml:2: a: expected a mass"),
        ("p.yaml", "parts:\n  a: {mass_kg: 1}\n  a: {mass_kg: 2}", "duplicate key"),
        ("p.yaml", "parts: {a: {mass_kg: 1}}", "give the parts sizes"),
        ("p.yaml", "parts: {a: {mass_kg: 1, diameter_m: 1, width_m: 1}}", "a cylinder takes"),
        ("p.yaml", "parts: {a: {mass_kg: 1, diameter_m: 1, shape: propeller}}", "takes a spin"),
        ("p.yaml", "parts: {a: {mass_kg: 1, ring: 2, travel_x_m: 1}}", "cannot travel"),
        ("p.yaml", "base: landing-slow", "This is a scenario"),
        ("p.csv", "name,mass,x (m),y (m)\na,1,0,0", "'mass' needs its unit"),
        ("p.csv", "name,mass_g,x_m,y_m\na,,0,0", "p.csv:2: found '' under 'mass_g'"),
        ("p.csv", "name;mass_g;x_m;y_m\na;1.750;0;0", "p.csv:2: a number's point may be"),
        ("p.csv", "name,mass_g,x_m,y_m,qty\na,1,0,0,4", "does not say where each one is"),
        ("p.csv", "name,mass_g,x_m,y_m\n" + "a,1,0,0\n" * 257, "limit of 256 parts"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_list_is_refused(aerodock, write, name, text, expected):
    assert expected in aerodock.refuses("vehicle", write(name, text))


def test_a_vehicle_that_cannot_hover_is_refused(aerodock, write, tmp_path):
    heavy = (PARTS / "quad-250g.yaml").read_text().replace("0.095", "0.95")
    assert "cannot hover" in aerodock.refuses("vehicle", write("p.yaml", heavy), "--out", "out")
    assert not (tmp_path / "out").exists()


def test_the_real_log(aerodock, test_data):
    found = aerodock.json("vehicle", "--stand", test_data / "thrust-stand/rcbenchmark_log.csv")
    assert found["thrust_coefficient"] == approx(4.42e-6, rel=0.03)
    assert found["stand"]["throttle"] is None  # its column is empty


STANDS = {
    "rcbenchmark": (
        "Time (s),ESC signal (µs),Torque (N·m),Thrust (kgf),Motor Electrical Speed (RPM),"
        "Motor Optical Speed (RPM),Overall Efficiency (kgf/W)",
        lambda u, w, t, q: (u, 1000 + 1000 * u, -q, t / 9.80665, w * RPM, 0, 1),
        [],
    ),
    "tyto": (
        "Powertrain 1 - ESC throttle (μs),Powertrain 1 - force Fz (thrust) (N),"
        "Powertrain 1 - torque MZ (torque) (N⋅m),Powertrain 1 - rotation speed (rpm)",
        lambda u, w, t, q: (1100 + 800 * u, 0.3 - t, q + 0.01, w * RPM),
        ["--throttle-range", "1100,1900"],
    ),
    "datasheet": (
        "Throttle,Thrust (oz),Torque (ozf·in),RPM",
        lambda u, w, t, q: (f"{100 * u:.0f}%", t / 0.2780139, q / 0.00706155, w * RPM),
        [],
    ),
    "telemetry": (
        "Throttle %,Zug,Torque (mNm),eRPM",
        lambda u, w, t, q: (100 * u, t / 9.80665e-3 / 1.225, q * 1000 / 1.225, 7 * w * RPM),
        ["--column", "thrust=zug", "--unit", "thrust=g", "--poles", 14, "--air-density", 1],
    ),
}


@pytest.mark.parametrize("stand", STANDS)
def test_each_stand_gives_the_true_constants(aerodock, write, stand):
    header, row, options = STANDS[stand]
    found = aerodock.json("vehicle", "--stand", write("log.csv", log(header, row)), *options)
    keys = ["thrust_coefficient", "torque_coefficient", "idle_speed_radps", "max_speed_radps"]
    assert [found[key] for key in keys] == approx([THRUST, TORQUE, IDLE, FULL], rel=1e-4)
    assert found["torque_per_thrust_m"] == approx(TORQUE / THRUST, rel=1e-4)


def test_wild_readings_are_left_out(aerodock, write):
    wild = PLAIN + "0.5,30000,3,0.05\n0.9,0,8,0.1\n0.2,440,90,0.0116\n"
    found = aerodock.json("vehicle", "--stand", write("log.csv", wild))
    assert found["thrust_coefficient"] == approx(THRUST, rel=1e-4)
    assert found["max_speed_radps"] == approx(FULL, rel=1e-4)
    assert found["stand"]["thrust"]["left_out"] == 2


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        ("thrust,rpm", lambda u, w, t, q: (t, w), "--unit thrust="),
        ("thrust (N),erpm", lambda u, w, t, q: (t, w), "--poles"),
        ("thrust (N),rpm", lambda u, w, t, q: (t, 0), "no column holds a speed"),
        ("thrust (N),rpm", lambda u, w, t, q: (w and 1 / w, w), "does not grow with the square"),
        ("Thrust A (N),Thrust B (N),rpm", lambda u, w, t, q: (t, t, w), "--column 'thrust="),
        ("dshot,thrust (N),rpm", lambda u, w, t, q: (2047 * u, t, w), "--throttle-range"),
        ("volts,amps", lambda u, w, t, q: (t, w), "no header row with a thrust"),
        (
            "thrust (N),Electrical Speed (RPM),Optical Speed (RPM)",
            lambda u, w, t, q: (t, 2 * w, w),
            "may be the speed",
        ),
    ],
)
def test_a_doubtful_log_is_refused(aerodock, write, header, row, expected):
    assert expected in aerodock.refuses("vehicle", "--stand", write("log.csv", log(header, row)))


def test_the_stand_replaces_stated_constants_and_is_plotted(aerodock, write, tmp_path):
    arguments = [
        "vehicle",
        write("p.yaml", "carrier: {thrust_coefficient: 1, spread: {mass: 0.1}}"),
    ]
    arguments += ["--stand", write("log.csv", PLAIN), "--out", "out"]
    assert "taken from the stand" in aerodock(*arguments).stderr
    scenario = (tmp_path / "out/scenario.yaml").read_text()
    assert "carrier:\n  thrust_coefficient: 4e-06\n  spread.mass: 0.1\n" in scenario
    assert json.loads((tmp_path / "out/vehicle.json").read_text())["role"] == "carrier"
    drawing = ET.parse(tmp_path / "out/stand.svg").getroot()
    assert len(drawing.findall("{*}polyline")) == 3
    assert len(drawing.findall("{*}circle")) == 60
    assert "--force" in aerodock.refuses(*arguments)
    aerodock(*arguments, "--force")


BODY = "parts:\n  body: {mass_kg: 1, x_m: 0.02, y_m: -0.01, diameter_m: 0.02, height_m: 0.02}\n"


@pytest.mark.parametrize(
    ("battery", "place"),
    [
        ("x_m: 0, z_m: 0.1, travel_x_m: 0.1, travel_y_m: 0.1", [-0.04, 0.02, 0.1]),
        ("x_m: 0, z_m: 0.1, travel_x_m: 0.01", [-0.01, 0, 0.1]),
        ("x_m: 0.1, y_m: -0.01, travel_x_m: 0.08", [0.04, -0.01, 0]),
    ],
    ids=["centres", "keeps to its travel", "stops at another part"],
)
def test_balance(aerodock, write, battery, place):
    parts = BODY + f"  battery: {{mass_kg: 0.5, shape: sphere, diameter_m: 0.02, {battery}}}"
    found = aerodock.json("vehicle", write("p.yaml", parts), "--balance")
    assert found["balance"]["parts"][0]["to_m"] == approx(place, abs=1e-4)


def test_balance_shares_the_move_among_many_parts(aerodock, write):
    part = "  p{}: {{mass_kg: 0.1, travel_x_m: 0.1, travel_y_m: 0.1}}\n"
    parts = BODY + "".join(map(part.format, range(10)))
    found = aerodock.json("vehicle", write("p.yaml", parts), "--balance")
    assert found["centre_of_mass_m"] == approx([0, 0, 0], abs=1e-5)
    for moved in found["balance"]["parts"]:
        assert moved["to_m"] == approx([-0.02, 0.01, 0], abs=1e-3)


@pytest.mark.parametrize("name", ["quad-250g", "hexacopter-5kg"])
def test_an_example_is_current_and_lands(aerodock, tmp_path, name):
    assert aerodock.json("vehicle", PARTS / f"{name}.yaml", "--out", "out")["unknown"] == []
    scenario = tmp_path / "out/scenario.yaml"
    assert (ROOT / f"examples/{name}.yaml").read_text().endswith(scenario.read_text())
    assert aerodock.json("run", scenario, "--runs", 200)["success_rate"] >= 0.99


def test_the_manuals_example_runs(aerodock, write):
    page = (ROOT / "docs/vehicle.md").read_text()
    write("log.csv", PLAIN)
    parts = write("p.yaml", re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1])
    found = aerodock.json("vehicle", parts, "--balance")
    assert found["centre_of_mass_m"][0] == approx(0, abs=1e-5)
    assert found["thrust_to_weight"] == approx(4 * THRUST * FULL**2 / (1.28 * 9.81), rel=1e-3)
