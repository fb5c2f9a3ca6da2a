"""The Gymnasium environments."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics

# Python cannot load the library under the sanitizers.
pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("ad"), pytest.mark.filterwarnings("error")]

RECOVERY, LANDING, TRACKING = (
    f"aerodock/{each}-v0" for each in ("Recovery", "Landing", "Tracking")
)


def first_episodes(envs, agent, seed=5):
    """The info and the return of each flight's first episode. The agent sees SI units."""
    observations, _ = envs.reset(seed=seed)
    flying, ends = np.ones(envs.num_envs, bool), {"return": np.zeros(envs.num_envs)}
    while flying.any():
        seen = observations * envs.observation_scales
        actions = np.broadcast_to(agent(seen), envs.action_space.shape)
        observations, rewards, terminated, truncated, info = envs.step(actions)
        ends["return"] += rewards * flying
        ended = flying & (terminated | truncated)
        for key, column in {**info, "truncated": truncated}.items():
            ends.setdefault(key, column.copy())[ended] = column[ended]
        flying &= ~ended
    return ends


def land_by_commands(seen):
    """Over the pad at a safe height, and then down."""
    offset, height = seen[:, :2], -seen[:, 2]
    level = np.linalg.norm(offset, axis=1)
    sink = np.where(level < 0.1 + 0.15 * height, 0.25 + 0.4 * height, height - 4)
    return np.column_stack([0.6 * offset / 6, -sink / 1.5]).clip(-0.5, 0.5)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        (RECOVERY, {}),
        (RECOVERY, {"actions": "commands", "scenario": "recovery-towed"}),
        (LANDING, {}),
        (LANDING, {"actions": "commands", "scenario": "landing-fleet"}),
        (LANDING, {"actions": "motors", "true_state": True}),
        (TRACKING, {"actions": "motors"}),
    ],
)
def test_check_env_passes_without_a_warning(name, options):
    check_env(gymnasium.make(name, **options).unwrapped)


@pytest.mark.parametrize("preset", ["landing-cruise", "landing-fleet"])
def test_unchanged_gains_land_exactly_as_the_mission_does(ad, preset):
    ends = first_episodes(gymnasium.make_vec(LANDING, 7, scenario=preset), lambda _: 0)
    runs = ad.run(preset, runs=7, seed=5)
    for name in "outcome", "time_s", "touchdown_error_m", "sink_mps", "min_clearance_m":
        np.testing.assert_array_equal(ends[name], runs[name])


def test_tracking_is_the_missions_and_its_end_is_a_truncation(ad):
    scenario = ad.Scenario("track-spiral", {"time_limit_s": 20})
    ends = first_episodes(gymnasium.make_vec(TRACKING, 5, scenario=scenario), lambda _: 0)
    runs = ad.run(scenario, runs=5, seed=5)
    np.testing.assert_array_equal(ends["rms_error_m"], runs["rms_error_m"])
    assert ends["truncated"].all() and ends["is_success"].all()
    envs = gymnasium.make_vec(TRACKING, 5, scenario=scenario, actions="commands")
    assert (first_episodes(envs, lambda seen: seen[:, :3] / 2)["rms_error_m"] < 0.1).all()
    lost = first_episodes(envs, lambda _: 1)
    assert set(lost["outcome"]) == {"missed"} and not lost["truncated"].any()
    assert lost["return"].max() < 0.1 * ends["return"].min()


def test_softer_gains_land_less_exactly():
    envs = gymnasium.make_vec(LANDING, 16, scenario="landing-cruise")
    soft, usual = (first_episodes(envs, lambda _, gain=gain: gain) for gain in (-1, 0))
    assert soft["return"].mean() < usual["return"].mean() - 0.5


def test_the_shipped_policy_flies_the_environment_as_it_does_the_mission(ad):
    scenario, policy = ad.Scenario("recovery-straight", {"guidance.law": "prl"}), ad.Policy()
    envs = gymnasium.make_vec(RECOVERY, 24, scenario=scenario)
    ends = first_episodes(envs, lambda seen: policy.actions(seen[:, :6]))
    assert ends["is_success"].all()
    np.testing.assert_allclose(ends["time_s"], ad.run(scenario, runs=24, seed=5)["time_s"], 0.01)
    assert ends["return"].mean() > first_episodes(envs, lambda _: 0)["return"].mean()


@pytest.mark.parametrize("filtered", [False, True])
def test_recovery_commands_are_rates_that_the_safety_filter_guards(filtered):
    start = {"offset_m": [-10, 0, -600], "offset_spread_m": [0, 0, 0], "speed_mps": 161}
    start |= {"speed_spread_mps": 0, "psi_spread_rad": 0, "gamma_spread_rad": 0}
    changes = {"start": start, "safety.filter": filtered, "time_limit_s": 40}
    envs = gymnasium.make_vec(RECOVERY, 1, actions="commands", changes=changes, interval_s=0.5)
    envs.reset(seed=1)
    seen = envs.step([[0.5, -0.25, 0]])[0][0] * envs.observation_scales
    seen, uav = dict(zip(envs.observation_names, seen, strict=True)), envs.scenario
    assert seen["excess_speed_mps"] == pytest.approx(uav["uav.max_acceleration_mps2"] / 4, 1e-3)
    assert seen["gamma_rad"] == pytest.approx(-uav["uav.max_gamma_rate_radps"] / 8, 1e-3)
    dive = first_episodes(envs, lambda seen: [[seen[0, 3], -0.2 - seen[0, 19], 0]])
    assert dive["outcome"][0] == ("timeout" if filtered else "breach")
    assert dive["truncated"][0] == filtered


@pytest.mark.parametrize(
    "options",
    [{}, {"true_state": True}, {"scenario": "landing-fleet", "changes": {"fleet.traced": 2}}],
)
def test_a_simple_rule_lands_by_commands(options):
    envs = gymnasium.make_vec(LANDING, 8, actions="commands", **options)
    ends = first_episodes(envs, land_by_commands)
    assert ends["is_success"].sum() >= 7
    assert (ends["return"][ends["is_success"]] > 5).all()


def test_stopped_motors_end_in_a_breach_that_costs_more_than_waiting():
    options = {"true_state": True, "changes": {"time_limit_s": 10}}
    falls = first_episodes(
        gymnasium.make_vec(LANDING, 4, actions="motors", **options), lambda _: -1
    )
    waits = first_episodes(
        gymnasium.make_vec(LANDING, 4, actions="commands", **options), lambda _: 0
    )
    assert set(falls["outcome"]) == {"breach"} and not falls["truncated"].any()
    assert set(waits["outcome"]) == {"timeout"} and waits["truncated"].all()
    assert falls["return"].max() < waits["return"].min()


def test_motors_fly_the_same_whichever_state_is_observed():
    seen = []
    for true_state in False, True:
        env = gymnasium.make(LANDING, actions="motors", true_state=true_state, interval_s=0.1)
        env.reset(seed=2)
        seen.append([env.step(np.float32([0.1, 0, 0, 0.05]))[1] for _ in range(5)])
    assert seen[0] == seen[1]


def test_rendered_frames_find_the_pad():
    start = {"offset_m": [0, 0, -4], "offset_spread_m": [0, 0, 0]}
    changes = {"start": start, "camera.rate_hz": 5, "sensors.gnss_disagreement_m": [0, 0, 0]}
    envs = gymnasium.make_vec(LANDING, 2, scenario="landing-day", changes=changes, interval_s=1)
    unseen = envs.observation_names.index("unseen_s")
    assert (envs.reset(seed=1)[0][:, unseen] == 1).all()
    assert (envs.step(np.zeros((2, 4)))[0][:, unseen] < 0.5).all()


@pytest.mark.parametrize("mode", list(AutoresetMode))
def test_a_vector_flight_is_the_single_environment_in_each_autoreset_mode(mode):
    options = {"actions": "commands", "changes": {"time_limit_s": 0.3}}
    envs = gymnasium.make_vec(LANDING, 3, autoreset_mode=mode, **options)
    env, action = gymnasium.make(LANDING, **options), np.float32([0.3, -2, 0.1]).clip(-1, 1)
    actions = np.tile([0.3, -2, 0.1], (3, 1))
    observations, info = envs.reset(seed=4)
    for episode in 2, 5:
        assert (observations[2] == env.reset(seed=4, options={"episode": episode})[0]).all()
        for _ in range(3):
            observations, rewards, _, truncated, info = envs.step(actions)
            observation, reward, _, is_truncated, ending = env.step(action)
            assert (rewards[2], truncated[2]) == (reward, is_truncated)
        assert (info.get("final_obs", observations)[2] == observation).all()
        assert info.get("final_info", info)["run"][2] == ending["run"] == episode
        if mode is AutoresetMode.NEXT_STEP:
            observations, rewards, _, truncated, _ = envs.step(actions)
            assert not rewards.any() and not truncated.any()
        elif mode is AutoresetMode.DISABLED:
            with pytest.raises(ValueError, match="reset the flights"):
                envs.step(actions)
            observations, _ = envs.reset(options={"reset_mask": truncated})


def test_gymnasiums_wrappers_read_the_info():
    envs = gymnasium.make_vec(RECOVERY, 2, changes={"time_limit_s": 2})
    envs = DictInfoToList(RecordEpisodeStatistics(envs))
    envs.reset(seed=1)
    _, rewards, _, _, infos = envs.step(envs.action_space.sample())
    assert (infos[1]["outcome"], infos[1]["episode"]["r"]) == ("timeout", rewards[1])


def test_unseeded_environments_differ():
    starts = [gymnasium.make(RECOVERY).reset()[0] for _ in range(2)]
    assert (starts[0] != starts[1]).any()


def test_bad_input_is_named(ad):
    envs = gymnasium.make_vec(RECOVERY, 2)
    cases = {
        "reset the environment first": lambda: envs.step(np.zeros((2, 6))),
        "NaN": lambda: (envs.reset(), envs.step(np.full((2, 6), np.nan))),
        "shape of": lambda: envs.step(np.zeros(6)),
        "reset_mask": lambda: envs.reset(options={"reset_mask": [0, 1]}),
        "only 'episode'": lambda: envs.reset(options={"episod": 1}),
        "no rotors": lambda: gymnasium.make(RECOVERY, actions="motors"),
        "expected gains": lambda: gymnasium.make(RECOVERY, actions="rates"),
        "its sensor": lambda: gymnasium.make(RECOVERY, scenario="recovery-towed", true_state=True),
        "expected a landing": lambda: gymnasium.make(LANDING, scenario="recovery-wide"),
        "interval_s": lambda: gymnasium.make(LANDING, interval_s=-1),
        "65536": lambda: gymnasium.make_vec(LANDING, 10**6),
    }
    for named, case in cases.items():
        with pytest.raises(ad.BadInput, match=named):
            case()
