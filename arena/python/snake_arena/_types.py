"""The types that the package's functions share."""

import os
from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float32]
Flags: TypeAlias = NDArray[np.bool_]
FilePath: TypeAlias = str | os.PathLike[str]

Size: TypeAlias = int | tuple[int, int] | str
"""The side of a square board, `(width, height)`, or text like `"12x8"`."""

Encoding: TypeAlias = Literal["grid", "features"]

Start: TypeAlias = FilePath
"""`"random"`, `"centre"`, `"corner"`, or a file of positions."""

Reverse: TypeAlias = Literal["fatal", "ignored", "allowed"]

Policy: TypeAlias = Callable[[Floats, Flags], ArrayLike]
"""`policy(observations, action_masks)` gets a row of each for each game, and returns an action for each."""
