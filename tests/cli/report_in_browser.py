"""The reports in headless Chromium, with no network: `make test-browser`."""

import io
import re
import shlex
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from stand_in import Flight
from test_run import SOME_FAIL, rows_of
from test_train import training

PATIENCE_MS = 300_000  # WebGL is in software, and the machine may be busy
expect.set_options(timeout=PATIENCE_MS)

SPHERE = "obstacles=[{centre_m: [-400, 0, -90], radius_m: 30}]"
MAST = "obstacles=[{centre_m: [60, 24, 35], size_m: [0, 0, 70], radius_m: 0.5}]"
MISSIONS = {
    "fixed drogue": (["recovery-circle", "--set", SPHERE], "Control: turn rate (rad/s)"),
    "towed drogue": (["recovery-towed"], "Drogue: sideways (m)"),
    "landing": (["landing-cruise", "--set", MAST], "Throttle"),
    "fleet": (["landing-fleet"], "Clearance (m)"),
    "tracking": (["track-spiral", "--set", "control.law=rbf-pid"], "Proportional gains"),
}


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium") or "chromium",
            args=["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
            timeout=PATIENCE_MS,
        )


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page. The test fails on an error in its console, a dialog or any request."""
    context = browser.new_context(offline=True)
    context.set_default_timeout(PATIENCE_MS)
    faults = []

    def open_page(name="out/report.html", width=700, script=""):
        page = context.new_page()
        address = (tmp_path / name).as_uri()
        page.set_viewport_size({"width": width, "height": 600})
        page.add_init_script(script)
        page.on("console", lambda message: message.type != "error" or faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("dialog", lambda dialog: faults.append(dialog.message) or dialog.dismiss())
        page.on("request", lambda sent: sent.url.startswith("http") and faults.append(sent.url))
        page.goto(address)
        assert not faults
        expect(page.locator("h1")).to_be_visible()
        expect(page.locator(".paper:empty")).to_have_count(0)
        return page

    yield open_page
    context.close()
    assert not faults


def scrub(page, share):
    """Drags the slider, and gives the time once the replay has been drawn at it."""
    slider = page.get_by_role("slider", name="Time")
    box = slider.bounding_box()
    slider.click(position={"x": 1 + share * (box["width"] - 2), "y": box["height"] / 2})
    time = page.locator(".transport output").inner_text().removesuffix(" s")
    expect(page.locator(".stage canvas")).to_have_attribute("data-time", time)
    return float(time)


def saved(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.path().read_bytes()


def pixels(png):
    return np.array(Image.open(io.BytesIO(png)).convert("RGB"), int)


def replay_pixels(page):
    return pixels(saved(page, page.get_by_title("Save the view as PNG")))


def plot(page, title):
    return page.locator("figure", has=page.get_by_role("img", name=title, exact=True))


def gauge(page, name):
    return float(page.locator(".gauges div", has_text=name).locator("dd").inner_text())


@pytest.mark.parametrize("mission", MISSIONS)
def test_a_replay_of_each_mission_follows_its_slider(aerodock, visit, mission):
    scenario, title = MISSIONS[mission]
    summary = aerodock.json("run", *scenario, "--runs", 16, "--out", "out")
    page = visit()
    shown = float(page.locator(".verdict strong").inner_text().rstrip("%"))
    assert shown == pytest.approx(100 * summary["success_rate"], abs=0.06)
    expect(plot(page, title)).to_have_count(1)
    times, frames = [], []
    for share in 0, 0.5, 1:
        times.append(scrub(page, share))
        frames.append(replay_pixels(page))
    assert times[0] == 0 and times[1] == pytest.approx(times[2] / 2, rel=0.05)
    for frame in frames:
        red, _, blue = frame.transpose(2, 0, 1)
        assert np.count_nonzero((blue > 180) & (blue - red > 100)) > 20, "the UAV is not drawn"
    assert (frames[0] != frames[1]).any() and (frames[1] != frames[2]).any()


def test_a_failure_replays_to_the_state_in_its_row_and_its_command_works(aerodock, visit, tmp_path):
    aerodock("run", *SOME_FAIL, "--out", "out")
    late = [row for row in rows_of(tmp_path / "out/runs.csv") if row["outcome"] == "timeout"]
    worst = max(late, key=lambda row: float(row["position_error_m"]))
    page = visit()
    page.get_by_role("button", name=f"worst timeout episode {worst['episode']}").click()
    scrub(page, 0)
    assert gauge(page, "To the drogue") > 100
    page.get_by_label("Speed", exact=True).select_option("16×")  # noqa: RUF001
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.locator(".stage canvas")).to_have_attribute("data-time", "32.00")
    assert gauge(page, "To the drogue") == pytest.approx(float(worst["position_error_m"]), abs=0.01)
    command = page.get_by_role("region", name="Worst episodes").locator("code").first.inner_text()
    again = aerodock.json(*shlex.split(command)[1:])
    assert (again["episode"], again["outcomes"]["timeout"]) == (int(worst["episode"]), 1)


def test_plots_zoom_move_the_replay_and_save_as_images(aerodock, visit):
    aerodock("run", "recovery-straight", "--episode", 0, "--out", "out")
    page = visit()
    control = plot(page, "Control: acceleration (m/s²)")
    whole = saved(page, control.get_by_title("Save as SVG"))
    words = set(ElementTree.fromstring(whole).itertext())
    assert {"Control: acceleration (m/s²)", "u1_mps2", "limit", "Time (s)"} <= words
    image = pixels(saved(page, control.get_by_title("Save as PNG")))
    assert image.shape[1] > 900 and (image == [0x0B, 0x6B, 0xCB]).all(axis=2).sum() > 500
    end = float(page.get_by_role("slider").input_value())
    paper = plot(page, "Airspeed (m/s)").locator(".paper")
    paper.click()
    assert 0.3 * end < float(page.get_by_role("slider").input_value()) < 0.6 * end
    paper.drag_to(paper, source_position={"x": 100, "y": 99}, target_position={"x": 150, "y": 99})
    assert saved(page, control.get_by_title("Save as SVG")) != whole
    paper.dblclick()
    assert saved(page, control.get_by_title("Save as SVG")) == whole


def test_two_swept_keys_give_a_map_that_chooses_a_variant_and_fits_a_phone(aerodock, visit):
    sweeps = ("--sweep", "time_limit_s=5,60", "--sweep", "wind.speed_mps=0,1,2")
    summary = aerodock.json("run", "landing-slow", "--runs", 8, *sweeps, "--out", "out")
    page = visit(width=360)
    cells = plot(page, "Envelope: Success rate (%)").locator("svg svg text")
    rates = [f"{100 * variant['success_rate']:g}%" for variant in summary["variants"]]
    expect(cells).to_have_text(rates)
    assert len(set(rates)) > 1
    overlay = page.get_by_role("region", name="Overlays").locator("figure").nth(2)
    expect(overlay.locator("svg svg path")).to_have_count(6)
    cells.nth(4).click(force=True)
    chosen = page.get_by_role("region", name="Variant 4")
    expect(chosen).to_contain_text("time_limit_s = 60, wind.speed_mps = 1")
    assert scrub(page, 1) > 5
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_text_stays_text_even_without_webgl(aerodock, visit, tmp_path):
    name = "<img src=x onerror=alert(1)><!--<script>{{data}}$&'.yaml"
    (tmp_path / name).write_text("base: track-spiral\ntime_limit_s: 12\n")
    aerodock("run", name, "--runs", 2, "--out", name + " </script>")
    no_webgl = """const get = HTMLCanvasElement.prototype.getContext;
        HTMLCanvasElement.prototype.getContext = function (kind) {
            return kind === "2d" ? get.call(this, kind) : null; }"""
    page = visit(name + " </script>/report.html", script=no_webgl)
    expect(page.locator("h1")).to_have_text(name)
    expect(page.locator("main img, main script")).to_have_count(0)
    expect(page.get_by_text("This browser has no WebGL")).to_be_visible()
    command = page.get_by_role("region", name="Worst episodes").locator("code").first.inner_text()
    assert aerodock.json(*shlex.split(command)[1:])["runs"] == 1


def test_onboard_replays_what_it_estimated(aerodock, visit, tmp_path):
    flight = Flight(aerodock.program, tmp_path, "px4")
    try:
        flight.descend_to(2)
        flight.end()
    finally:
        flight.close()
    page = visit(flight.out / "report.html")
    scrub(page, 0)
    scrub(page, 1)
    assert gauge(page, "Above the pad") == pytest.approx(2, abs=0.2)


def test_both_trainings_get_their_curves(aerodock, visit):
    result = aerodock.json(*training("policy", 20))
    page = visit("policy.curve.html")
    expect(page.locator(".verdict")).to_contain_text(f"From update{result['best_at']}")
    expect(plot(page, "Critic loss").locator("svg svg path").first).to_have_attribute(
        "d", re.compile(r"^M\d")
    )
    aerodock("train-detector", "--out", "detector", "--steps", 3, "--threads", 1)
    page = visit("detector.curve.html")
    loss = plot(page, "Training loss").locator("svg svg path").first
    assert loss.get_attribute("d").count("L") == 2
    expect(page.get_by_role("cell", name="Renders night")).to_be_visible()
