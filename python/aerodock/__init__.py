"""Docking aircraft in mid-air: scenarios, hazards, policies, the pad detector and environments.

Importing this registers aerodock/Recovery-v0, Landing-v0 and Tracking-v0 with Gymnasium.
"""

from aerodock import _library
from aerodock._detector import Detection, Detector
from aerodock._flying import Runs, Trace, run, trace
from aerodock._hazard import Hazard, hazard
from aerodock._library import BadInput, Error
from aerodock._policy import Policy
from aerodock._scenario import Scenario, presets
from aerodock.envs import DockingEnv, DockingVectorEnv

__version__: str = _library.c.ad_version().decode()

__all__ = [
    "BadInput",
    "Detection",
    "Detector",
    "DockingEnv",
    "DockingVectorEnv",
    "Error",
    "Hazard",
    "Policy",
    "Runs",
    "Scenario",
    "Trace",
    "hazard",
    "presets",
    "run",
    "trace",
]
