"""All that a solver needs. `snake-arena update` replaces this file, so keep your own code out of it."""

from .rng import Rng
from .solver import Marks, Option, Setup, SetupError, Solver, serve
from .view import Board, Direction, Tile, View

__all__ = ["Board", "Direction", "Marks", "Option", "Rng", "Setup", "SetupError", "Solver", "Tile", "View", "serve"]
