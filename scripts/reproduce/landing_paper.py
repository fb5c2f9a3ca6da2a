"""Figures 11 to 17 and the flight experiment of the landing paper."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from paper_page import Page, Table, metric, sets, success

LAWS = ["rbf-pid", "pid", "geometric"]
FRAME_RATES = {"day": 8.83, "night": 8.24}  # that the paper measured
REPORTED_ERROR_CM = 15

Panel = tuple[str, dict[str, Table]]  # a label, and its curves by name


def rate(trace: Table, column: str) -> Table:
    return np.asarray(np.gradient(trace[column], trace["t_s"]))


def over_time(trace: Table, columns: int, panels: Sequence[Panel]) -> Figure:
    rows = len(panels) // columns
    figure = Figure(figsize=(10, 0.5 + 2.1 * rows))
    grid = figure.subplots(rows, columns, sharex=True, squeeze=False)
    for axes, (label, curves) in zip(grid.flat, panels, strict=True):
        for name, values in curves.items():
            axes.plot(trace["t_s"], values, "k--" if name == "wanted" else "-", label=name)
        axes.set_ylabel(label)
        if len(curves) > 1:
            axes.legend()
    for axes in grid[-1]:
        axes.set_xlabel("time, s")
    return figure


def wanted(trace: Table, axis: str) -> Table:
    return np.asarray(trace[f"{axis}_m"] + trace[f"error_{axis}_m"])


def position(trace: Table, axis: str) -> Panel:
    return f"{axis}, m", {"flown": trace[f"{axis}_m"], "wanted": wanted(trace, axis)}


def gains_and_error(trace: Table, axis: str) -> list[Panel]:
    gains = [(f"K{gain}, {axis}", {"": trace[f"{gain}_{axis}"]}) for gain in "pid"]
    return [*gains, (f"{axis} velocity error, m/s", {"": rate(trace, f"error_{axis}_m")})]


def spiral(trace: Table) -> Figure:
    figure = Figure(figsize=(7, 4.8))
    axes = figure.add_subplot(projection="3d", xlabel="x, m", ylabel="y, m", zlabel="z, m")
    axes.plot(*(trace[f"{axis}_m"] for axis in "xyz"), label="flown")
    axes.plot(*(wanted(trace, axis) for axis in "xyz"), "k--", label="wanted")
    axes.legend()
    return figure


def add_calm_flight(page: Page) -> None:
    page.heading("Figures 11 to 14: RBF-PID on the spiral")
    calm = sets("control.law=rbf-pid", "disturbance.growth_nps=0")
    [trace] = page.trace("spiral-calm", 0, "track-spiral", *calm)
    gains = [panel for axis in "xyz" for panel in gains_and_error(trace, axis)]
    page.figure(
        "landing-11",
        over_time(trace, 4, gains),
        "Figure 11: the gains as they adapt, and the velocity errors. The path starts at once from "
        "rest and stops at once at 155 s.",
    )
    motion = [(f"{axis} velocity, m/s", {"": rate(trace, f"{axis}_m")}) for axis in "xyz"]
    motion += [(f"{angle}, rad", {"": trace[f"{angle}_rad"]}) for angle in ("roll", "pitch", "yaw")]
    motion += [position(trace, axis) for axis in "xyz"]
    page.figure(
        "landing-12-13",
        over_time(trace, 3, motion),
        "Figures 12 and 13: velocities, angles and positions.",
    )
    page.figure("landing-14", spiral(trace), "Figure 14: the path.")


def add_disturbed_flight(page: Page) -> None:
    page.heading("Figures 15 to 17: under a growing downward force")
    adaptive, fixed = page.trace(
        "spiral-pushed", 0, "track-spiral", "--sweep", "control.law=rbf-pid,pid"
    )
    panels = [
        *gains_and_error(adaptive, "z"),
        ("downward force, N", {"": adaptive["disturbance_n"]}),
        ("throttle", {"": adaptive["throttle"]}),
        position(adaptive, "z"),
        ("z error, m", {"PID": fixed["error_z_m"], "RBF-PID": adaptive["error_z_m"]}),
    ]
    page.figure(
        "landing-15-17",
        over_time(adaptive, 4, panels),
        "Figures 15 to 17: RBF-PID's height loop, with the force from 100 s on.",
    )


def add_tracking(page: Page, runs: int) -> None:
    page.heading("Section 6: tracking errors under that force")
    ours = page.run(
        "spiral", "track-spiral", "--runs", runs, "--sweep", f"control.law={','.join(LAWS)}"
    )
    page.table(
        ["", "rbf-pid, paper", *(f"{law}, aerodock" for law in LAWS)],
        [
            [
                "largest velocity error of any run, m/s",
                "within 0.3, then 0.2",
                *(metric(law, "max_velocity_error_mps", "max") for law in ours),
            ],
            [
                "RMS position error, mm",
                "",
                *(metric(law, "rms_error_m", scale=1000) for law in ours),
            ],
            ["success rate (95% interval)", "", *map(success, ours)],
            ["flights", 1, *(law["runs"] for law in ours)],
        ],
    )
    page.text(
        "aerodock scores from 10 s to 155 s, which leaves out the start and the stop. The paper "
        "gives no unit for its error, nor the spiral's size or the force's growth."
    )


def add_landings(page: Page, runs: int) -> None:
    page.heading("Section 8: landings by day and by night")
    figure = Figure(figsize=(7, 3))
    axes = figure.add_subplot(xlabel="distance from the pad's centre, cm", ylabel="share within it")
    rows: list[list[object]] = [
        [
            "paper, flown",
            " and ".join(map(str, FRAME_RATES.values())),
            REPORTED_ERROR_CM,
            "",
            "",
            "",
        ]
    ]
    for light, rate_hz in FRAME_RATES.items():
        name = f"landing-{light}"
        [ours] = page.run(name, name, "--runs", runs, *sets(f"camera.rate_hz={rate_hz}"))
        errors = [metric(ours, "touchdown_error_m", which, 100) for which in ("mean", "max")]
        rows.append([f"aerodock, {light}", rate_hz, *errors, success(ours), runs])
        touchdowns = page.read(name, "runs.csv")[0]["touchdown_error_m"]
        axes.ecdf(100 * touchdowns[np.isfinite(touchdowns)], label=f"aerodock, {light}")
    axes.axvline(REPORTED_ERROR_CM, color="black", linestyle="--", label="the paper's mean")
    axes.set_xlim(left=0)
    axes.legend(loc="center")
    header = ["", "frames/s", "mean error, cm", "largest, cm", "success (95% interval)", "landings"]
    page.table(header, rows)
    page.figure(
        "landing-errors",
        figure,
        "In place of figures 18 to 20, which are photographs. aerodock lands on rendered frames, "
        "through its detector, at the paper's frame rates. The paper's landings were real, so the "
        "smaller simulated errors do not show that aerodock would do better in the air.",
    )


def add_to(page: Page, spirals: int, landings: int) -> None:
    page.paper(
        "Multirotor landing",
        "Research on Aerial Autonomous Docking and Landing Technology of Dual Multi-Rotor UAV, "
        "Sensors 22(23):9066, doi:10.3390/s22239066. Its numbers are in its text, not in tables.",
    )
    add_calm_flight(page)
    add_disturbed_flight(page)
    add_tracking(page, spirals)
    add_landings(page, landings)
