"""All that a run of training needs to go on, in memory that its worker processes share."""

import math
from multiprocessing import Lock, RawArray
from pathlib import Path

import numpy as np

from p2p_hearts.bots.expert.bits import Floats
from p2p_hearts.bots.expert.network import LAYERS, Network

from .critic import CRITIC_LAYERS

SHAPES = {name: (inputs + 1, width) for name, (inputs, width) in (LAYERS | CRITIC_LAYERS).items()}
_SIZES = [math.prod(shape) for shape in SHAPES.values()]
CPU_S, HANDS, STEPS = range(3)
_MOMENTUM_DECAY, _SQUARE_DECAY = 0.9, 0.999


def _layers(flat: Floats) -> dict[str, Floats]:
    parts = np.split(flat, np.cumsum(_SIZES)[:-1])
    return {name: part.reshape(SHAPES[name]) for name, part in zip(SHAPES, parts, strict=True)}


class State:
    def __init__(self, rng: np.random.Generator) -> None:
        self.lock = Lock()
        self._numbers = RawArray("f", 3 * sum(_SIZES))
        self._counters = RawArray("d", 3)
        for name, layer in _layers(self.numbers[0]).items():
            inputs, gain = len(layer) - 1, 0.05 if name in ("query", "value") else 1.5
            layer[:-1] = rng.normal(0, gain / math.sqrt(inputs), layer[:-1].shape)

    @property
    def numbers(self) -> Floats:
        """The weights, and Adam's running means of their gradients and squared gradients."""
        return np.frombuffer(self._numbers, np.float32).reshape(3, -1)

    @property
    def counters(self) -> np.ndarray:
        return np.frombuffer(self._counters, np.float64)

    def network(self) -> Network:
        """A copy, which other workers' steps do not disturb."""
        return Network(_layers(self.numbers[0].copy()))

    def step(self, slopes: dict[str, Floats], rate: float) -> None:
        """A layer that `slopes` leaves out has a gradient of zero."""
        parts = (slopes.get(name, np.zeros(shape, np.float32)) for name, shape in SHAPES.items())
        slope = np.concatenate([part.ravel() for part in parts])
        weights, momentum, square = self.numbers
        with self.lock:
            self.counters[STEPS] += 1
            # The tiny terms keep the means of a dead unit from becoming slow subnormal numbers.
            momentum += (1 - _MOMENTUM_DECAY) * (slope + 1e-20 - momentum)
            square += (1 - _SQUARE_DECAY) * (slope * slope + 1e-20 - square)
            rate *= math.sqrt(1 - _SQUARE_DECAY ** self.counters[STEPS])
            weights -= rate * momentum / (np.sqrt(square) + 1e-8)

    def save(self, path: Path) -> None:
        _write(path, numbers=self.numbers, counters=self.counters)

    def load(self, path: Path) -> None:
        with np.load(path, allow_pickle=False) as stored:
            self.numbers[:], self.counters[:] = stored["numbers"], stored["counters"]

    def export(self, path: Path) -> None:
        """Writes the policy alone, in the form that the package ships."""
        layers = self.network().layers
        policy = {name: layers[name].astype(np.float16) for name in LAYERS}
        _write(path, **policy, cpu_s=self.counters[CPU_S], hands=self.counters[HANDS])


def _write(path: Path, **arrays: np.ndarray) -> None:
    partial = path.with_suffix(".partial")
    with partial.open("wb") as file:
        np.savez(file, **arrays)
    partial.replace(path)
