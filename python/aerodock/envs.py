"""Gymnasium environments. docs/gymnasium.md lists their actions, observations and rewards."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from aerodock._flights import Actions, Flights
from aerodock._library import OUTCOMES, BadInput, Floats
from aerodock._scenario import Changes, Scenario, Source

Info = dict[str, Any]
Flags = NDArray[np.bool_]

_SUCCESS = list(OUTCOMES).index("success")


class _Docking:
    """What the single and the vector environment share."""

    scenario: Scenario
    interval_s: float  #: simulated time in a step
    interval_steps: int  #: steps of the physics in a step
    observation_names: list[str]
    observation_scales: Floats  #: an observation times its scale is in the unit of its name

    def _open(self, mission: str | None, scenario: Scenario, *options: Any) -> tuple[Any, Any]:
        if mission not in (None, scenario.mission):
            raise BadInput(f"expected a {mission} scenario, got a {scenario.mission}")
        self._flights = Flights(scenario, *options)
        self._seed: int | None = None
        facts = self._flights.facts
        count, limit = facts.observation_count, facts.observation_limit
        self.scenario = scenario
        self.interval_s, self.interval_steps = round(facts.interval_s, 7), facts.interval_steps
        self.observation_names = [name.decode() for name in facts.observation_names[:count]]
        self.observation_scales = np.array(facts.observation_scales[:count], np.float32)
        return Box(-limit, limit, (count,)), Box(-1, 1, (facts.action_count,))

    def _begin(self, seed: int | None, options: Info | None, random: np.random.Generator) -> None:
        """Without a seed or an episode, go on to the episodes that are next."""
        options = dict(options or {})
        first = options.pop("episode", None)
        if options:
            raise BadInput(f"options: expected only 'episode', got {list(options)}")
        if seed is None and first is None and self._seed is not None:
            self._flights.restart(np.ones_like(self._flights.terminated))
            return
        if seed is None:
            seed = int(random.integers(1 << 63)) if self._seed is None else self._seed
        self._flights.reset(seed, first or 0)
        self._seed = seed

    def _set_actions(self, actions: Floats, shape: tuple[int, ...]) -> None:
        if np.shape(actions) != shape:
            raise BadInput(f"actions: expected a shape of {shape}, got {np.shape(actions)}")
        self._flights.actions[...] = actions


class DockingEnv(_Docking, gymnasium.Env[Floats, Floats]):
    """One flight of a scenario.

    `actions` is "gains", "commands" or, for a multirotor, "motors". Each holds for `interval_s`.
    With `true_state` the agent observes the truth, not what its sensors give. `mission`, if it is
    given, is what the scenario has to be.
    """

    def __init__(
        self,
        scenario: Source,
        changes: Changes | None = None,
        *,
        actions: Actions = "gains",
        interval_s: float | None = None,
        true_state: bool = False,
        mission: str | None = None,
        render_mode: None = None,
    ) -> None:
        if render_mode is not None:  # as for an unknown argument, which callers retry without
            raise TypeError("render_mode: aerodock's environments draw nothing; expected None")
        self.observation_space, self.action_space = self._open(
            mission, Scenario(scenario, changes), 1, actions, interval_s, true_state, 1
        )

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        super().reset(seed=seed)
        self._begin(seed, options, self.np_random)
        flights = self._flights
        return flights.observations[0].copy(), {"run": int(flights.episodes[0]), "seed": self._seed}

    def step(self, action: Floats) -> tuple[Floats, float, bool, bool, Info]:
        flights = self._flights
        self._set_actions(action, flights.actions.shape[1:])
        info: Info = {}
        if flights.step():
            outcome = flights.outcomes.item()
            info = dict(zip(flights.metric_names, flights.metrics[0].tolist(), strict=True))
            info["run"], info["outcome"] = flights.episodes.item(), str(OUTCOMES[outcome])
            info["is_success"] = outcome == _SUCCESS
        ends = flights.terminated.item(), flights.truncated.item()
        return flights.observations[0].copy(), flights.rewards.item(), *ends, info


class DockingVectorEnv(_Docking, VectorEnv[Floats, Floats, NDArray[Any]]):
    """Many flights, on the lanes and threads of the C library. See `DockingEnv`.

    0 `threads` uses as many as pay. The results do not depend on them. Without `copy`, each step
    overwrites the observations that the last one returned.
    """

    def __init__(
        self,
        num_envs: int,
        scenario: Source,
        changes: Changes | None = None,
        *,
        actions: Actions = "gains",
        interval_s: float | None = None,
        true_state: bool = False,
        mission: str | None = None,
        threads: int = 0,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        copy: bool = True,
    ) -> None:
        self.single_observation_space, self.single_action_space = self._open(
            mission, Scenario(scenario, changes), num_envs, actions, interval_s, true_state, threads
        )
        self.num_envs, self.copy = num_envs, copy
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._mode = AutoresetMode(autoreset_mode)
        self.metadata = {"autoreset_mode": self._mode}
        keys = [*self._flights.metric_names, "run", "outcome", "is_success"]
        self._info_keys = keys, [f"_{key}" for key in keys]

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        flights = self._flights
        if options and "reset_mask" in options:
            if seed is not None or len(options) > 1:
                raise BadInput("reset_mask: the flights share a seed, so it goes alone")
            flights.restart(options["reset_mask"])
        else:
            super().reset(seed=seed)
            self._begin(seed, options, self.np_random)
        info = {"run": flights.episodes.copy(), "_run": np.ones_like(flights.terminated)}
        return flights.observations.copy(), info

    def step(self, actions: Floats) -> tuple[Floats, Floats, Flags, Flags, Info]:
        flights = self._flights
        self._set_actions(actions, flights.actions.shape)
        if self._mode is AutoresetMode.DISABLED and (flights.terminated | flights.truncated).any():
            raise BadInput("with autoreset disabled, reset the flights that ended before a step")
        any_ended = flights.step()
        results = flights.rewards.copy(), flights.terminated.copy(), flights.truncated.copy()
        info = self._end(results[1] | results[2]) if any_ended else {}
        return flights.observations.copy() if self.copy else flights.observations, *results, info

    def _end(self, ended: Flags) -> Info:
        flights = self._flights
        keys, masks = self._info_keys
        outcomes = OUTCOMES.take(flights.outcomes), flights.outcomes == _SUCCESS
        columns = *flights.metrics.copy().T, flights.episodes.copy(), *outcomes
        info: Info = dict(zip(keys, columns, strict=True)) | dict.fromkeys(masks, ended)
        if self._mode is not AutoresetMode.SAME_STEP:
            return info
        last = np.full(self.num_envs, None)
        for flight in np.flatnonzero(ended):
            last[flight] = flights.observations[flight].copy()
        flights.restart(ended)
        return {"final_obs": last, "_final_obs": ended, "final_info": info, "_final_info": ended}


_PRESETS = {"Recovery": "recovery-straight", "Landing": "landing-slow", "Tracking": "track-spiral"}
for _name, _preset in _PRESETS.items():
    gymnasium.register(
        f"aerodock/{_name}-v0",
        entry_point="aerodock.envs:DockingEnv",
        vector_entry_point="aerodock.envs:DockingVectorEnv",
        kwargs={"scenario": _preset, "mission": _name.lower()},
    )
