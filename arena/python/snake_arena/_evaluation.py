"""Playing a policy on the arena's numbered games."""

import os
from pathlib import Path

from tqdm import tqdm

from . import _arguments, _native
from ._results import Results
from ._types import Encoding, FilePath, Policy, Reverse, Size, Start

# Every game is kept in memory until the last one ends.
MOST_GAMES = 10_000_000


def evaluate(
    policy: Policy,
    *,
    size: Size = _arguments.DEFAULT_SIZE,
    games: int = 2000,
    seed: int = 1,
    name: str = "policy",
    out: FilePath | None = None,
    overwrite: bool = False,
    observation: Encoding = "grid",
    stall: int | None = None,
    start: Start = "random",
    start_length: int | None = None,
    reverse: Reverse = "fatal",
    max_moves: int | None = None,
    batch_size: int = 1024,
    progress: bool = True,
) -> Results:
    """Plays the games that `snake-arena run` plays with the same rules, seed and number of games.

    `policy(observations, action_masks)` gets up to `batch_size` games at a time, and returns an action for each. A game
    does not keep its row from one call to the next. A snake with no legal move gives up, and the policy is not asked.

    The results file `out` is written once every game is over, so an interrupt or an error in the policy changes no
    file. One that exists is refused before the first game, unless `overwrite` is true.
    """
    _arguments.policy(policy)
    rules = _arguments.rules(size, stall, start, start_length, reverse, max_moves, seed)
    encoding = _arguments.encoding(observation)
    games = _arguments.integer_in("games", games, 1, MOST_GAMES)
    batch_size = _arguments.games_at_once("batch_size", batch_size, rules)
    overwrite = _arguments.flag("overwrite", overwrite)
    progress = _arguments.flag("progress", progress)
    path = None if out is None else _writable(out, overwrite)
    evaluation = _native.Evaluation(rules, encoding, _arguments.solver_name(name), games, batch_size)

    # With `miniters=0` the clock keeps running while no game ends.
    with tqdm(total=games, desc=repr(name), unit="game", miniters=0, disable=not progress) as bar:
        while evaluation.finished < games:
            observations, action_masks = evaluation.observe()
            actions = policy(observations, action_masks)
            evaluation.step(_arguments.actions("the policy's actions", actions, len(action_masks)))
            bar.update(evaluation.finished - bar.n)
    return Results(evaluation.finish(path, overwrite))


def _writable(out: FilePath, overwrite: bool) -> Path:
    """Refuses now what would otherwise be refused after all the games."""
    text = _arguments.path("out", out)
    path = Path(text).absolute()
    if path.is_dir() or not os.path.basename(text):
        raise IsADirectoryError(f"cannot write {text}: it names a folder; name a file")
    if os.path.lexists(path) and not overwrite:
        raise FileExistsError(f"{path} already exists; pass overwrite=True to replace it")
    if not path.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: its folder does not exist; make that first")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise PermissionError(f"cannot write {path}: permission denied")
    return path
