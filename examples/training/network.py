"""A network with one hidden layer, which values each action. It needs only NumPy."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Actions = NDArray[np.int64]

WEIGHTS = Path(__file__).with_name("weights.npz")


@dataclass
class Network:
    first: Floats
    bias: Floats
    second: Floats

    @staticmethod
    def random(inputs: int, hidden: int, rng: np.random.Generator) -> "Network":
        first = rng.standard_normal((inputs, hidden), np.float32) / inputs**0.5
        return Network(first, np.zeros(hidden, np.float32), np.zeros((hidden, 4), np.float32))

    @staticmethod
    def load() -> "Network":
        with np.load(WEIGHTS) as weights:
            return Network(**weights)

    def save(self) -> None:
        np.savez(WEIGHTS, **vars(self))

    def hidden(self, observations: Floats) -> Floats:
        return np.maximum(observations @ self.first + self.bias, 0)

    def values(self, observations: Floats) -> Floats:
        return self.hidden(observations) @ self.second

    def policy(self, observations: Floats, action_masks: Flags) -> Actions:
        """The legal action of the highest value in each game."""
        return best_legal(self.values(observations), action_masks)

    def learn(self, observations: Floats, actions: Actions, targets: Floats, rate: float) -> None:
        """One step of gradient descent, which brings the value of each action nearer its target."""
        hidden = self.hidden(observations)
        errors = (hidden @ self.second - targets[:, None]) * np.eye(4, dtype=np.float32)[actions] / len(actions)
        hidden_errors = errors @ self.second.T * (hidden > 0)
        self.second -= rate * hidden.T @ errors
        self.first -= rate * observations.T @ hidden_errors
        self.bias -= rate * hidden_errors.sum(axis=0)


def best_legal(values: Floats, action_masks: Flags) -> Actions:
    actions: Actions = np.where(action_masks, values, -np.inf).argmax(axis=1)
    return actions
