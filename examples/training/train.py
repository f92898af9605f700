"""Trains a network by Q-learning, saves its weights beside this file, and evaluates it on unseen games."""

import argparse
from pathlib import Path

import gymnasium
import numpy as np
from tqdm import trange

import snake_arena
from network import Network, best_legal

TRAINING_SEED = 1000
EVALUATION_SEED = 1
ENVIRONMENTS = 256
STEPS = 10_000
DISCOUNT = 0.95
DEATH = -2.0


def train(seed: int) -> Network:
    envs = gymnasium.make_vec("SnakeArena-v1", num_envs=ENVIRONMENTS, size=10, observation="features")
    observations, info = envs.reset(seed=seed)
    rng = np.random.default_rng(seed)
    network = Network.random(observations.shape[1], 64, rng)
    playing = np.ones(ENVIRONMENTS, np.bool_)

    for step in trange(STEPS, desc="training", unit="step"):
        # Both the random moves and the steps of learning fade away.
        remaining = 1 - step / STEPS
        random_actions = best_legal(rng.random((ENVIRONMENTS, 4), np.float32), info["action_mask"])
        explores = rng.random(ENVIRONMENTS) < 0.2 * remaining**2
        actions = np.where(explores, random_actions, network.policy(observations, info["action_mask"]))
        next_observations, rewards, terminated, truncated, info = envs.step(actions)

        # A snake with no legal move is as good as dead.
        future = np.where(info["action_mask"], network.values(next_observations), DEATH).max(axis=1)
        targets = rewards + DISCOUNT * future
        # The fatal step was foreseen just above, and the step after it only starts the next game.
        playing &= ~terminated
        network.learn(observations[playing], actions[playing], targets[playing], rate=0.3 * remaining)
        observations = next_observations
        playing = ~(terminated | truncated)
    return network


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", nargs="?", type=Path, help="a new results file for the evaluation")
    out = parser.parse_args().out
    # New weights would no longer be those that played the file's games.
    if out is not None and out.exists():
        parser.error(f"{out} already exists; delete it, or name another file")
    network = train(TRAINING_SEED)
    network.save()
    results = snake_arena.evaluate(network.policy, observation="features", seed=EVALUATION_SEED, name="net", out=out)
    print(f"The average score of {len(results)} unseen games is {results.score.mean():.1f}.")
