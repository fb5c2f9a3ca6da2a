"""The default carrier through OpenFOAM. It takes minutes, so only `make test-cfd` runs it."""

import itertools

import pytest

DENSITY, SPEED, WEIGHT = 0.6601, 161, 65000 * 9.80665


def circulation_times_spacing(path, x):
    """Twice the first moment of the left half's vorticity, worked out apart from aerodock."""
    rows = (map(float, line.split(",")) for line in path.read_text().split()[1:])
    air = {(y, z): (v, w) for at, y, z, _, v, w in rows if at == x and y >= 0}
    ys, zs = (sorted({point[k] for point in air}) for k in (0, 1))
    moment = 0
    for (y0, y1), (z0, z1) in itertools.product(itertools.pairwise(ys), itertools.pairwise(zs)):
        a, b, c, d = air[y0, z0], air[y1, z0], air[y1, z1], air[y0, z1]
        around = (y1 - y0) * (a[0] + b[0] - c[0] - d[0]) + (z1 - z0) * (b[1] + c[1] - d[1] - a[1])
        moment += around / 2 * (y0 + y1)
    return moment


def test_the_default_carrier_s_wake_carries_its_weight(aerodock, tmp_path):
    result = aerodock.json("cfd", "recovery-towed", "--out", "the flow", "--threads", 2)
    print(result)
    assert result["lift_n"] == pytest.approx(WEIGHT, rel=0.01)
    assert result["wake_lift_n"] == pytest.approx(result["lift_n"], rel=0.05)
    for x in (-60, -105, -150):
        wake_lift = DENSITY * SPEED * circulation_times_spacing(tmp_path / result["field"], x)
        print(x, wake_lift / result["lift_n"])
        assert wake_lift == pytest.approx(result["lift_n"], rel=0.05)
    hazard = aerodock.json("hazard", "recovery-towed", "--field", result["field"])
    assert hazard["circulation_m2ps"] == pytest.approx(result["circulation_m2ps"], rel=0.01)
    assert hazard["open_tail"]
