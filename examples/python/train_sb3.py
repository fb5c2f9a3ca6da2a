"""Stable-Baselines3's PPO learns the recovery's potential gains. It needs `pip install
stable-baselines3`. The safety filter is off, so that only the agent keeps clear of the wake."""

import gymnasium
import numpy as np
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

import aerodock

SCENARIO = aerodock.Scenario("recovery-straight", {"safety.filter": False})


def evaluate(agent: PPO, flights: int = 1000) -> None:
    """Fly each flight's first episode, on a seed that training does not use."""
    envs = gymnasium.make_vec("aerodock/Recovery-v0", flights, scenario=SCENARIO)
    observations, _ = envs.reset(seed=1000)
    returns, times_s = np.zeros(flights), np.full(flights, np.nan)
    flying = np.ones(flights, bool)
    while flying.any():
        actions, _ = agent.predict(observations, deterministic=True)
        observations, rewards, terminated, truncated, info = envs.step(actions)
        returns += rewards * flying
        if info:
            docked = flying & info["is_success"]
            times_s[docked] = info["time_s"][docked]
        flying &= ~(terminated | truncated)
    times_s = times_s[~np.isnan(times_s)]
    print(
        f"{agent.num_timesteps:7} steps: return {returns.mean():6.2f}, {len(times_s)} of {flights}"
        + (f" docked, in {times_s.mean():.1f} s" if len(times_s) else " docked")
    )


if __name__ == "__main__":
    training = make_vec_env(lambda: gymnasium.make("aerodock/Recovery-v0", scenario=SCENARIO), 16)
    agent = PPO("MlpPolicy", training, n_steps=128, batch_size=256, learning_rate=1e-3, seed=0)
    evaluate(agent)
    for _ in range(4):
        agent.learn(25_000, reset_num_timesteps=False)
        evaluate(agent)
