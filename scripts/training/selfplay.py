"""Plays a batch of hands and records the learner's decisions, each with how well it turned out."""

import numpy as np

from p2p_hearts.bots.expert import bits
from p2p_hearts.bots.expert.batch import SEATS, Batch
from p2p_hearts.bots.expert.bits import Ints
from p2p_hearts.bots.expert.features import describe
from p2p_hearts.bots.expert.network import Network, best_of, log_chances
from p2p_hearts.rules import ALL_CARDS, Rules

from .critic import appraise, secrets
from .experience import Experience

LEARNER, ELDER, MIMIC = range(3)
_TABLES = (0.25, 0.1, 0.65)
"""The share of tables with each kind of guest."""
POINTS_A_UNIT = 10
_TRACE_DECAY = 0.75
# The share of batches in which each house rule is on.
_HOUSE_RULES = {
    "jack-of-diamonds": 0.08,
    "queen-breaks-hearts": 0.1,
    "first-trick-points": 0.05,
    "lead-hearts-anytime": 0.05,
    "hearts-before-queen": 0.05,
}


def deal(rng: np.random.Generator, hands: int) -> Batch:
    rules = Rules.parse(word for word, share in _HOUSE_RULES.items() if rng.random() < share)
    deck = np.array([bits.mask([card]) for card in ALL_CARDS], np.int64)
    decks = rng.permuted(np.tile(deck, (hands, 1)), axis=1)
    held = decks.reshape(hands, SEATS, -1).sum(axis=2)
    return Batch.deal(rules, held, rng.integers(SEATS, size=hands))


def seat_players(rng: np.random.Generator, hands: int) -> Ints:
    """Self-play alone would learn to beat only its own style, so most tables have guests."""
    guest = rng.choice([LEARNER, ELDER, MIMIC], (hands, 1), p=_TABLES)
    return np.where(rng.random((hands, SEATS)) < 0.55, guest, LEARNER)


def play(
    batch: Batch,
    players: Ints,
    learner: Network,
    guests: dict[int, Network],
    rng: np.random.Generator,
    dread: float = 0,
) -> Experience:
    """Plays the batch to its end. Forced moves teach nothing, and are not recorded."""
    steps = []
    while not batch.over:
        moves = batch.distinct(batch.legal())
        player = np.where(moves & (moves - 1), players[np.arange(len(batch)), batch.turn], -1)
        for guest, network in guests.items():
            if len(rows := np.flatnonzero(player == guest)):
                moves[rows] = network.moves(batch.rows(rows))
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
