"""A position, given as its diagram, as text or as an image."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Frame: TypeAlias = str | NDArray[np.uint8]

_GROUND = (17, 22, 27)
_BODY = (201, 134, 0)
_HEAD = (255, 214, 120)
_FRUIT = (44, 195, 154)

_LONGEST_SIDE = 512
_STEPS = {"^": (0, -1), ">": (1, 0), "v": (0, 1), "<": (-1, 0)}


def render(diagram: str, mode: str) -> Frame:
    return diagram if mode == "ansi" else _image(diagram)


def _image(diagram: str) -> NDArray[np.uint8]:
    rows = [line.split() for line in diagram.splitlines()]
    height, width = len(rows), len(rows[0])
    # A tile is an even number of pixels wide, since video encoders want even sides.
    tile = min(32, _LONGEST_SIDE // max(width, height) // 2 * 2)
    margin = max(1, tile // 8)
    image = np.full((height * tile, width * tile, 3), _GROUND, np.uint8)

    def paint(left: int, top: int, colour: tuple[int, int, int]) -> None:
        image[top + margin : top + tile - margin, left + margin : left + tile - margin] = colour

    symbols = [(x * tile, y * tile, symbol) for y, row in enumerate(rows) for x, symbol in enumerate(row)]
    # The links between the tiles of the body come first, so that the head covers the last one.
    for left, top, symbol in symbols:
        if symbol in _STEPS:
            right, down = _STEPS[symbol]
            paint(left + right * tile // 2, top + down * tile // 2, _BODY)
    for left, top, symbol in symbols:
        if symbol != ".":
            paint(left, top, _FRUIT if symbol == "*" else _BODY if symbol in _STEPS else _HEAD)
    return image
