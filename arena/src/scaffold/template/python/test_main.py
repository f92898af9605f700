"""Run these with `python3 -m unittest`."""

import unittest

from main import Player
from sdk import Direction, Setup, View


class PlayerTest(unittest.TestCase):
    def test_goes_round_its_body_to_the_fruit(self) -> None:
        # `*` is the fruit, a letter is the head and its heading, and arrows lead to the head.
        view = View.parse("""
            . v . .
            * v . .
            . > R .
            . . . .""")
        player = Setup(view.board).build(Player)
        self.assertEqual(player.next_move(view), [Direction(letter) for letter in "DLLUU"])
