"""The Gymnasium environment."""

from typing import Any, SupportsIndex

import gymnasium
from gymnasium.error import ResetNeeded

from . import _arguments, _gym, _native, _rendering
from ._types import Encoding, Flags, Floats, Reverse, Size, Start


class SnakeEnv(gymnasium.Env[Floats, SupportsIndex]):
    """One game at a time, as `gymnasium.make("SnakeArena-v1")` gives it.

    The actions 0 to 3 are up, right, down and left, and a fruit earns a reward of 1. An episode is terminated when the
    snake wins or dies, and truncated after `stall` moves in a row without a fruit, by default 50 for each tile,
    or after `max_moves` in all. `start`, `start_length` and `reverse` are the flags of the same names.

    `info` has the `action_mask`, the `score` and the number of the `game`. At the end it also has the `outcome` and its
    `cause`, as in a results file.
    """

    metadata = _gym.METADATA

    def __init__(
        self,
        size: Size = _arguments.DEFAULT_SIZE,
        *,
        observation: Encoding = "grid",
        stall: int | None = None,
        start: Start = "random",
        start_length: int | None = None,
        reverse: Reverse = "fatal",
        max_moves: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        self._rules = _arguments.rules(size, stall, start, start_length, reverse, max_moves)
        self._encoding = _arguments.encoding(observation)
        self._game: _native.Game | None = None
        # Gymnasium's own vector environments write into the metadata of the environments that they hold.
        self.metadata = dict(_gym.METADATA)
        self.observation_space = _gym.observation_space(self._rules, observation)
        self.action_space = _gym.ActionSpace()
        self.render_mode = _gym.render_mode(render_mode)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        """Starts game `options["game"]`, or else game 0 of a new seed, or else the next game.

        A first call without a seed draws one, which `np_random_seed` then holds.
        """
        seed, number = _gym.seed_and_game(seed, options, is_first=self._game is None)
        super().reset(seed=seed)
        if seed is not None:
            self._rules = self._rules.with_seed(seed)
        if number is None:
            number = (self._started().number + 1) & _arguments.LARGEST_NUMBER
        self._game = _native.Game(self._rules, self._encoding, number)
        return _observe(self._game)

    def step(self, action: SupportsIndex) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        """Makes one move. A fatal move leaves the position as it was."""
        game = self._started()
        if game.outcome is not None:
            ending = "is capped" if game.outcome == "capped" else f"has {game.outcome}"
            raise ResetNeeded(f"game {game.number} is over, since the snake {ending}; call reset() first")
        score_before = game.score
        game.step(_arguments.action(action))
        observation, info = _observe(game)
        outcome = game.outcome
        if outcome is not None:
            info.update(outcome=outcome, cause=game.cause)
        reward = float(game.score - score_before)
        return observation, reward, outcome in ("won", "died"), outcome in ("stalled", "capped"), info

    def action_masks(self) -> Flags:
        """Which actions are legal, for sb3-contrib. None is when the snake is trapped."""
        _, action_masks = self._started().observe()
        return action_masks.reshape(4)

    def render(self) -> Any:
        """The position as a diagram (`ansi`) or an image (`rgb_array`), or `None` without a `render_mode`."""
        return None if self.render_mode is None else _rendering.render(self._started().diagram(), self.render_mode)

    def _started(self) -> _native.Game:
        if self._game is None:
            raise _gym.not_started()
        return self._game


def _observe(game: _native.Game) -> tuple[Floats, dict[str, Any]]:
    observations, action_masks = game.observe()
    return observations[0], {"action_mask": action_masks[0], "score": game.score, "game": game.number}
