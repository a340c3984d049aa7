"""A network's layers, with those of its critic, in the hands of the C code."""

from __future__ import annotations

import math
from collections.abc import Mapping
from ctypes import Array, Structure, c_float, c_int, c_void_p

import numpy as np

from p2p_hearts.bots.expert.bits import Floats
from p2p_hearts.bots.expert.network import LAYERS, PolicyNetwork

from .decisions import Decisions
from .native import library

CRITIC_LAYERS = {
    "critic": (LAYERS["third"][1], 128),
    "secret": (224, 128),
    "judgement": (128, 64),
    "value": (64, 32),
}
"""Only the first output of `value` is used: the C code needs widths that are multiples of 32."""
SHAPES = LAYERS | CRITIC_LAYERS


class _Layer(Structure):
    _fields_ = (
        *((name, c_int) for name in ("inputs", "outputs")),
        *((name, c_void_p) for name in ("weights", "transposed", "slope")),
    )


def _network(**fields: Mapping[str, Floats]) -> Array[_Layer]:
    """The `PolicyNetwork` of native/network.h. It points into the arrays, which must outlive it."""
    network = (_Layer * len(SHAPES))()
    for name, slot in zip(SHAPES, network, strict=True):
        if name in fields["weights"]:
            slot.inputs, slot.outputs = fields["weights"][name][:-1].shape
            for field, arrays in fields.items():
                setattr(slot, field, arrays[name].ctypes.data)
    return network


def widened(layer: Floats, inputs: int) -> Floats:
    """With more inputs, which it ignores."""
    return np.insert(layer, [-1] * (inputs + 1 - len(layer)), 0, axis=0)


class Model:
    def __init__(self, layers: Mapping[str, Floats]) -> None:
        self.layers = {name: layers[name].astype(np.float32) for name in SHAPES if name in layers}
        self.layers["key"] = widened(self.layers["key"], LAYERS["key"][0])
        self._library, self._network = library(), _network(weights=self.layers)

    @staticmethod
    def grown_from(network: PolicyNetwork, rng: np.random.Generator) -> Model:
        """A model of the full size, with a new critic, that plays almost as the network does."""
        layers = {}
        for name, (inputs, outputs) in SHAPES.items():
            gain = 0.05 if name in ("third", "context", "belief", "value") else 1
            layers[name] = rng.normal(0, gain / math.sqrt(inputs), (inputs + 1, outputs))
            layers[name][-1] = 0
            if (old := network.layers.get(name)) is not None:
                layers[name][:, : old.shape[1]] = widened(old, inputs)
        return Model(layers)

    def choose(self, seen: Decisions, exploring: bool = False) -> None:
        """Fills in its favourite cards, or those that the dice pick and the critic's values."""
        self._library.choose(self._network, c_void_p(seen.ctypes.data), len(seen), exploring)

    def gradient(
        self, seen: Decisions, curiosity: float = 0, imitating: bool = False
    ) -> tuple[float, dict[str, Floats]]:
        """The mean loss, which native/gradient.c defines, and its slopes by layer."""
        slopes = {name: np.zeros_like(layer) for name, layer in self.layers.items()}
        transposed = {name: layer[:-1].T.copy() for name, layer in self.layers.items()}
        network = _network(weights=self.layers, transposed=transposed, slope=slopes)
        loss = self._library.add_gradient(
            network, c_void_p(seen.ctypes.data), len(seen), c_float(curiosity), imitating
        )
        return loss / len(seen), {name: slope / len(seen) for name, slope in slopes.items()}
