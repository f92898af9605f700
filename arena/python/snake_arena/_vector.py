"""The vector environment."""

from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _gym, _native, _rendering
from ._types import Encoding, Flags, Floats, Reverse, Size, Start


class SnakeVectorEnv(VectorEnv[Floats, ArrayLike, NDArray[Any]]):
    """Many games at once, as `gymnasium.make_vec("SnakeArena-v1")` gives them. See `SnakeEnv` for one of them.

    Environment `i` plays the games `i`, `i + num_envs`, `i + 2 * num_envs` and so on, all of one seed. The step after
    the end of a game ignores its action, and returns the start of the next game with a reward of 0.

    Each call returns new arrays. With `copy=False`, the observations overwrite those of the call before.
    `max_episode_steps` is Gymnasium's name for `max_moves`, and the lower of the two holds.
    """

    metadata = _gym.METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        size: Size = _arguments.DEFAULT_SIZE,
        *,
        observation: Encoding = "grid",
        stall: int | None = None,
        start: Start = "random",
        start_length: int | None = None,
        reverse: Reverse = "fatal",
        max_moves: int | None = None,
        render_mode: str | None = None,
        copy: bool = True,
        max_episode_steps: int | None = None,
    ) -> None:
        limits = {"max_moves": max_moves, "max_episode_steps": max_episode_steps}
        given = [_arguments.integer_in(name, limit, 1) for name, limit in limits.items() if limit is not None]
        max_moves = min(given, default=None)
        self._rules = _arguments.rules(size, stall, start, start_length, reverse, max_moves)
        self._encoding = _arguments.encoding(observation)
        self._copy = _arguments.flag("copy", copy)
        self._games: _native.Games | None = None
        self._reused: Floats | None = None
        self.num_envs = _arguments.games_at_once("num_envs", num_envs, self._rules)
        self._all_true = np.ones(self.num_envs, np.bool_)
        self.render_mode = _gym.render_mode(render_mode)
        self.single_observation_space = _gym.observation_space(self._rules, observation)
        self.single_action_space = _gym.ActionSpace()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = _gym.VectorActionSpace(self.num_envs)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        """Starts the games from `options["game"]` on, or else from 0 of a new seed, or else each one's next game.

        A first call without a seed draws one, which `np_random_seed` then holds.
        """
        seed, first = _gym.seed_and_game(seed, options, is_first=self._games is None)
        super().reset(seed=seed)
        if seed is not None:
            self._rules = self._rules.with_seed(seed)
        if first is None:
            self._started().start_next_games()
        else:
            self._games = _native.Games(self._rules, self._encoding, first, self.num_envs)
        observations, *columns = self._started().observe(self._reused)
        self._reused = None if self._copy else observations
        return observations, self._info(*columns)

    def step(self, actions: ArrayLike) -> tuple[Floats, Floats, Flags, Flags, dict[str, Any]]:
        """Makes a move in each game, without the GIL. If any action is wrong, no game moves."""
        state, effects = self._started().step(_arguments.actions("actions", actions, self.num_envs), self._reused)
        observations, *columns = state
        return observations, *effects, self._info(*columns)

    def action_masks(self) -> Flags:
        """Which actions are legal, with a row for each game."""
        self._started()
        return self._action_masks.copy()

    def render(self) -> tuple[Any, ...] | None:
        """A diagram (`ansi`) or an image (`rgb_array`) of each game, or `None` without a `render_mode`."""
        if self.render_mode is None:
            return None
        return tuple(_rendering.render(diagram, self.render_mode) for diagram in self._started().diagrams())

    def _started(self) -> _native.Games:
        if self._games is None:
            raise _gym.not_started()
        return self._games

    def _info(self, action_masks: NDArray[Any], scores: NDArray[Any], games: NDArray[Any]) -> dict[str, Any]:
        self._action_masks: Flags = action_masks.copy()
        info = {"action_mask": action_masks, "score": scores, "game": games}
        # By Gymnasium's convention, `_key` says which environments have `key`.
        return info | {f"_{key}": self._all_true.copy() for key in info}
