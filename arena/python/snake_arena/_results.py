"""Finished games, as NumPy columns and as replays."""

import math
import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _arguments, _native
from ._types import Encoding, FilePath, Flags, Floats

LARGEST_REPLAY_GIB = 4


class Replay(NamedTuple):
    """A row for each move: what the solver saw, the action that it then chose, and that action's reward."""

    observations: Floats
    action_masks: Flags
    actions: NDArray[np.int64]
    rewards: Floats


class Results:
    """Games with a row each, in order of solver and then of game. `read_results` and `evaluate` make them.

    The columns are named as in a results file. `cause` is empty where a file has `null`.
    """

    def __init__(self, records: _native.Records) -> None:
        if not isinstance(records, _native.Records):
            raise TypeError("Results are made by read_results and evaluate")
        self.size: tuple[int, int] = records.rules.size
        self.seed: int = records.rules.seed
        self.stall: int = records.rules.stall
        self.start, self.start_length, self.reverse, self.max_moves = records.rules.variant
        self._rules = records.rules
        self._labels = records.labels

        columns = records.columns()
        outcomes, causes = np.array(records.outcomes()).T
        self.solver: NDArray[np.str_] = np.array(records.labels)[columns["solver"]]
        self.game: NDArray[np.uint64] = columns["game"]
        self.outcome: NDArray[np.str_] = outcomes[columns["outcome"]]
        self.cause: NDArray[np.str_] = causes[columns["outcome"]]
        self.score: NDArray[np.int64] = columns["score"]
        self.moves: NDArray[np.int64] = columns["moves"]
        self.merit: NDArray[np.float64] = columns["merit"]
        self.time_ns: NDArray[np.uint64] = columns["time_ns"]
        # Replays have their own copies, since a user may change a column in place.
        self._games = self.game.copy()
        self._move_counts = self.moves.copy()
        self._packed_moves = records.packed_moves()

    def columns(self) -> dict[str, NDArray[Any]]:
        """Every column by its name, as `pandas.DataFrame` takes them."""
        names = ("solver", "game", "outcome", "cause", "score", "moves", "merit", "time_ns")
        return {name: getattr(self, name) for name in names}

    def replay(self, row: int, *, observation: Encoding = "grid", start: int = 0, stop: int | None = None) -> Replay:
        """The moves of the game in `row`, or the slice of them from `start` to `stop`. A fatal move is left out."""
        encoding = _arguments.encoding(observation)
        row = _arguments.integer("row", row)
        if not -len(self) <= row < len(self):
            raise IndexError(f"there is no row {row} among {len(self)} games")
        start = _arguments.integer("start", start)
        stop = None if stop is None else _arguments.integer("stop", stop)
        moves = range(self._move_counts[row])[start:stop]
        numbers = len(moves) * math.prod(_native.observation_shape(self._rules, encoding))
        gib = numbers * np.dtype(np.float32).itemsize / 2**30
        if gib > LARGEST_REPLAY_GIB:
            raise ValueError(
                f"{len(moves)} observations would take {gib:.1f} GiB, over the limit of {LARGEST_REPLAY_GIB}; "
                "replay the game in parts, with start= and stop="
            )
        game, packed = int(self._games[row]), self._packed_moves[row]
        observed, actions, rewards = _native.replay(self._rules, encoding, game, packed, moves.start, len(moves))
        return Replay(*observed, actions, rewards)

    def __len__(self) -> int:
        return len(self._games)

    def __repr__(self) -> str:
        width, height = self.size
        solvers = ", ".join(map(repr, self._labels))
        return f"<Results: {len(self)} games of {solvers} on {width}x{height}, seed {self.seed}{self._rules.unusual()}>"


def read_results(*paths: FilePath) -> Results:
    """Reads results files, and merges and verifies them as `snake-arena report --verify` does.

    A file that cannot be read raises `OSError`. One that is damaged, or holds a false game, raises `ValueError`.
    """
    if not paths:
        raise TypeError("read_results needs the path of at least one results file")
    records, messages = _native.Records.read([_arguments.path("each argument", path) for path in paths])
    for message in messages:
        warnings.warn(message, stacklevel=2)
    return Results(records)
