"""The least time to dock from each start, by direct collocation with CasADi and IPOPT.

It reads a JSON list of flights, and prints each one's least time. The hazard is ignored, and the
flight ends as the rendezvous rule allows, so no law can do better than a true optimum.
"""

import importlib
import json
import sys
from typing import Any

casadi = importlib.import_module("casadi")
np = importlib.import_module("numpy")

INTERVALS = 40
CARRIER_MPS = 161.0
SPEED_MPS, GAMMA_RAD = (60.0, 200.0), 0.5
LIMITS = (5.0, 0.1, 0.1)
DISTANCE_M, RELATIVE_MPS = 0.3, 0.1
SCALE = np.array([1000.0, 1000.0, 1000.0, 100.0, 1.0, 1.0])


def drift(state: Any, turn_radps: float) -> Any:
    """The velocity in the carrier's frame."""
    x, y, _, speed, gamma, psi = casadi.vertsplit(state)
    level = speed * casadi.cos(gamma)
    return casadi.vertcat(
        level * casadi.cos(psi) - CARRIER_MPS + turn_radps * y,
        level * casadi.sin(psi) - turn_radps * x,
        speed * casadi.sin(gamma),
    )


def interval(turn_radps: float) -> Any:
    """Simpson's rule, over an interval in which the speed and the angles are linear."""
    start, control, dt = casadi.SX.sym("x", 6), casadi.SX.sym("u", 3), casadi.SX.sym("dt")
    rates = control * casadi.DM(LIMITS) - casadi.DM([0, 0, turn_radps])
    state = start * SCALE
    first = casadi.vertcat(drift(state, turn_radps), rates)
    middle = casadi.vertcat(drift(state + dt / 2 * first, turn_radps), rates)
    last = casadi.vertcat(drift(state + dt * middle, turn_radps), rates)
    end = state + dt / 6 * (first + 4 * middle + last)
    return casadi.Function("interval", [start, control, dt], [end / SCALE])


class Problem:
    def __init__(self, turn_radps: float, drogue_m: list[float]) -> None:
        self.opti = opti = casadi.Opti()
        self.states, self.time = opti.variable(6, INTERVALS + 1), opti.variable()
        self.start = opti.parameter(6)
        states, controls = self.states, opti.variable(3, INTERVALS)
        step = interval(turn_radps).map(INTERVALS)
        opti.subject_to(states[:, 1:] == step(states[:, :-1], controls, self.time / INTERVALS))
        opti.subject_to(states[:, 0] == self.start / SCALE)
        opti.subject_to(opti.bounded(-1, casadi.vec(controls), 1))
        opti.subject_to(opti.bounded(SPEED_MPS[0], states[3, :] * SCALE[3], SPEED_MPS[1]))
        opti.subject_to(opti.bounded(-GAMMA_RAD, states[4, :], GAMMA_RAD))
        opti.subject_to(self.time >= 0.1)
        # A box about each of the rule's two balls, which errs towards a shorter time.
        end = states[:, -1] * SCALE
        opti.subject_to(opti.bounded(-DISTANCE_M, end[:3] - casadi.DM(drogue_m), DISTANCE_M))
        opti.subject_to(opti.bounded(-RELATIVE_MPS, drift(end, turn_radps), RELATIVE_MPS))
        opti.minimize(self.time)
        quiet = {"print_level": 0, "sb": "yes", "max_iter": 200, "tol": 1e-6}
        opti.solver("ipopt", {"expand": True, "print_time": False}, quiet)

    def solve(self, guess: Any, time_s: float) -> float:
        self.opti.set_initial(self.states, (guess / SCALE).T)
        self.opti.set_initial(self.time, time_s)
        try:
            return float(self.opti.solve().value(self.time))
        except RuntimeError:
            return float("inf")

    def least_time(self, flown: Any, time_s: float) -> float:
        """The problem has local optima, so start from the flown path and from a weave each way."""
        self.opti.set_value(self.start, flown[0])
        share = np.linspace(0, 1, INTERVALS + 1)
        path = flown[np.round(share * (len(flown) - 1)).astype(int)]
        weave = np.outer(np.sin(2 * np.pi * share), [0, 0, 0, 0, 0, 0.6])
        return min(self.solve(path + side * weave, time_s) for side in (0, 1, -1))


def main() -> None:
    case = json.load(sys.stdin)
    problem = Problem(case["turn_radps"], case["drogue_m"])
    times = [problem.least_time(np.array(each["path"]), each["time_s"]) for each in case["flights"]]
    print(json.dumps(times))


if __name__ == "__main__":
    main()
