"""Tables 1 to 3 and figures 6 to 8 and 10 to 14 of the recovery paper."""

from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure
from paper_page import Page, Summary, Table, metric, sets, success

LAWS = {"PRL": "tab:red", "APF": "tab:blue"}  # in the paper's colours
# The paper has no safety filter.
BOTH_LAWS = [*sets("safety.filter=false"), "--sweep", "guidance.law=prl,apf"]
NOMINAL_START = sets(
    "start.offset_spread_m=[0,0,0]",
    "start.speed_spread_mps=0",
    "start.gamma_spread_rad=0",
    "start.psi_spread_rad=0",
)
CARRIER_MPS = 161


@dataclass
class Case:
    preset: str
    title: str
    table: int
    figure: int  # of the trajectories; the errors follow it
    turn_radius_m: float
    reported: dict[str, tuple[str, str]]  # for PRL and APF


CASES = [
    Case(
        "recovery-straight",
        "a straight path",
        table=2,
        figure=10,
        turn_radius_m=np.inf,
        reported={
            "position_error_m": ("0.147", "0.193"),
            "gamma_error_rad": ("-3.5e-15", "-9.98e-4"),
            "psi_error_rad": ("5.7e-40", "-8.07e-4"),
            "success": ("1.00", "0.43"),
        },
    ),
    Case(
        "recovery-circle",
        "a circular path",
        table=3,
        figure=12,
        turn_radius_m=72000,
        reported={
            "position_error_m": ("0.197", "0.222"),
            "gamma_error_rad": ("1.00e-5", "-1.79e-3"),
            "psi_error_rad": ("-3.91e-4", "-8.07e-3"),
            "success": ("0.99", "0.33"),
        },
    ),
]


def add_hazard(page: Page) -> Summary:
    page.heading("Figures 6 to 8: the wake and the safety boundary")
    page.record(
        "wake", "hazard.json", "hazard", "recovery-straight", *sets("hazard.model=computed")
    )
    page.image(
        "wake/hazard.svg",
        "For figures 6 and 7: the paper's carrier in aerodock's wake model, not in CFD. The "
        "boundary that it gives stays open aft. aerodock cfd solves the flow in minutes.",
    )
    outline = page.record("outline", "hazard.json", "hazard", "recovery-straight")
    page.image(
        "outline/hazard.svg", "Figure 8: the paper's boundary, which the recoveries here use."
    )
    return outline


def add_hyperparameters(page: Page) -> None:
    ours = {row["key"]: row["default"] for row in page.ask("settings")["recovery"]["settings"]}
    page.heading("Table 1: hyperparameters of PRL")
    page.table(
        ["", "paper", "aerodock train"],
        [
            ["batch", 512, 512],
            ["actor's learning rate", 0.001, ours["training.actor_learning_rate"]],
            ["critic's learning rate", 0.002, ours["training.critic_learning_rate"]],
            ["discount", 0.99, ours["training.discount"]],
            ["hidden layers, actor and critic", "256, 256", "256, 256"],
            ["time step, s", 0.01, ours["step_s"]],
            ["time between decisions, s", 0.01, ours["training.decision_interval_s"]],
            [
                "reward",
                "ε = 0.2, C_R = 50, 5, 20, 20",
                "those terms rescaled, with time and breaches",
            ],
        ],
    )
    page.text("PRL on this page is the shipped policy: nothing is trained anew.")


def add_table(page: Page, case: Case, runs: int) -> list[Summary]:
    page.heading(f"Table {case.table}: the final state on {case.title}")
    ours = page.run(case.preset, case.preset, "--runs", runs, *BOTH_LAWS)

    def row(title: str, reported: tuple[str, str], values: list[str]) -> list[str]:
        return [title, reported[0], values[0], reported[1], values[1]]

    def means(title: str, name: str) -> list[str]:
        return row(title, case.reported.get(name, ("", "")), [metric(law, name) for law in ours])

    speeds = [f"{CARRIER_MPS} ± {metric(law, 'velocity_error_mps')}" for law in ours]
    page.table(
        ["mean", "PRL, paper", "PRL, aerodock", "APF, paper", "APF, aerodock"],
        [
            means("distance to the drogue, m", "position_error_m"),
            row("speed, m/s", ("161", "161"), speeds),
            means("climb angle's error, rad", "gamma_error_rad"),
            means("heading's error, rad", "psi_error_rad"),
            row("success rate (95% interval)", case.reported["success"], [*map(success, ours)]),
            means("time to dock, s", "time_s"),
            row("starts", ("100", "100"), [str(runs)] * 2),
        ],
    )
    page.text(
        "aerodock's errors are sizes, averaged over the successes at the first step within 0.3 m "
        "and 0.1 m/s; the paper's have signs. Its APF has gains tuned for this case; the "
        "paper does not state those of its own."
    )
    return ours


def carrier_heading(case: Case, trace: Table) -> Table:
    return np.asarray(CARRIER_MPS * trace["t_s"] / case.turn_radius_m)


def over_the_ground(case: Case, trace: Table, prefix: str = "") -> tuple[Table, Table, Table]:
    """Return the path of the UAV or the drogue, from where the carrier starts."""
    heading = carrier_heading(case, trace)
    chord = CARRIER_MPS * trace["t_s"] * np.sinc(heading / (2 * np.pi))
    offset = trace[f"{prefix}x_m"] + 1j * trace[f"{prefix}y_m"]
    place = chord * np.exp(0.5j * heading) + offset * np.exp(1j * heading)
    return place.real, place.imag, trace[f"{prefix}z_m"]


def trajectories(case: Case, traces: list[Table]) -> Figure:
    figure = Figure(figsize=(7, 4.8))
    axes = figure.add_subplot(projection="3d", xlabel="x, m", ylabel="y, m", zlabel="z, m")
    axes.plot(*over_the_ground(case, max(traces, key=len), "drogue_"), "k--", label="drogue")
    axes.yaxis.labelpad = 12
    for (law, colour), trace in zip(LAWS.items(), traces, strict=True):
        path = over_the_ground(case, trace)
        axes.plot(*path, color=colour, label=law, marker="o", markevery=[-1])
    axes.legend()
    return figure


def errors(case: Case, traces: list[Table], limits: list[float]) -> Figure:
    figure = Figure(figsize=(10, 7))
    panels = figure.subplots(3, 3, sharex=True).flatten()
    for (law, colour), trace in zip(LAWS.items(), traces, strict=True):
        curves = {
            **{f"e_{axis}, m": trace[f"drogue_{axis}_m"] - trace[f"{axis}_m"] for axis in "xyz"},
            "speed, m/s": trace["speed_mps"],
            "climb angle's error, rad": -trace["gamma_rad"],
            "heading's error, rad": carrier_heading(case, trace) - trace["psi_rad"],
            "u1, m/s²": trace["u1_mps2"],
            "u2, rad/s": trace["u2_radps"],
            "u3, rad/s": trace["u3_radps"],
        }
        for panel, (label, values) in zip(panels, curves.items(), strict=True):
            panel.plot(trace["t_s"], values, color=colour, label=law)
            panel.set_ylabel(label)
    for panel, wanted in zip(panels[:6], [0, 0, 0, CARRIER_MPS, 0, 0], strict=True):
        panel.axhline(wanted, color="black", linestyle="--", label="wanted")
    for panel, limit in zip(panels[6:], limits, strict=True):
        for bound in (limit, -limit):
            panel.axhline(bound, color="purple", linestyle="--")
        panel.set_xlabel("time, s")
    panels[0].legend()
    return figure


def add_flights(page: Page, case: Case) -> None:
    page.heading(f"Figures {case.figure} and {case.figure + 1}: one flight on {case.title}")
    traces = page.trace(f"{case.preset}-flight", 0, case.preset, *NOMINAL_START, *BOTH_LAWS)
    page.figure(
        f"recovery-{case.figure}",
        trajectories(case, traces),
        f"Figure {case.figure}: both laws from the paper's start. A dot marks the docking.",
    )
    page.figure(
        f"recovery-{case.figure + 1}",
        errors(case, traces, limits=[5, 0.1, 0.1]),
        f"Figure {case.figure + 1}: the errors, and the controls between their limits.",
    )


def add_breach(page: Page, results: list[list[Summary]], outline: Summary) -> None:
    page.heading("Figure 14: a start from which APF breaches the boundary")
    breaches = [
        (case, episode)
        for case, (_, apf) in zip(CASES, results, strict=True)
        for episode in apf["first_failures"]["breach"]
    ]
    if not breaches:
        page.text("APF did not breach it in any run of tables 2 and 3.")
        return
    case, episode = breaches[0]
    traces = page.trace("recovery-breach", episode, case.preset, *BOTH_LAWS)
    figure = Figure(figsize=(10, 3.8))
    side, clearance = figure.subplots(1, 2, width_ratios=[3, 2])
    side.fill(*np.transpose(outline["outline_m"]), color="0.8", label="hazard")
    side.plot(outline["drogue_m"][0], outline["drogue_m"][2], "k*", label="drogue")
    for (law, colour), trace in zip(LAWS.items(), traces, strict=True):
        side.plot(trace["x_m"], trace["z_m"], color=colour, label=law, marker="o", markevery=[-1])
        clearance.plot(trace["t_s"], trace["clearance_m"], color=colour)
    side.set(xlim=(-140, 100), ylim=(-65, 65), aspect="equal", xlabel="forward, m", ylabel="up, m")
    side.legend()
    clearance.set(yscale="symlog", xlabel="time, s", ylabel="clearance, m")
    counts = [sum(laws[law]["outcomes"]["breach"] for laws in results) for law in (0, 1)]
    page.figure(
        "recovery-14",
        figure,
        f"Figure 14: episode {episode} of {case.preset}, from the side; the hazard reaches "
        f"{outline['half_width_m']:g} m each way, so a path may pass beside it. A flight ends "
        f"at a breach. In tables 2 and 3 together, PRL breached {counts[0]} times and APF "
        f"{counts[1]} times.",
    )


def add_to(page: Page, runs: int) -> None:
    page.paper(
        "Aerial recovery",
        "Model-Reference Reinforcement Learning for Safe Aerial Recovery of Unmanned Aerial "
        "Vehicles, Aerospace 11(1):27, doi:10.3390/aerospace11010027.",
    )
    results = []
    for case in CASES:
        results.append(add_table(page, case, runs))
        add_flights(page, case)
    add_breach(page, results, add_hazard(page))
    add_hyperparameters(page)
