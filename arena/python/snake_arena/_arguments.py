"""Checks of what users pass. Each returns the value as the native module takes it, or raises an error that names it."""

import operator
import os
import reprlib
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._types import Encoding, Reverse, Size, Start

LARGEST_NUMBER = 2**64 - 1
LONGEST_NAME = 200

# Games that are played at once. Rust ends the process when memory runs out, so an absurd number must not reach it.
MOST_GAMES = 2**20
MOST_TILES = 2**26

_ACTIONS = "0 (up), 1 (right), 2 (down) or 3 (left)"


def integer(name: str, value: Any) -> int:
    """Takes NumPy's integers too, but no `bool` and no `float`."""
    try:
        if not isinstance(value, bool | np.bool_):
            return operator.index(value)
    except TypeError:
        pass
    raise TypeError(f"{name} must be an integer, not {reprlib.repr(value)}")


def integer_in(name: str, value: object, low: int = 0, high: int = LARGEST_NUMBER) -> int:
    number = integer(name, value)
    if not low <= number <= high:
        raise ValueError(f"{name} must be from {low} to {high}, not {number}")
    return number


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {reprlib.repr(value)}")
    return bool(value)


def string(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {reprlib.repr(value)}")
    return value


class _DefaultSize(int):
    """The size of a caller who gave none, which a file of positions may overrule."""


DEFAULT_SIZE = _DefaultSize(10)


def rules(
    size: Size,
    stall: int | None = None,
    start: Start = "random",
    start_length: int | None = None,
    reverse: Reverse = "fatal",
    max_moves: int | None = None,
    seed: int = 0,
) -> _native.Rules:
    return _native.Rules(
        None if isinstance(size, _DefaultSize) else _size_as_text(size),
        integer_in("seed", seed),
        None if stall is None else integer_in("stall", stall, 1),
        # A path is always a file, even one that is called like a start.
        start if isinstance(start, str) else os.path.join(os.curdir, path("start", start)),
        None if start_length is None else integer_in("start_length", start_length, 1),
        string("reverse", reverse),
        None if max_moves is None else integer_in("max_moves", max_moves, 1),
    )


def _size_as_text(size: object) -> str:
    if isinstance(size, str):
        return size
    if not isinstance(size, tuple | list):
        return str(integer("size", size))
    if len(size) != 2:
        raise ValueError(f"size must be one side or (width, height), not {reprlib.repr(size)}")
    return "x".join(str(integer("each side of size", side)) for side in size)


def encoding(value: object) -> str:
    if not isinstance(value, str) or value not in get_args(Encoding):
        raise ValueError(f'observation must be "grid" or "features", not {reprlib.repr(value)}')
    return value


def games_at_once(name: str, value: object, rules: _native.Rules) -> int:
    width, height = rules.size
    return integer_in(f"{name} on {width}x{height}", value, 1, min(MOST_GAMES, MOST_TILES // (width * height)))


def solver_name(value: object) -> str:
    name = string("name", value)
    if not name.strip() or len(name) > LONGEST_NAME:
        raise ValueError(f"name must have 1 to {LONGEST_NAME} characters and not be blank, unlike {reprlib.repr(name)}")
    return name


def path(name: str, value: object) -> str:
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(text, str):
        raise TypeError(f"{name} must be a path, not {reprlib.repr(value)}")
    if not text or "\0" in text:
        raise ValueError(f"{name} must be a path, not {reprlib.repr(value)}")
    return text


def policy(value: object) -> None:
    if not callable(value):
        raise TypeError(f"policy must be a function of observations and action masks, not {reprlib.repr(value)}")


def action(value: object) -> int:
    number = integer("action", value)
    if not 0 <= number <= 3:
        raise ValueError(f"action must be {_ACTIONS}, not {number}")
    return number


def actions(name: str, values: ArrayLike, count: int) -> bytes:
    """One action for each of `count` games."""
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} must be a flat list or array, not {reprlib.repr(values)}") from error
    is_integer = array.dtype.kind in "iu"
    if array.ndim == 0 and not is_integer:
        raise TypeError(f"{name} must be integers, not {reprlib.repr(values)}")
    if array.shape != (count,):
        raise ValueError(f"{name} must have the shape ({count},), one for each game, not {array.shape}")
    if not is_integer:
        raise TypeError(f"{name} must be integers, not {array.dtype}")
    if array.min() < 0 or array.max() > 3:
        row = np.flatnonzero((array < 0) | (array > 3))[0]
        raise ValueError(f"{name} must each be {_ACTIONS}, but row {row} is {array[row]}")
    return array.astype(np.uint8).tobytes()
