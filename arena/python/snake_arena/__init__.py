"""Snake by the rules of snake-arena: environments to train in, and results that rank beside its solvers'.

Importing this package registers `SnakeArena-v1` with Gymnasium.
"""

import gymnasium

from ._env import SnakeEnv
from ._evaluation import evaluate
from ._program import observe, serve
from ._results import Replay, Results, read_results
from ._types import Policy
from ._vector import SnakeVectorEnv

__all__ = ["Policy", "Replay", "Results", "SnakeEnv", "SnakeVectorEnv", "evaluate", "observe", "read_results", "serve"]

gymnasium.register("SnakeArena-v1", entry_point="snake_arena:SnakeEnv", vector_entry_point="snake_arena:SnakeVectorEnv")
