import csv
import itertools
import math
from xml.etree import ElementTree

import pytest


def sets(**settings):
    pairs = (("--set", f"{key.replace('__', '.')}={value}") for key, value in settings.items())
    return list(itertools.chain.from_iterable(pairs))


def heights_at(outline, x):
    """Return the heights at which the outline crosses this x, from the lowest."""
    return sorted(
        z0 + (x - x0) * (z1 - z0) / (x1 - x0)
        for (x0, z0), (x1, z1) in itertools.pairwise(outline)
        if (x0 <= x) != (x1 <= x)
    )


def encloses(outline, x, z):
    return sum(height < z for height in heights_at(outline, x)) % 2 == 1


def write_vortex_pair(path, circulation):
    """Write two endless vortices 30 m apart behind the wing, as a disturbance on a grid."""
    with path.open("w") as file:
        file.write("x,y,z,u,v,w\n")
        for x, y, z in itertools.product(range(-120, 41, 8), range(-44, 45, 2), range(-36, 37, 2)):
            v = w = 0.0
            for side in (-1, 1):
                squared = (y - 15 * side) ** 2 + z * z
                strength = side * circulation / (4 * math.pi) * (1 - x / math.hypot(x, 10))
                v -= strength * z / (squared + 4)
                w += strength * (y - 15 * side) / (squared + 4)
            file.write(f"{x},{y},{z},-161,{v:.4f},{w:.4f}\n")


def test_the_computed_hazard_has_an_open_tail_and_a_cable_that_just_clears_it(aerodock):
    hazard = aerodock.json("hazard", "recovery-towed")
    assert hazard["circulation_m2ps"] == pytest.approx(190.9, abs=0.1)
    assert hazard["open_tail"]
    assert hazard["outline_m"][0] == hazard["outline_m"][-1]
    assert min(x for x, _ in hazard["outline_m"]) == -1000
    x, _, z = hazard["drogue_m"]
    assert heights_at(hazard["outline_m"], x)[0] - z == pytest.approx(5, abs=0.02)
    assert 0.3 < hazard["drogue_swing_m"][2] < 3
    shorter = sets(cable__length_m=hazard["cable"]["length_m"] - 0.5)
    assert aerodock.json("hazard", "recovery-towed", *shorter)["drogue_clearance_m"] < 5


def test_a_scenario_computes_its_hazard_by_default_and_places_the_drogue_by_eq_6(aerodock):
    (aerodock.folder / "mine.yaml").write_text("mission: recovery\ncarrier: {span_m: 20}\n")
    hazard = aerodock.json("hazard", "mine.yaml")
    x, _, z = hazard["drogue_m"]
    drag = 0.5 * 0.6601 * 161**2 * 0.8 * math.pi * 0.305**2
    assert z / x == pytest.approx(29.5 * 9.80665 / drag, rel=1e-3)
    assert heights_at(hazard["outline_m"], x / 1.3)[0] == pytest.approx(z / 1.3, abs=0.01)


def test_the_papers_outline_is_closed_and_only_for_its_carrier(aerodock):
    hazard = aerodock.json("hazard", "recovery-straight")
    assert not hazard["open_tail"]
    assert hazard["drogue_m"] == [-15, 0, -15]
    assert hazard["drogue_clearance_m"] == pytest.approx(4.65, abs=0.02)
    assert "hazard.model" in aerodock.refuses("hazard", "recovery-wide", *sets(carrier__span_m=20))


def test_a_field_gives_a_scenario_that_flies_with_its_boundary(aerodock):
    write_vortex_pair(aerodock.folder / "pair.csv", 300)
    result = aerodock("hazard", "recovery-straight", "--field", "pair.csv", "--out", "wake")
    assert "of the carrier's weight" in result.stderr
    ElementTree.parse(aerodock.folder / "wake" / "hazard.svg")
    fitted = aerodock.json("hazard", "recovery-straight", "--field", "pair.csv")
    assert fitted["circulation_m2ps"] == pytest.approx(300, rel=0.03)
    assert aerodock.json("hazard", "wake/scenario.yaml")["outline_m"] == fitted["outline_m"]

    # 23 m under the wing is clear of the scenario's own wake, and inside the field's.
    x, _, z = fitted["drogue_m"]
    start = sets(start__offset_m=[x + 100, 0, z + 23], start__offset_spread_m=[0, 0, 0])
    flown = aerodock.json("run", "wake/scenario.yaml", "--runs", 1, *start)
    assert (flown["outcomes"]["breach"], flown["steps"]) == (1, 0)
    assert "fitted for" in aerodock.refuses(
        "run", "wake/scenario.yaml", *sets(carrier__mass_kg=9e4)
    )


def test_a_hole_in_the_wake_is_not_taken_for_a_weak_wake(aerodock):
    whole, holed = aerodock.folder / "whole.csv", aerodock.folder / "holed.csv"
    write_vortex_pair(whole, 191)
    header, *rows = whole.read_text().splitlines()

    def is_lost(x, _y, _z, _u, v, w):
        return x < -30 and math.hypot(v, w) > 1.5

    kept = [row for row in rows if not is_lost(*map(float, row.split(",")))]
    holed.write_text("\n".join([header, *kept]))
    expected = aerodock.json("hazard", "recovery-towed", "--field", whole)
    found = aerodock.json("hazard", "recovery-towed", "--field", holed)
    assert found["circulation_m2ps"] == pytest.approx(191, rel=0.03)
    assert found["drogue_m"] == pytest.approx(expected["drogue_m"], rel=0.05)


def test_results_are_not_replaced_unasked(aerodock):
    aerodock("hazard", "recovery-towed", "--out", "out")
    assert "--force" in aerodock.refuses("hazard", "recovery-straight", "--out", "out")
    aerodock("hazard", "recovery-straight", "--out", "out", "--force")
    assert "folder" in aerodock.refuses("hazard", "recovery-straight", "--out", "out/hazard.svg")


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        (sets(cable__length_m=30), "cable.length_m"),
        (sets(drogue__position_m=[-50, 0, -50]), "drogue.position_m"),
        (sets(drogue__model="fixed", drogue__mass_kg=0.1), "drogue.mass_kg"),
        (sets(cable__clearance_m=500), "cable.clearance_m"),
        (sets(hazard__model="given"), "hazard.given.segments"),
        (sets(sensor__latency_s=1), "sensor.latency_s"),
        (sets(capture__min_closing_mps=2), "capture.min_closing_mps"),
        (["--axes", "aft,right,up"], "--field"),
    ],
)
def test_a_setting_that_cannot_work_is_named(aerodock, settings, named):
    assert named in aerodock.refuses("hazard", "recovery-towed", *settings)


def test_the_reference_field(aerodock, test_data):
    path = test_data / "wake" / "field.csv"
    hazard = aerodock.json("hazard", "recovery-towed", "--field", path)
    assert hazard["circulation_m2ps"] == pytest.approx(189, rel=0.05)
    assert hazard["field"]["model_rms_mps"] < 0.2
    with path.open() as file:
        rows = [[float(cell) for cell in row] for row in list(csv.reader(file))[1:]]
    unsafe = [(x, y, z) for x, y, z, _, v, w in rows if math.hypot(v, w) > 2]
    assert max(abs(y) for _, y, _ in unsafe) < hazard["half_width_m"]
    projected = {(x, z) for x, _, z in unsafe}
    assert all(encloses(hazard["outline_m"], x, z) for x, z in projected)

    # Only between the unsafe points themselves, which understates the unsafe air.
    stations = sorted({x for x, _ in projected})
    heights = [[z for x, z in projected if x == station] for station in stations]
    depths = zip(stations, (max(zs) - min(zs) for zs in heights), strict=True)
    area = sum((x1 - x0) * (d0 + d1) / 2 for (x0, d0), (x1, d1) in itertools.pairwise(depths))
    print(len(unsafe), "unsafe points; area ratio", hazard["field"]["boundary_area_m2"] / area)
    assert hazard["field"]["boundary_area_m2"] < 1.5 * area
