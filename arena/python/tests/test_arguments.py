"""A wrong argument raises an ordinary exception that names it."""

import re

import numpy as np
import pytest
from gymnasium.error import ResetNeeded

import snake_arena
from snake_arena import SnakeEnv, SnakeVectorEnv


def raises(error, message):
    return pytest.raises(error, match=re.escape(message))


def evaluate(**options):
    return snake_arena.evaluate(**{"policy": lambda _, masks: masks.argmin(axis=1), "games": 2} | options)


@pytest.mark.parametrize("make", [SnakeEnv, SnakeVectorEnv, evaluate])
@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"size": 1}, ValueError, 'bad size "1": each side of a board must be from 2 to 128'),
        ({"size": (10, 129)}, ValueError, 'bad size "10x129"'),
        ({"size": -5}, ValueError, 'bad size "-5": each side'),
        ({"size": 10**30}, ValueError, "from 2 to 128"),
        ({"size": "big"}, ValueError, "a size is written WIDTHxHEIGHT"),
        ({"size": (4, 4, 4)}, ValueError, "size must be one side or (width, height), not (4, 4, 4)"),
        ({"size": 10.0}, TypeError, "size must be an integer, not 10.0"),
        ({"size": (4, None)}, TypeError, "each side of size must be an integer, not None"),
        ({"stall": 0}, ValueError, "stall must be from 1 to"),
        ({"observation": "pixels"}, ValueError, 'observation must be "grid" or "features", not \'pixels\''),
        ({"observation": None}, ValueError, "observation must be"),
    ],
)
def test_the_rules(make, options, error, message):
    with raises(error, message):
        make(**options)


@pytest.mark.parametrize("make", [SnakeEnv, SnakeVectorEnv])
@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"seed": -1}, ValueError, "seed must be from 0 to 18446744073709551615, not -1"),
        ({"seed": 2**64}, ValueError, "seed must be from 0"),
        ({"seed": [1, 2]}, TypeError, "seed must be an integer, not [1, 2]"),
        ({"options": {"game": -1}}, ValueError, "game must be from 0"),
        ({"options": {"games": 1}}, ValueError, "reset has no option 'games'"),
        ({"options": 7}, TypeError, "options must be a dict"),
    ],
)
def test_a_reset(make, arguments, error, message):
    with raises(error, message):
        make().reset(**arguments)


@pytest.mark.parametrize(
    ("action", "error"),
    [(4, ValueError), (-1, ValueError), (2**70, ValueError)]
    + [(action, TypeError) for action in (1.0, True, "U", None, np.array([1, 2]))],
)
def test_an_action(action, error):
    env = SnakeEnv()
    env.reset(seed=1)
    with raises(error, "action must be"):
        env.step(action)


@pytest.mark.parametrize(
    ("actions", "error", "message"),
    [
        ([0], ValueError, "must have the shape (2,), one for each game, not (1,)"),
        ([], ValueError, "not (0,)"),
        (np.zeros((2, 4), np.float32), ValueError, "not (2, 4)"),
        (0, ValueError, "not ()"),
        ([0, [1]], ValueError, "must be a flat list or array"),
        ([0, -1], ValueError, "row 1 is -1"),
        ([0.0, 1.0], TypeError, "must be integers, not float64"),
        ([True, False], TypeError, "must be integers, not bool"),
        (None, TypeError, "must be integers, not None"),
    ],
)
def test_actions(actions, error, message):
    envs = SnakeVectorEnv(2)
    with raises(ResetNeeded, "call reset() first"):
        envs.step(actions)
    envs.reset(seed=1)
    with raises(error, message):
        envs.step(actions)
    with raises(error, message):
        evaluate(policy=lambda *_: actions)


@pytest.mark.parametrize(
    ("function", "options", "error", "message"),
    [
        (SnakeEnv, {"render_mode": "text"}, ValueError, "render_mode must be"),
        (SnakeVectorEnv, {"num_envs": 0}, ValueError, "num_envs on 10x10 must be from 1 to 671088, not 0"),
        (SnakeVectorEnv, {"num_envs": 5000, "size": 128}, ValueError, "from 1 to 4096, not 5000"),
        (evaluate, {"games": 0}, ValueError, "games must be from 1"),
        (evaluate, {"games": 1e3}, TypeError, "games must be an integer"),
        (evaluate, {"batch_size": 10**12}, ValueError, "batch_size on 10x10 must be"),
        (evaluate, {"policy": "greedy"}, TypeError, "policy must be a function"),
        (evaluate, {"name": " "}, ValueError, "name must have"),
        (evaluate, {"out": 1}, TypeError, "out must be a path"),
        (evaluate, {"out": ""}, ValueError, "out must be a path, not ''"),
        (evaluate, {"out": "a\0"}, ValueError, "out must be a path"),
        (evaluate, {"progress": "no"}, TypeError, "progress must be True or False"),
        (evaluate, {"overwrite": "no"}, TypeError, "overwrite must be True or False"),
        (snake_arena.observe, {"diagram": ". . \n . *"}, ValueError, "there must be one head"),
        (snake_arena.observe, {"diagram": [[0]]}, TypeError, "diagram must be a string"),
        (snake_arena.read_results, {}, TypeError, "at least one results file"),
        (lambda: snake_arena.read_results(["a"]), {}, TypeError, "each argument must be a path, not ['a']"),
        (snake_arena.Results, {"records": "a.jsonl"}, TypeError, "made by read_results and evaluate"),
    ],
)
def test_the_rest(function, options, error, message):
    with raises(error, message):
        function(**options)
