"""Random numbers. `snake-arena update` replaces this file, so keep your own code out of it."""

from __future__ import annotations

from collections.abc import MutableSequence, Sequence
from typing import TypeVar

T = TypeVar("T")

_WORD = 2**64 - 1


class Rng:
    """Seeded random numbers: xoshiro256++, seeded by SplitMix64. A solver in any language gets the same ones."""

    def __init__(self, seed: int) -> None:
        self._state: list[int] = []
        for count in range(1, 5):
            word = (seed + count * 0x9E3779B97F4A7C15) & _WORD
            word = ((word ^ word >> 30) * 0xBF58476D1CE4E5B9) & _WORD
            word = ((word ^ word >> 27) * 0x94D049BB133111EB) & _WORD
            self._state.append(word ^ word >> 31)

    def next_u64(self) -> int:
        """64 random bits; also the way to seed another generator."""
        a, b, c, d = self._state
        self._state = [a ^ b ^ d, a ^ b ^ c, (a ^ c ^ b << 17) & _WORD, _rotate(b ^ d, 45)]
        return (_rotate((a + d) & _WORD, 23) + a) & _WORD

    def below(self, bound: int) -> int:
        """A uniform number from 0 to `bound - 1`."""
        return self.next_u64() * bound >> 64

    def choose(self, items: Sequence[T]) -> T | None:
        """One of `items`, uniformly, unless there is none."""
        index = self.below(len(items))
        return items[index] if len(items) > 0 else None

    def shuffle(self, items: MutableSequence[T]) -> None:
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]


def _rotate(word: int, bits: int) -> int:
    return (word << bits | word >> (64 - bits)) & _WORD
