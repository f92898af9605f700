"""The names and arguments of release 2. Later releases may add to them. Frozen: if this fails, mend the package."""

import inspect
import operator

import gymnasium
import pytest

import snake_arena


def evaluate(
    policy, *, size=10, games=2000, seed=1, name="policy", out=None, overwrite=False, observation="grid", stall=None,
    batch_size=1024, progress=True,
): ...  # fmt: skip


# Each function as that release declared it, less its annotations.
SIGNATURES = {
    "SnakeEnv": lambda size=10, *, observation="grid", stall=None, render_mode=None: ...,
    "SnakeEnv.reset": lambda self, *, seed=None, options=None: ...,
    "SnakeEnv.step": lambda self, action: ...,
    "SnakeEnv.action_masks": lambda self: ...,
    "SnakeEnv.render": lambda self: ...,
    "SnakeVectorEnv": lambda num_envs=1, size=10, *, observation="grid", stall=None, render_mode=None, copy=True: ...,
    "SnakeVectorEnv.reset": lambda self, *, seed=None, options=None: ...,
    "SnakeVectorEnv.step": lambda self, actions: ...,
    "SnakeVectorEnv.action_masks": lambda self: ...,
    "SnakeVectorEnv.render": lambda self: ...,
    "evaluate": evaluate,
    "observe": lambda diagram, *, observation="grid": ...,
    "serve": lambda policy, *, name="policy", observation="grid", size=None: ...,
    "read_results": lambda *paths: ...,
    "Results.columns": lambda self: ...,
    "Results.replay": lambda self, row, *, observation="grid", start=0, stop=None: ...,
    "Replay": lambda observations, action_masks, actions, rewards: ...,
}


@pytest.mark.parametrize("name", SIGNATURES)
def test_every_call_still_means_the_same(name):
    released = inspect.signature(SIGNATURES[name]).parameters
    now = inspect.signature(operator.attrgetter(name)(snake_arena)).parameters
    for place, old in enumerate(released.values()):
        assert (now[old.name].kind, now[old.name].default) == (old.kind, old.default)
        assert old.kind == old.KEYWORD_ONLY or list(now)[place] == old.name
    assert all(new.default is not new.empty for new in now.values() if new.name not in released)


def test_every_name_is_still_exported():
    assert {name.split(".")[0] for name in SIGNATURES} | {"Policy"} <= set(snake_arena.__all__)


def test_the_environments_keep_their_name_shapes_and_keys():
    for make, leading in [(gymnasium.make, ()), (gymnasium.make_vec, (1,))]:
        for encoding, shape in [("grid", (4, 5, 6)), ("features", (21,))]:
            observation, info = make("SnakeArena-v1", size=(5, 4), observation=encoding).reset(options={"game": 7})
            assert observation.shape == leading + shape
            assert {"action_mask", "score", "game"} <= info.keys()


def test_results_keep_their_attributes(towards_fruit):
    results = snake_arena.evaluate(towards_fruit, observation="features", size="5x4", games=3, progress=False)
    assert (results.size, results.seed, results.stall, len(results)) == ((5, 4), 1, 1000, 3)
    columns = ["solver", "game", "outcome", "cause", "score", "moves", "merit", "time_ns"]
    assert list(results.columns())[: len(columns)] == columns
    assert all(len(getattr(results, column)) == 3 for column in columns)
    assert len(results.replay(0)) == 4
