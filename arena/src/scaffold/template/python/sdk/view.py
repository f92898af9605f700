"""The board and a position on it. `snake-arena update` replaces this file, so keep your own code out of it."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum
from functools import cached_property
from typing import NamedTuple


class Direction(str, Enum):
    """A move. Iterating over the class goes clockwise from `UP`."""

    UP = "U"
    RIGHT = "R"
    DOWN = "D"
    LEFT = "L"

    def turn_right(self) -> Direction:
        return _CLOCKWISE[_CLOCKWISE.index(self) - 3]

    def opposite(self) -> Direction:
        return _CLOCKWISE[_CLOCKWISE.index(self) - 2]

    def turn_left(self) -> Direction:
        return _CLOCKWISE[_CLOCKWISE.index(self) - 1]


_CLOCKWISE = tuple(Direction)
_STEPS = dict(zip(Direction, [(0, -1), (1, 0), (0, 1), (-1, 0)]))
_ARROWS = dict(zip(Direction, "^>v<"))


class Tile(NamedTuple):
    """A place on the board. (0, 0) is at the top left."""

    x: int
    y: int

    def step(self, direction: Direction) -> Tile:
        dx, dy = _STEPS[direction]
        return Tile(self.x + dx, self.y + dy)

    def distance(self, other: Tile) -> int:
        """The number of steps to `other` on an empty board."""
        return abs(self.x - other.x) + abs(self.y - other.y)


class Board:
    """The board's size, and the layout of `View.mask`: row by row, with a border of one tile on every side."""

    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        self.stride = width + 2

    def contains(self, tile: Tile) -> bool:
        return 0 <= tile.x < self.width and 0 <= tile.y < self.height

    def index(self, tile: Tile) -> int:
        """The place in the mask of a tile on the board or in its border."""
        return (tile.y + 1) * self.stride + tile.x + 1

    def tile_at(self, index: int) -> Tile:
        return Tile(index % self.stride - 1, index // self.stride - 1)

    def neighbour(self, index: int, direction: Direction) -> int:
        dx, dy = _STEPS[direction]
        return index + dy * self.stride + dx


class View:
    """A position as a solver sees it. `body` is head first, and `tick` counts the moves so far.

    It prints as a diagram: `*` is the fruit, a letter is the head and its heading, and arrows lead to the head.
    """

    def __init__(self, board: Board, body: Sequence[Tile], heading: Direction, fruit: Tile, tick: int = 0) -> None:
        self.board = board
        self.body = tuple(body)
        self.head = body[0]
        self.tail = body[-1]
        self.heading = heading
        self.fruit = fruit
        self.tick = tick
        self.stride = board.stride

    @cached_property
    def mask(self) -> bytes:
        """By `Board.index`, 1 for an open tile (empty or fruit) and 0 for the border and the body, tail too."""
        wall = bytearray(self.stride)
        mask = wall + (b"\0" + b"\1" * self.board.width + b"\0") * self.board.height + wall
        for tile in self.body:
            mask[self.board.index(tile)] = 0
        return bytes(mask)

    @cached_property
    def packed_mask(self) -> int:
        """The mask as one number, whose bit `i` is entry `i`."""
        return int(self.mask[::-1].translate(bytes.maketrans(b"\0\1", b"01")), 2)

    def is_open(self, tile: Tile) -> bool:
        return self.board.contains(tile) and self.mask[self.board.index(tile)] == 1

    def legal_moves(self) -> list[Direction]:
        """The moves that do not end the game at once. The head may take the tile that the tail is leaving."""
        steps = [(move, self.head.step(move)) for move in _CLOCKWISE if move != self.heading.opposite()]
        return [move for move, tile in steps if self.is_open(tile) or tile == self.tail]

    @staticmethod
    def parse(diagram: str) -> View:
        """The position in a diagram, for tests. Without a fruit, `fruit` is the head."""
        rows = ["".join(line.split()) for line in diagram.splitlines() if line.strip()]
        symbols = {Tile(x, y): symbol for y, row in enumerate(rows) for x, symbol in enumerate(row)}
        body = [tile for tile, symbol in symbols.items() if symbol in "URDL"]
        if len(body) != 1:
            raise ValueError(f"bad diagram: there must be one head (U, R, D or L), not {len(body)}")
        heading = Direction(symbols[body[0]])
        for tile in body:  # The list grows by the tile behind each.
            behind = {tile.step(move.opposite()): arrow for move, arrow in _ARROWS.items()}
            body += [other for other, arrow in behind.items() if symbols.get(other) == arrow][:1]
        fruit = next((tile for tile, symbol in symbols.items() if symbol == "*"), body[0])
        view = View(Board(len(rows[0]), len(rows)), body, heading, fruit)
        if str(view).replace(" ", "").split() != rows:
            raise ValueError(f"bad diagram: only this much of it is a position:\n{view}")
        if len(body) > 1 and body[1].step(heading) != body[0]:
            raise ValueError("bad diagram: the head must face away from the tile behind it")
        return view

    def __str__(self) -> str:
        symbols = {self.fruit: "*", self.head: self.heading.value}
        for ahead, tile in zip(self.body, self.body[1:]):
            symbols[tile] = next(arrow for move, arrow in _ARROWS.items() if tile.step(move) == ahead)
        rows = [[symbols.get(Tile(x, y), ".") for x in range(self.board.width)] for y in range(self.board.height)]
        return "".join(" ".join(row) + "\n" for row in rows)
