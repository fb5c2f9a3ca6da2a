"""Print the states that test_multirotor.c expects. Needs `pip install rotorpy==3.0.0`."""

import math

import numpy as np
from rotorpy.vehicles.multirotor import Multirotor

MASS, GRAVITY, THRUST, ARM, STEP = 1.023, 9.80665, 1.3555e-5, 0.22225, 0.01
HOVER = math.sqrt(MASS * GRAVITY / (4 * THRUST))


def fly(rotor_drag_per_s, rhythms):
    angles = [math.pi / 4 + i * math.pi / 2 for i in range(4)]
    drag = 0.5 * 1.225 * 0.03
    parameters = {
        "mass": MASS,
        **{"Ixx": 0.0095, "Iyy": 0.0095, "Izz": 0.018576, "Ixy": 0, "Ixz": 0, "Iyz": 0},
        **{"c_Dx": drag, "c_Dy": drag, "c_Dz": drag},
        "num_rotors": 4,
        "rotor_pos": {a: ARM * np.array([math.cos(a), math.sin(a), 0]) for a in angles},
        "rotor_directions": np.array([-1, 1, -1, 1]),  # of the torque on the body
        "rotor_speed_min": 0,
        "rotor_speed_max": 1000,
        "k_eta": THRUST,
        "k_m": THRUST * 0.01968,
        "k_d": rotor_drag_per_s * MASS / (4 * HOVER),
        "tau_m": 0.076,
    }
    quad = Multirotor(parameters, integrator_kwargs={"rtol": 1e-10, "atol": 1e-12})
    quad.weight = np.array([0, 0, -MASS * GRAVITY])
    state = {"x": np.zeros(3), "v": np.zeros(3), "q": np.array([0, 0, 0, 1.0])}
    state |= {"w": np.array([0.5, -0.3, 0])}
    state |= {"wind": np.array([2, -1, 0.5]), "rotor_speeds": np.full(4, HOVER)}
    for step in range(300):
        swings = [40 * math.cos((5 + 2 * (i % rhythms)) * step * STEP) for i in range(4)]
        speeds = [HOVER + swing + 10 * (i % 2) for i, swing in enumerate(swings)]
        state = quad.step(state, {"cmd_motor_speeds": np.array(speeds)}, STEP)
    return [*state["x"], *state["v"], *np.roll(state["q"], 1), *state["w"]]


if __name__ == "__main__":
    for flight in (fly(0, 4), fly(0.15, 2)):
        print("{" + ", ".join(f"{value:.6f}" for value in flight) + "},")
