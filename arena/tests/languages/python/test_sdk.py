"""What the starter's games do not reach."""

import unittest

from main import Player
from sdk import Board, Direction, Setup, SetupError, Tile, View

DIAGRAM = "v < *\n> R .\n"


class SdkTest(unittest.TestCase):
    def test_a_view_has_a_bordered_mask(self) -> None:
        view = View.parse(DIAGRAM)
        self.assertEqual(view.body, (Tile(1, 1), Tile(0, 1), Tile(0, 0), Tile(1, 0)))
        self.assertEqual([index for index, is_open in enumerate(view.mask) if is_open], [8, 13])
        self.assertEqual((len(view.mask), view.stride, view.packed_mask), (20, 5, 1 << 8 | 1 << 13))
        self.assertEqual(view.board.tile_at(view.board.neighbour(13, Direction.UP)), view.fruit)
        self.assertEqual(view.legal_moves(), [Direction.UP, Direction.RIGHT])
        self.assertEqual((view.heading.turn_left(), view.heading.turn_right()), (Direction.UP, Direction.DOWN))
        self.assertEqual((view.head.distance(view.fruit), str(view)), (2, DIAGRAM))

    def test_a_bad_diagram_is_refused(self) -> None:
        for diagram in ["", "R R\n. .", "R .\n.", "R *\n* .", "R .\n. v", "R x\n. .", "> U\n. ."]:
            with self.subTest(diagram), self.assertRaisesRegex(ValueError, "bad diagram"):
                View.parse(diagram)

    def test_a_bad_option_is_refused(self) -> None:
        setup = Setup(Board(2, 2), options={"depth": "12", "hug": "1x"})
        self.assertEqual(setup.option("depth", int), 12)
        self.assertRaisesRegex(SetupError, "hug=1x", setup.option, "hug", float)
        self.assertRaisesRegex(SetupError, "no option `depth`", setup.build, Player)
