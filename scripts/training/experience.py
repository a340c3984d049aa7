"""Decisions that a network learns from."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from p2p_hearts.bots.expert.bits import Floats, Ints
from p2p_hearts.bots.expert.features import Choices


@dataclass
class Experience:
    choices: Choices
    secret: Floats
    picked: Ints
    """The place of the chosen card."""
    log_chance: Floats
    value: Floats
    advantage: Floats

    def __len__(self) -> int:
        return len(self.picked)

    def sample(self, rows: Ints) -> Experience:
        old = self.choices
        edges = np.append(old.starts, len(old.row))
        counts = edges[rows + 1] - edges[rows]
        row = np.repeat(np.arange(len(rows)), counts)
        cards = np.arange(len(row)) + (edges[rows] - (np.cumsum(counts) - counts))[row]
        choices = Choices(old.situation[rows], row, old.place[cards], old.traits[cards])
        return Experience(choices, *(column[rows] for column in self._columns()))

    def _columns(self) -> list[np.ndarray]:
        return [self.secret, self.picked, self.log_chance, self.value, self.advantage]

    @staticmethod
    def joined(parts: list[Experience]) -> Experience:
        firsts = np.cumsum([0, *map(len, parts[:-1])])
        choices = Choices(
            np.concatenate([part.choices.situation for part in parts]),
            np.concatenate([p.choices.row + first for p, first in zip(parts, firsts, strict=True)]),
            np.concatenate([part.choices.place for part in parts]),
            np.concatenate([part.choices.traits for part in parts]),
        )
        columns = zip(*(part._columns() for part in parts), strict=True)
        return Experience(choices, *map(np.concatenate, columns))
