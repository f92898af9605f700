"""A solver and the protocol. `snake-arena update` replaces this file, so keep your own code out of it."""

from __future__ import annotations

import json
import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Callable, ClassVar, NamedTuple, TypeVar

from .rng import Rng
from .view import Board, Direction, Tile, View

T = TypeVar("T")
S = TypeVar("S", bound="Solver")


class Option(NamedTuple):
    """A setting that users give as `./mine,NAME=VALUE`."""

    name: str
    default: str
    help: str = ""


class SetupError(Exception):
    """Raise this from a solver's `__init__` to refuse the board or an option."""


@dataclass(frozen=True)
class Setup:
    """What a solver knows before a game."""

    board: Board
    seed: int = 0
    options: Mapping[str, str] = field(default_factory=dict)

    def build(self, solver: type[S]) -> S:
        """Makes a solver, with the defaults of the options that are not given."""
        defaults = {option.name: option.default for option in solver.OPTIONS}
        for name in self.options:
            if name not in defaults:
                raise SetupError(f"{solver.NAME} has no option `{name}`")
        return solver(Setup(self.board, self.seed, {**defaults, **self.options}))

    def rng(self) -> Rng:
        """The game's random numbers. Each call starts them afresh, so keep the result."""
        return Rng(self.seed)

    def option(self, name: str, parse: Callable[[str], T]) -> T:
        """An option as `parse` reads it, such as `int`, `float` or `str`. For a `bool`, use `choice`."""
        try:
            return parse(self.options[name])
        except ValueError as error:
            raise SetupError(f"bad option {name}={self.options[name]}: {error}") from error

    def choice(self, name: str, choices: Mapping[str, T]) -> T:
        """The meaning of an option that is one of a few words."""
        if self.options[name] not in choices:
            raise SetupError(f"bad option {name}={self.options[name]}: choose from {', '.join(choices)}")
        return choices[self.options[name]]


@dataclass
class Marks:
    """What `snake-arena watch` draws on the board."""

    lists: dict[str, list[list[int | str]]] = field(default_factory=dict)

    def route(self, tiles: Iterable[Tile]) -> None:
        """The planned route, in order, from the tile after the head."""
        for tile in tiles:
            self._add("route", tile)

    def cycle(self, tiles: Iterable[Tile]) -> None:
        for tile in tiles:
            self._add("cycle", tile)

    def ring(self, tile: Tile, steps: int) -> None:
        """Says that a search reached `tile` in `steps` steps."""
        self._add("rings", tile, int(steps))

    def number(self, tile: Tile, number: int) -> None:
        self._add("numbers", tile, int(number))

    def note(self, tile: Tile, text: str) -> None:
        self._add("notes", tile, str(text))

    def _add(self, kind: str, tile: Tile, *details: int | str) -> None:
        self.lists.setdefault(kind, []).append([int(tile.x), int(tile.y), *details])


class Solver(ABC):
    """A Snake player. A fresh one is made for each game, and its moves should depend on its setup and views alone."""

    NAME: ClassVar[str]
    VERSION: ClassVar[str] = "0.1.0"
    DESCRIPTION: ClassVar[str] = ""
    OPTIONS: ClassVar[Sequence[Option]] = ()

    def __init__(self, setup: Setup) -> None:  # noqa: B027
        """Prepares for one game, or raises `SetupError`."""

    @abstractmethod
    def next_move(self, view: View) -> Direction | Iterable[Direction] | None:
        """Chooses a move, or several, which are played until one eats the fruit. No move at all gives up."""

    def mark(self, view: View, marks: Marks) -> None:  # noqa: B027
        """Shows the thinking behind the answer just given for `view`. It is called only while somebody watches."""


def serve(solver: type[Solver]) -> None:
    """Plays the arena's games until it has no more. From here on, whatever is printed goes to stderr."""
    with open(os.dup(1), "w", encoding="utf-8") as answers:
        os.dup2(2, 1)
        sys.stdout.flush()
        sys.stdout = sys.stderr

        def send(**message: Any) -> None:
            answers.write(json.dumps(message) + "\n")
            answers.flush()

        answers.write("\n")  # This ends any line that has been printed in part.
        options = [option._asdict() for option in solver.OPTIONS]
        send(protocol=1, name=solver.NAME, version=solver.VERSION, description=solver.DESCRIPTION, options=options)
        for message in map(json.loads, sys.stdin.buffer):
            if message["type"] == "game":
                board = Board(message["width"], message["height"])
                try:
                    player = Setup(board, int(message["seed"]), message["options"]).build(solver)
                    send(ready=True)
                except SetupError as refusal:
                    send(refuse=str(refusal))
            elif message["type"] == "turn":
                send(**_answer(player, board, message))


def _answer(player: Solver, board: Board, turn: Mapping[str, Any]) -> dict[str, Any]:
    body = [Tile(x, y) for x, y in turn["body"]]
    view = View(board, body, Direction(turn["heading"]), Tile(*turn["fruit"]), turn["tick"])
    moves = player.next_move(view)
    try:
        # A direction is a string of one letter, so one joins like a list of them.
        letters = "" if moves is None else "".join(moves)
    except TypeError as error:
        raise TypeError(f"next_move must return a Direction, a list of them or None, not {moves!r}") from error
    if not turn.get("watched"):
        return {"moves": letters}
    marks = Marks()
    player.mark(view, marks)
    return {"moves": letters, "marks": marks.lists}
