"""What the single and the vector environment have in common."""

import secrets
from copy import deepcopy
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from . import _arguments, _native
from ._types import Floats

METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 12}


class ActionSpace(spaces.Discrete):
    """`Discrete(4)`, whose `sample` also takes the boolean masks that the environments give."""

    def __init__(self) -> None:
        super().__init__(4)

    def sample(self, mask: Any = None, probability: Any = None) -> np.int64:
        if isinstance(mask, np.ndarray) and mask.dtype == np.bool_:
            mask = mask.astype(np.int8)
        return super().sample(mask, probability)


class VectorActionSpace(spaces.MultiDiscrete):
    """An action for each environment. `sample` also takes the array of boolean masks that a vector gives."""

    def __init__(self, num_envs: int, seed: np.random.Generator | None = None) -> None:
        super().__init__(np.full(num_envs, 4), seed=seed)

    def sample(self, mask: Any = None, probability: Any = None) -> NDArray[np.int64]:
        if isinstance(mask, np.ndarray) and mask.dtype == np.bool_:
            mask = tuple(mask.astype(np.int8))
        return super().sample(mask, probability)


@batch_space.register(ActionSpace)
def _batch_actions(space: ActionSpace, n: int = 1) -> VectorActionSpace:
    """Gives Gymnasium's own vectors an action space that takes the masks too."""
    return VectorActionSpace(n, deepcopy(space.np_random))


def observation_space(rules: _native.Rules, observation: str) -> spaces.Space[Floats]:
    return spaces.Box(0.0, 1.0, _native.observation_shape(rules, observation), np.float32)


def render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in METADATA["render_modes"]:
        raise ValueError(f'render_mode must be "ansi", "rgb_array" or None, not {mode!r}')
    return mode


def seed_and_game(seed: object, options: object, is_first: bool) -> tuple[int | None, int | None]:
    """The new seed and the game that a `reset` asks for. `None` keeps the seed, or goes on to the next game."""
    if options is None:
        options = {}
    if not isinstance(options, dict):
        raise TypeError(f'options must be a dict like {{"game": 7}}, not {options!r}')
    if unknown := options.keys() - {"game"}:
        raise ValueError(f'reset has no option {unknown.pop()!r}; its only one is "game"')
    if seed is None and is_first:
        # Tools that read JSON round larger numbers.
        seed = secrets.randbits(53)
    game = None if options.get("game") is None else _arguments.integer_in("game", options["game"])
    if seed is None:
        return None, game
    return _arguments.integer_in("seed", seed), game or 0


def not_started() -> ResetNeeded:
    return ResetNeeded("there is no game yet; call reset() first")
