"""The starter, with NumPy, every kind of mark, and printing that would break the protocol."""

from __future__ import annotations

import os

import numpy as np

from main import Player
from sdk import Direction, Marks, View, serve


class Noisy(Player):
    def next_move(self, view: View) -> Direction | list[Direction] | None:
        grid = np.frombuffer(view.mask, np.uint8).reshape(-1, view.stride).astype(float)
        assert np.trace(grid @ grid.T) == view.board.width * view.board.height - len(view.body)
        print('{"moves": ""}')
        os.write(1, b"no newline")
        return super().next_move(view)

    def mark(self, view: View, marks: Marks) -> None:
        marks.route([view.fruit])
        marks.cycle(view.body)
        marks.ring(view.fruit, 3)
        marks.number(view.tail, -7)
        marks.note(view.head, 'a "żmija" \\')


print("starting", end="", flush=True)
serve(Noisy)
