"""A policy as a program solver, which speaks the protocol of `docs/programs.md`."""

import itertools
import json
import sys
from typing import Any

from . import _arguments, _native
from ._types import Encoding, Flags, Floats, Policy, Reverse, Size

_LETTERS = "URDL"
_ARROWS = {(0, -1): "^", (1, 0): ">", (0, 1): "v", (-1, 0): "<"}


def observe(diagram: str, *, observation: Encoding = "grid", reverse: Reverse = "fatal") -> tuple[Floats, Flags]:
    """The observation and the action mask of a position, as an environment would give them.

    A diagram is what the `ansi` mode renders, and what `str(view)` gives in the Python starter.
    """
    if not isinstance(diagram, str):
        raise TypeError(f"diagram must be a string, such as str(view), not a {type(diagram).__name__}")
    encoding = _arguments.encoding(observation)
    observations, action_masks = _native.observe_diagram(diagram, encoding, _arguments.string("reverse", reverse))
    return observations[0], action_masks[0]


def serve(
    policy: Policy,
    *,
    name: str = "policy",
    observation: Encoding = "grid",
    size: Size | None = None,
    reverse: Reverse = "fatal",
) -> None:
    """Plays for the arena that started this program, until it has no more games.

    The policy gets one game at a time. If it was trained for one `size`, give that, and other boards are refused.
    A program is not told the rules, so its action masks offer a reversal only if `reverse` is `"allowed"`.
    """
    _arguments.policy(policy)
    encoding = _arguments.encoding(observation)
    rules = _arguments.rules(10 if size is None else size, reverse=reverse)
    only_size = None if size is None else rules.size
    _send(protocol=1, name=_arguments.solver_name(name))
    for message in map(json.loads, sys.stdin.buffer):
        if message["type"] == "game":
            width, height = message["width"], message["height"]
            if only_size is None or only_size == (width, height):
                _send(ready=True)
            else:
                _send(refuse=f"it plays only on {only_size[0]}x{only_size[1]}")
        elif message["type"] == "turn":
            _send(moves=_move(policy, *_native.observe_diagram(_diagram(width, height, message), encoding, reverse)))


def _move(policy: Policy, observations: Floats, action_masks: Flags) -> str:
    """A trapped snake gives up, as it does in `evaluate`."""
    if not action_masks.any():
        return ""
    (action,) = _arguments.actions("the policy's actions", policy(observations, action_masks), 1)
    return _LETTERS[action]


def _send(**message: object) -> None:
    # The first line break ends any line that the policy has printed in part.
    print("\n" + json.dumps(message), flush=True)


def _diagram(width: int, height: int, turn: dict[str, Any]) -> str:
    rows = [["."] * width for _ in range(height)]
    for (x, y), symbol in ((turn["fruit"], "*"), (turn["body"][0], turn["heading"])):
        rows[y][x] = symbol
    for (ahead_x, ahead_y), (x, y) in itertools.pairwise(turn["body"]):
        rows[y][x] = _ARROWS[ahead_x - x, ahead_y - y]
    return "\n".join(map("".join, rows))
