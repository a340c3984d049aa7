"""Plays a batch of hands and records the learner's decisions, each with how well it turned out."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from p2p_hearts.bots.expert import bits
from p2p_hearts.bots.expert.batch import SEATS, Batch
from p2p_hearts.bots.expert.bits import Floats, Ints
from p2p_hearts.bots.expert.features import Choices, describe
from p2p_hearts.bots.expert.network import Network, best_of, log_chances
from p2p_hearts.rules import Rules

from .critic import appraise, secrets

LEARNER, ELDER, DUCKER = range(3)
POINTS_A_UNIT = 10
_TRACE_DECAY = 0.85
# The share of batches in which each house rule is on.
_HOUSE_RULES = {
    "jack-of-diamonds": 0.08,
    "queen-breaks-hearts": 0.1,
    "first-trick-points": 0.05,
    "lead-hearts-anytime": 0.05,
    "hearts-before-queen": 0.05,
}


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


def deal(rng: np.random.Generator, hands: int) -> Batch:
    rules = Rules.parse(word for word, share in _HOUSE_RULES.items() if rng.random() < share)
    decks = rng.permuted(np.tile(bits.CARD_BITS, (hands, 1)), axis=1)
    held = decks.reshape(hands, SEATS, -1).sum(axis=2)
    return Batch.deal(rules, held, rng.integers(SEATS, size=hands))


def seat_players(rng: np.random.Generator, hands: int) -> Ints:
    """Most tables are pure self-play. The rest keep the learner honest against other styles."""
    guest = rng.choice([LEARNER, ELDER, DUCKER], (hands, 1), p=[0.65, 0.2, 0.15])
    return np.where(rng.random((hands, SEATS)) < 0.55, guest, LEARNER)


def duck(batch: Batch) -> Ints:
    """A rule bot for a whole batch: sheds the queen and high cards, and otherwise stays low."""
    row, place = bits.members(batch.legal())
    card, rank = 1 << place, place & 15
    wins = (batch.led[row] == 0) | ((card & batch.led[row] != 0) & (card > batch.high[row]))
    wins &= batch.ply >= 0
    last_and_clean = (batch.ply % SEATS == SEATS - 1) & (batch.trick[row] & bits.PENALTIES == 0)
    danger = rank + 20 * (card == bits.QUEEN) + 5 * (card > bits.QUEEN) + (card & bits.HEARTS != 0)
    keenness = np.where(wins & ~(last_and_clean & (card != bits.QUEEN)), -1 - danger, danger)
    order = np.lexsort((-keenness, row))
    return card[order[np.searchsorted(row, np.arange(len(batch)))]]


def play(
    batch: Batch,
    players: Ints,
    learner: Network,
    elder: Network,
    rng: np.random.Generator,
    dread: float = 0,
) -> Experience:
    """Plays the batch to its end. Forced moves teach nothing, and are not recorded."""
    steps = []
    while not batch.over:
        moves = batch.distinct(batch.legal())
        player = np.where(moves & (moves - 1), players[np.arange(len(batch)), batch.turn], -1)
        for guest, choose in ((ELDER, elder.moves), (DUCKER, duck)):
            if len(rows := np.flatnonzero(player == guest)):
                moves[rows] = choose(batch.rows(rows))
        if len(rows := np.flatnonzero(player == LEARNER)):
            step = _explore(batch.rows(rows), moves[rows], learner, rng)
            moves[rows] = 1 << step.picked
            steps.append(((rows, batch.turn[rows]), step))
        batch.move(moves)
    # Generalised advantage estimation, backwards along each seat's own decisions.
    moons = batch.outcome()[1].any(axis=1, keepdims=True)
    returns = (batch.margins() - np.float32(dread) * moons) / POINTS_A_UNIT
    for seats, step in reversed(steps):
        step.advantage = returns[seats] - step.value
        returns[seats] = step.value + _TRACE_DECAY * step.advantage
    return Experience.joined([step for _, step in steps])


def _explore(batch: Batch, moves: Ints, network: Network, rng: np.random.Generator) -> Experience:
    choices, secret = describe(batch, moves), secrets(batch)
    run = network.run(choices)
    chosen = best_of(choices, run.scores + rng.gumbel(size=len(run.scores)))
    *_, value = appraise(network, run.second, secret)
    log_chance = log_chances(choices, run.scores)[chosen]
    return Experience(choices, secret, choices.place[chosen], log_chance, value, value * 0)
