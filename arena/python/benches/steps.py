"""Steps a second of the vector environment, observations included, and its memory. `docs/python.md` has the method.

python steps.py [--peer MODULE:FUNCTION]…

`FUNCTION(num_envs, side)` makes another environment. It returns a function that takes an array of actions, makes one
move in each game, starts new games where they have ended, and returns once the observations are ready. Linux only.
"""

import argparse
import os
import pkgutil
import resource
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import snake_arena

ENVIRONMENTS = 1024
SIDE = 10
STEPS = 1000
PEER_STEPS = 200
ROUNDS = 7
MEMORY_REPEATS = 30
SEED = 1

Actions = NDArray[np.int32]
Step = Callable[[Actions], object]


@dataclass
class Row:
    name: str
    start: Callable[[], Step]
    actions: Actions
    # The share of its steps that are moves. The others only start a game.
    move_share: float = 1.0
    rates: list[float] = field(default_factory=list)

    def measure(self) -> None:
        """Adds the steps of single games in a second of CPU time."""
        step = self.start()
        # The first step may compile. Like a training loop, this holds each result until it has the next one.
        _held = step(self.actions[0])
        before = time.process_time()
        for actions in self.actions[1:]:
            _held = step(actions)
        self.rates.append(self.actions[1:].size / (time.process_time() - before))


def arena(**options: Any) -> Step:
    envs = snake_arena.SnakeVectorEnv(ENVIRONMENTS, SIDE, **options)
    envs.reset(seed=SEED)
    return envs.step


def arena_row(name: str, actions: Actions, **options: Any) -> Row:
    envs = snake_arena.SnakeVectorEnv(ENVIRONMENTS, SIDE, observation="features")
    envs.reset(seed=SEED)
    resets = sum(int((terminated | truncated).sum()) for _, _, terminated, truncated, _ in map(envs.step, actions[:-1]))
    return Row(name, partial(arena, **options), actions, 1 - resets / actions[1:].size)


def skilled_actions(rng: np.random.Generator) -> Actions:
    """Legal moves towards the fruit, which grow long snakes. They play the same games again under the same seed."""
    envs = snake_arena.SnakeVectorEnv(ENVIRONMENTS, SIDE, observation="features")
    features, info = envs.reset(seed=SEED)
    actions = np.empty((STEPS, ENVIRONMENTS), np.int32)
    for row in actions:
        row[:] = (info["action_mask"] * (1 + features[:, 8:12] + rng.random((ENVIRONMENTS, 4)))).argmax(axis=1)
        features, *_, info = envs.step(row)
    return actions


def memory_growth(actions: Actions) -> float:
    """The peak memory after many passes through the actions, over that after the first."""
    step = arena()
    peaks = []
    for _ in range(MEMORY_REPEATS):
        for row in actions:
            step(row)
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    return peaks[-1] / peaks[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peer", action="append", default=[], metavar="MODULE:FUNCTION")
    peer_names = parser.parse_args().peer
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

    rng = np.random.default_rng(SEED)
    random = rng.integers(4, size=(STEPS, ENVIRONMENTS), dtype=np.int32)
    skilled = skilled_actions(rng)
    # This comes first, so that no peer has raised the peak.
    print(f"peak memory, {MEMORY_REPEATS * STEPS:,} steps / {STEPS:,}: {memory_growth(random):.3f}")

    peers = [
        Row(name, partial(pkgutil.resolve_name(name), ENVIRONMENTS, SIDE), random[:PEER_STEPS]) for name in peer_names
    ]
    rows = [
        arena_row("grid, random actions", random),
        arena_row("grid, skilled actions", skilled),
        arena_row("grid, skilled actions, copy=False", skilled, copy=False),
        arena_row("features, skilled actions", skilled, observation="features"),
        *peers,
    ]
    for number in range(ROUNDS):
        for row in reversed(rows) if number % 2 else rows:
            row.measure()

    fastest_peer = max(peers, key=lambda peer: statistics.median(peer.rates), default=None)
    for row in rows:
        line = f"{row.name:35}{statistics.median(row.rates) / 1e6:6.2f} million steps a second"
        if fastest_peer is not None:
            ratios = [ours / theirs for ours, theirs in zip(row.rates, fastest_peer.rates, strict=True)]
            ratio = statistics.median(ratios)
            line += f", {ratio:.1f} times the fastest peer ({min(ratios):.1f} to {max(ratios):.1f})"
            line += f", or {ratio * row.move_share:.1f} in moves alone"
        print(line)
    if fastest_peer is None:
        print("No --peer was given, so there are no ratios.")


if __name__ == "__main__":
    main()
